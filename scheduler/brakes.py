"""Holds posts back between the ack of a request that could stop them and its handling."""

from copydesk.store import Reader, Record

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
