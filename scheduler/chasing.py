"""Tells people about a post that is in danger of not going out."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from copydesk.calendar import Reminder, save_post
from copydesk.outbox import Notice, tell
from copydesk.places import direct_to
from copydesk.post_changes import held_back
from copydesk.posts import Post
from copydesk.store import Transaction

PATIENCE = timedelta(minutes=30)
_NAMED = 20


async def warn(tx: Transaction, post: Post) -> None:
    def fault(post: Post) -> str:
        faults = {"is not approved": not post.approved_by, "has no picture": post.lacks_media}
        return " and ".join(words for words, holds in faults.items() if holds)

    posts = [p for p in await _ringing_with(tx, post) if p.at and p.at > tx.now]
    for each in posts:
        await save_post(tx, each.but(warn_at=None))
    await _tell(tx, posts, "warning", lambda p: f"⚠️ {p.name} is due {p.when}, and {fault(p)}.")


async def miss(tx: Transaction, post: Post) -> None:
    ringing = await _ringing_with(tx, post)
    posts = [p for p in ringing if p.state == "draft" and p.at and p.at <= tx.now]
    await _tell(
        tx, posts, "missed", lambda p: f"{p.name} was not approved by {p.when}, so it was missed."
    )
    for each in posts:
        await save_post(tx, held_back(each, "missed", tx.now))


async def chase(tx: Transaction, post: Post) -> None:
    """One nudge, then one message to the approver."""
    reminder = await tx.get(Reminder, post.reminder or "")
    if reminder.nudged:
        to, chase_at = post.approved_by or post.owner, None
        words = f"🚩 {post.name} was due {post.when}. A reminder and a nudge have had no answer."
    else:
        to, chase_at = post.poster, tx.now + PATIENCE
        words = f"⏰ {post.name} was due {post.when}. Has it gone out? Please answer its reminder."
    id = f"{reminder.id}:{'approver' if reminder.nudged else 'nudge'}"
    await tell(tx, direct_to(to), Notice(id=id, text=words, about=reminder.id))
    tx.put(reminder.but(nudged=True))
    tx.put(post.but(chase_at=chase_at))


async def _ringing_with(tx: Transaction, post: Post) -> list[Post]:
    """Posts of one thread share one message."""
    ringing = await tx.scan(Post, "alarm", up_to=tx.now.timestamp())
    return [p for p in ringing if p.thread == post.thread and p.card and p.state != "due"]


async def _tell(
    tx: Transaction, posts: Sequence[Post], kind: str, line: Callable[[Post], str]
) -> None:
    first = posts[0]
    lines = [line(post) for post in posts[:_NAMED]]
    if len(posts) > _NAMED:
        lines.append(f"The same goes for {len(posts) - _NAMED:,} more.")
    people = dict.fromkeys(person for post in posts for person in (post.owner, post.poster))
    id = f"{first.id}:{kind}{first.version}"
    await tell(
        tx,
        first.thread,
        Notice(id=id, text="\n".join(lines), mentions=list(people), about=first.card),
    )
