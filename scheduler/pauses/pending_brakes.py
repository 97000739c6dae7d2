"""Holds posts back between the ack of a request that could stop them and its handling."""

from datetime import datetime, timedelta

from copydesk.outbox.views import Notice, tell
from copydesk.posts.post import Post
from copydesk.store import Record, Transaction

# Every message holds posts back for a moment, which is not worth a word.
_WORTH_TELLING = timedelta(minutes=2)
_EVERY_POST = "every post"
_UNREAD = "unread"
WAIT_FOR_A_READING = timedelta(minutes=1)


class PendingBrake(Record):
    """It has its arrival's id. It is stored with the ack, and deleted with the outcome."""

    table = "pending_brake"
    # None: every post.
    posts: tuple[str, ...] | None
    # For a message that only may be a brake: when it was said, and since when it could be read.
    said_at: datetime | None = None
    unread_since: datetime | None = None
    author: str = ""
    # Known only once the author has been looked up.
    is_from_a_guest: bool = False

    def indexes(self) -> dict[str, float]:
        if self.unread_since:
            return {_UNREAD: 0}
        if self.posts is None:
            return {_EVERY_POST: 0}
        return {f"post:{post}": 0 for post in self.posts}


async def is_braked(tx: Transaction, post: Post) -> bool:
    """Whether an unhandled request may stop it.

    One that arrives before the commit causes a retry.
    """
    return bool(
        await tx.scan(PendingBrake, _EVERY_POST)
        or await tx.scan(PendingBrake, f"post:{post.id}")
        or any(_is_awaited(message, post, tx.now) for message in await _unread_about(tx, post))
    )


async def has_unread_messages(tx: Transaction, post: Post) -> bool:
    """For a second try, which is in no hurry: each message gets its minute, however late it is."""
    since = tx.now - WAIT_FOR_A_READING
    return any(m.unread_since and m.unread_since > since for m in await _unread_about(tx, post))


async def note_a_guest(tx: Transaction, arrival_id: str) -> None:
    if unread := await tx.find(PendingBrake, arrival_id):
        tx.put(unread.but(is_from_a_guest=True))


async def _unread_about(tx: Transaction, post: Post) -> list[PendingBrake]:
    """A guest can stop only their own posts. That goes for their messages still in line, too."""
    unread = await tx.scan(PendingBrake, _UNREAD)
    strangers = {m.author for m in unread if m.is_from_a_guest} - {post.owner, post.poster}
    return [message for message in unread if message.author not in strangers]


def _is_awaited(message: PendingBrake, post: Post, now: datetime) -> bool:
    """Whether the post still waits for this message: a minute at most, if the model is slow."""
    due = post.at or now
    came_first = message.said_at is not None and message.said_at <= due
    since = max(due, message.unread_since or due) if came_first else due
    return now < since + WAIT_FOR_A_READING


async def restart_waits(tx: Transaction) -> None:
    """Nothing was read while Copydesk was down, so that time does not count."""
    for unread in await tx.scan(PendingBrake, _UNREAD):
        tx.put(unread.but(unread_since=tx.now))


async def say_it_is_held(tx: Transaction, post: Post) -> None:
    """Once, when it is late. The request may be private, so it is not named."""
    id = f"{post.id}:braked{post.version}"
    if post.has_passed(tx.now - _WORTH_TELLING) and not await tx.find(Notice, id):
        words = (
            f"⚠️ {post.name} was due {post.when}, and I am holding it back: someone sent a request "
            "that could stop it, and I have not been able to handle that yet. I keep trying. "
            "If this lasts, ask your admin to run copydesk doctor."
        )
        people = list(dict.fromkeys([post.poster, post.owner]))
        await tell(tx, post.thread, Notice(id=id, text=words, mentions=people, about=post.card))
