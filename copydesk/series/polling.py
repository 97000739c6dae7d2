"""What the web's fetcher hands to the scheduler, which may not import it."""

from typing import NamedTuple, Protocol


class UnreadableFeed(Exception):
    """One sentence that is safe to show a person."""


class Polled(NamedTuple):
    # Where to ask next time, which only a permanent redirect changes, and who answered.
    home: str
    url: str
    # None if it has not changed.
    body: bytes | None
    charset: str | None
    etag: str
    modified: str


class Poll(Protocol):
    async def __call__(self, url: str, etag: str, modified: str) -> Polled: ...
