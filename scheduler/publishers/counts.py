"""What a publisher promises if its service also says how posts did."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple, Protocol, runtime_checkable

from pydantic import BeforeValidator

from copydesk.results.measurements import MOST, Figures


def _count(value: object) -> int | None:
    text = str(value).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < len(str(MOST)) else None


# Whatever is not a count, such as -1 for a hidden one, is unknown and spoils no other.
Count = Annotated[int | None, BeforeValidator(_count)]


class Sent(NamedTuple):
    # The id in its first receipt, and its account's.
    id: str
    identity: str
    started_at: datetime


class Counted(NamedTuple):
    figures: Figures
    # From a service that counts only now and then.
    as_of: datetime | None = None


class Terms(NamedTuple):
    """How sparing to be with a service."""

    # The most posts to ask about in one go, and the wait before the next go.
    at_once: int
    rest: timedelta
    # `show results` does not ask again about a post within this time.
    fresh_for: timedelta = timedelta(minutes=10)


class Wanted(NamedTuple):
    posts: Sequence[Sent]
    now: datetime
    # How many posts the same keys must publish within a day.
    to_publish: int = 0


@runtime_checkable
class Counter(Protocol):
    terms: Terms

    async def figures(self, wanted: Wanted) -> dict[str, Counted]:
        """By id, without posts that it says nothing of. Raises `Failed` or `Unknown`."""


def total(*counts: int | None) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def believable(figures: Figures) -> Figures:
    """A post that was liked was seen, so there a zero is a service's way to say "unknown"."""
    if not any(figures.known.values()):
        return figures
    return figures.but(impressions=figures.impressions or None, reach=figures.reach or None)
