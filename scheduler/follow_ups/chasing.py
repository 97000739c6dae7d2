"""Tells people about a post that is in danger of not going out."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from copydesk.conversations.places import direct_to
from copydesk.outbox.views import Notice, tell
from copydesk.posts.changes import held_back
from copydesk.posts.post import Post
from copydesk.posts.saving import Reminder, save_posts, thread_posts
from copydesk.store import Transaction

PATIENCE = timedelta(minutes=30)
_NAMED = 20


async def warn(tx: Transaction, post: Post) -> None:
    def fault(post: Post) -> str:
        faults = {"is not approved": not post.approved_by, "has no picture": post.lacks_media}
        return " and ".join(words for words, holds in faults.items() if holds)

    posts = [p for p in await _ringing_with(tx, post) if p.at and p.at > tx.now]
    await save_posts(tx, [each.with_delivery(warn_at=None) for each in posts])
    await _tell(tx, posts, "warning", lambda p: f"⚠️ {p.name} is due {p.when}, and {fault(p)}.")


async def miss(tx: Transaction, post: Post) -> None:
    ringing = await _ringing_with(tx, post)
    posts = [p for p in ringing if p.state == "draft" and p.at and p.at <= tx.now]
    await _tell(
        tx, posts, "missed", lambda p: f"{p.name} was not approved by {p.when}, so it was missed."
    )
    await save_posts(tx, [held_back(each, "missed", tx.now) for each in posts])


async def chase(tx: Transaction, post: Post) -> None:
    """One nudge, then one message to the approver."""
    if post.delivery.reminder:
        reminder = await tx.get(Reminder, post.delivery.reminder)
        id, about, was_nudged = reminder.id, reminder.id, reminder.nudged
        nudge = f"⏰ {post.name} was due {post.when}. Has it gone out? Please answer its reminder."
        last = f"🚩 {post.name} was due {post.when}. A reminder and a nudge have had no answer."
        tx.put(reminder.but(nudged=True))
    else:
        id, about = f"{post.delivery.publication}:doubt{post.live.parts}", post.card
        was_nudged = await tx.find(Notice, f"{id}:nudge") is not None
        doubt = f"I cannot tell whether {post.name}, due {post.when}, went out."
        nudge = f"❓ {doubt} Please look, and answer on its card."
        last = f"🚩 {doubt} A question and a nudge have had no answer."
    if was_nudged:
        to, id, words = post.approved_by or post.owner, f"{id}:approver", last
    else:
        to, id, words = post.poster, f"{id}:nudge", nudge
    await tell(tx, direct_to(to), Notice(id=id, text=words, about=about))
    tx.put(post.with_delivery(chase_at=None if was_nudged else tx.now + PATIENCE))


async def _ringing_with(tx: Transaction, post: Post) -> list[Post]:
    """The thread's posts whose alarms are also due, so that they share one message."""
    waiting = [p for p in await thread_posts(tx, post.thread) if p.state in ("draft", "scheduled")]
    return [p for p in waiting if p.card and p.alarm and p.alarm <= tx.now]


async def _tell(
    tx: Transaction, posts: Sequence[Post], kind: str, line: Callable[[Post], str]
) -> None:
    first = posts[0]
    lines = [line(post) for post in posts[:_NAMED]]
    if len(posts) > _NAMED:
        lines.append(f"The same goes for {len(posts) - _NAMED:,} more.")
    people = dict.fromkeys(
        p for post in posts for p in (post.owner, post.poster, post.own_approver) if p
    )
    id = f"{first.id}:{kind}{first.version}"
    await tell(
        tx,
        first.thread,
        Notice(id=id, text="\n".join(lines), mentions=list(people), about=first.card),
    )
