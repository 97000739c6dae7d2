"""What a brand's other campaigns have booked."""

from collections.abc import AsyncIterator, Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from copydesk.brands.belonging import brand_id_of
from copydesk.calendar.slots import WAKING_HOURS
from copydesk.posts.post import Post
from copydesk.store import StoreReader
from copydesk.store.paging import scan_in_pages

TOO_CLOSE = timedelta(hours=2)
_A_FEW, _ENOUGH = 16, 300


async def booked(
    reader: StoreReader, thread: str, network: str, since: datetime, until: datetime
) -> list[Post]:
    return [post async for post in _booked(reader, thread, network, since, until)]


async def _booked(
    reader: StoreReader, thread: str, network: str, since: datetime, until: datetime
) -> AsyncIterator[Post]:
    """It reads only a few at first, because a card needs only one."""
    brand, found = await brand_id_of(reader, thread), 0
    start, end = since.timestamp(), until.timestamp()
    async for post in scan_in_pages(
        reader, Post, f"booked:{network}", since=start, up_to=end, first=_A_FEW
    ):
        if post.thread != thread and await brand_id_of(reader, post.thread) == brand:
            yield post
            if (found := found + 1) == _ENOUGH:
                return


async def collisions(reader: StoreReader, posts: Iterable[Post], now: datetime) -> dict[str, Post]:
    """By post id, a post of another campaign that is on the same account too close to it."""
    found = {}
    reach = TOO_CLOSE - timedelta(seconds=1)
    for post in posts:
        if post.state in ("draft", "scheduled"):
            at = post.at or now + timedelta(minutes=post.minutes_after_approval or 0)
            async for other in _booked(reader, post.thread, post.network, at - reach, at + reach):
                if other.place == post.place:
                    found[post.id] = other
                    break
    return found


def clear_of(
    others: Iterable[tuple[datetime, str]],
    times: Sequence[datetime],
    places: Sequence[str],
    zone: ZoneInfo,
) -> list[datetime]:
    """Each time that collides moves to a free hour later that day, if there is one."""
    taken, own = list(others), list(zip(times, places, strict=True))

    def collides(at: datetime, place: str, posts: Iterable[tuple[datetime, str]]) -> bool:
        return any(on == place and abs(at - when) < TOO_CLOSE for when, on in posts)

    for position, (at, place) in enumerate(own):
        if collides(at, place, taken):
            hours = range(1, WAKING_HOURS.stop - at.astimezone(zone).hour)
            later = (at + timedelta(hours=hour) for hour in hours)
            free = (when for when in later if not collides(when, place, [*taken, *own]))
            own[position] = next(free, at), place
    return [at for at, _ in own]
