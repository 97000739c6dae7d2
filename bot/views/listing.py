"""A post as one line of a list."""

from datetime import datetime
from typing import NamedTuple

from bot.views.blocks import Block, line, link, words
from copydesk.posts.post import Post
from copydesk.text.wording import shortened

_STATES = {
    "scheduled": "✅ approved",
    "due": "⏰ due",
    "posted": "📣 posted",
    "skipped": "⏭️ skipped",
    "missed": "⚠️ missed",
    "unknown": "❓ unknown",
}


class Listed(NamedTuple):
    post: Post
    url: str

    def line(self, remark: str = "") -> Block:
        post = self.post
        details = "".join(f"  ·  {part}" for part in (post.when, remark) if part)
        opening = f"  {shortened(post.text, 40)}"
        return line(link(self.url, post.name), words(details), words(opening, "italic"))


def state_of(post: Post, now: datetime | None = None) -> str:
    if post.hold and not post.is_closed:
        return "⏸️ on hold" + ", approved" * bool(post.approved_by)
    if post.state != "draft":
        return _STATES[post.state]
    if post.open_problems:
        return "⛔ has a problem"
    if post.concerns:
        return "⚠️ look first"
    if post.verification and post.verification.state != "done":
        return "⏳ being verified" if post.awaits_verification else "⚠️ draft, not verified"
    return "⚠️ time passed" if now and post.has_passed(now) else "draft"
