"""The morning digest: one for each channel that has something to hear."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from copydesk.brands.belonging import brand_of, place_for_news
from copydesk.calendar.slots import instant
from copydesk.outbox.views import show
from copydesk.posts.post import Post
from copydesk.posts.zones import ZoneTally
from copydesk.store import Record, Store, Transaction
from copydesk.store.paging import scan_in_pages
from scheduler.pauses.pausing import pause_over

DAY = timedelta(days=1)
LOOKS_AHEAD = 2 * DAY
# After downtime, a digest comes only if it is still morning.
STILL_MORNING = timedelta(hours=4)
JUST_DUE = timedelta(minutes=5)
LISTED = 15


class Digest(Record):
    """Its view has the same id."""

    table = "digest"
    # Each heading's first posts, and how many it has in all.
    listed: dict[str, tuple[str, ...]]
    totals: dict[str, int]
    is_paused: bool = False
    is_only_its_brand: bool = False


class LastLook(Record):
    table = "last_look"
    id: str = "digest"
    at: datetime


@dataclass
class _News:
    """What one place has to hear. There can be thousands of posts, so only their ids are kept."""

    zones: ZoneTally = field(default_factory=ZoneTally)
    by_heading: dict[str, list[str]] = field(default_factory=dict)

    def add(self, post: Post, now: datetime) -> None:
        self.zones.add(post)
        for heading, fits in _headings(post, now).items():
            self.by_heading.setdefault(heading, []).extend([post.id] * fits)


class MorningDigests:
    def __init__(self, at: time | None) -> None:
        self._at = at
        self._minute: datetime | None = None

    async def look(self, store: Store) -> None:
        minute = store.clock().replace(second=0, microsecond=0)
        if self._at is not None and minute != self._minute:
            self._minute = minute
            await store.run(self._send, self._at)

    async def _send(self, tx: Transaction, at: time) -> None:
        last = await tx.find(LastLook, "digest")
        tx.put(LastLook(at=tx.now))
        since = max(last.at if last else tx.now, tx.now - STILL_MORNING)
        by_place, places = defaultdict[str, _News](_News), {}
        async for post in _of_interest(tx):
            if post.thread:
                if post.thread not in places:
                    places[post.thread] = await place_for_news(tx, post.thread)
                by_place[places[post.thread]].add(post, tx.now)
        for place, news in by_place.items():
            zone = (await brand_of(tx, place)).zone or news.zones.zone
            today = tx.now.astimezone(ZoneInfo(zone)).date()
            id = f"digest:{place.rstrip(':')}:{today}"
            if not since < instant(today, at, zone) <= tx.now or await tx.find(Digest, id):
                continue
            if groups := {name: ids for name, ids in news.by_heading.items() if ids}:
                listed = {name: ids[:LISTED] for name, ids in groups.items()}
                totals = {name: len(ids) for name, ids in groups.items()}
                digest = Digest(id=id, listed=listed, totals=totals)
                if pause := await pause_over(tx, place):
                    digest = digest.but(is_paused=True, is_only_its_brand=bool(pause.brand))
                tx.put(digest)
                await show(tx, id, place, "digest", id)


async def _of_interest(tx: Transaction) -> AsyncIterator[Post]:
    since, up_to = (tx.now - DAY).timestamp(), (tx.now + LOOKS_AHEAD).timestamp()
    for state in ("due", "unknown"):
        async for post in scan_in_pages(tx, Post, state):
            yield post
    for state in ("missed", "draft", "scheduled"):
        async for post in scan_in_pages(tx, Post, state, since=since, up_to=up_to):
            yield post


def _headings(post: Post, now: datetime) -> dict[str, bool]:
    """Each heading in its order, and whether the post belongs under it."""
    is_coming, is_approved = post.state in ("draft", "scheduled"), bool(post.approved_by)
    # One that is due at the digest's own hour is on its way out, and nobody is late.
    is_out = post.state in ("due", "unknown") and post.has_passed(now - JUST_DUE)
    return {
        "Still unconfirmed": is_out,
        "Missed": post.state == "missed",
        "Due in the next day": is_coming and is_approved and post.has_passed(now + DAY),
        "Not approved yet": is_coming and not is_approved,
        "Missing a picture": is_coming and post.lacks_media,
    }
