"""Holds posts back between the ack of a request that could stop them and its handling."""

from datetime import timedelta

from copydesk.outbox import Notice, tell
from copydesk.posts import Post
from copydesk.store import Reader, Record, Transaction

# Every message holds posts back for a moment, which is not worth a word.
_WORTH_TELLING = timedelta(minutes=2)
_EVERY_POST = "every post"


class PendingBrake(Record):
    """It has its arrival's id. It is stored with the ack, and deleted with the outcome."""

    table = "pending_brake"
    # None: every post.
    posts: tuple[str, ...] | None

    def indexes(self) -> dict[str, float]:
        if self.posts is None:
            return {_EVERY_POST: 0}
        return {f"post:{post}": 0 for post in self.posts}


async def is_braked(reader: Reader, post_id: str) -> bool:
    """In a transaction, a brake that is acknowledged before the commit makes it run again."""
    return bool(
        await reader.scan(PendingBrake, _EVERY_POST)
        or await reader.scan(PendingBrake, f"post:{post_id}")
    )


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
