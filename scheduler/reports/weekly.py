"""Which brands' weekly reports are due, and the channel that each goes to."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from copydesk.access.visibility import Channel
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import all_brands
from copydesk.calendar.slots import instant
from copydesk.conversations.places import channel_of, is_in_a_dm, top_of
from copydesk.outbox.views import refresh
from copydesk.posts.post import Post
from copydesk.posts.zones import ZoneTally
from copydesk.store import Store, StoreReader, Transaction
from copydesk.store.paging import scan_in_pages
from scheduler.reports.records import NextLook, Report, weekly_choice

SENT_AT = time(9)
WEEK = timedelta(weeks=1)
# A brand can be made, or change its zone, between Mondays.
_LOOKS_EVERY = timedelta(hours=6)


@dataclass
class _Recent:
    """Counts of a brand's recent posts. There can be thousands, so they are not kept."""

    zones: ZoneTally = field(default_factory=ZoneTally)
    places: Counter[str] = field(default_factory=Counter)


async def order_due_reports(store: Store) -> None:
    """After downtime, only the latest week is reported."""
    now, look = store.clock(), await store.find(NextLook, "weekly")
    if look and now < look.at:
        return
    recent, next_look = await _recent_posts(store, now), now + _LOOKS_EVERY
    for brand in await all_brands(store):
        zone = brand.zone or recent[brand.id].zones.zone
        monday = _last_monday(now, zone)
        next_look = min(next_look, instant(monday + WEEK, SENT_AT, zone))
        places = await _channels(store, recent[brand.id].places)
        await store.run(_order, brand.id, monday, zone, places)
    await store.run(_look_again, next_look)


async def turn_weekly_report(tx: Transaction, brand: str, *, off_by: str, place: str = "") -> None:
    """On, if nobody turns it off."""
    choice = await weekly_choice(tx, brand)
    tx.put(choice.but(off_by=off_by, place=place or choice.place))
    await refresh(tx, choice.latest)


def _last_monday(now: datetime, zone: str) -> date:
    today = now.astimezone(ZoneInfo(zone)).date()
    monday = today - timedelta(days=today.weekday())
    return monday if instant(monday, SENT_AT, zone) <= now else monday - WEEK


async def _recent_posts(reader: StoreReader, now: datetime) -> dict[str, _Recent]:
    by_brand, brands = defaultdict[str, _Recent](_Recent), {}
    since = (now - 2 * WEEK - timedelta(days=1)).timestamp()
    async for post in scan_in_pages(reader, Post, "all", since=since, up_to=now.timestamp()):
        if post.thread and not is_in_a_dm(post.thread):
            if post.thread not in brands:
                brands[post.thread] = await brand_id_of(reader, post.thread)
            recent = by_brand[brands[post.thread]]
            recent.zones.add(post)
            recent.places[top_of(channel_of(post.thread))] += 1
    return by_brand


async def _channels(reader: StoreReader, counts: Counter[str]) -> list[str]:
    """Best first: public, with no other organisation in it, and busy."""
    merits = {}
    for place, count in counts.items():
        channel = await reader.find(Channel, channel_of(place))
        is_public = bool(channel and channel.is_public)
        merits[place] = (is_public, not (channel and channel.is_shared), count)
    return sorted(merits, key=merits.__getitem__, reverse=True)


async def _order(tx: Transaction, brand: str, monday: date, zone: str, places: list[str]) -> None:
    """The week is marked in the transaction that orders its report, so that happens once."""
    choice = await weekly_choice(tx, brand)
    if choice.monday and choice.monday >= monday:
        return
    tx.put(choice.but(monday=monday))
    own = [p for p in (choice.place, *places) if p and await brand_id_of(tx, p) == brand]
    if own and places and not choice.off_by:
        days = {"first": monday - WEEK, "last": monday - timedelta(days=1)}
        id = f"report:{brand}:{monday}"
        tx.put(Report(id=id, place=own[0], brand=brand, zone=zone, is_weekly=True, **days))


async def _look_again(tx: Transaction, at: datetime) -> None:
    await tx.find(NextLook, "weekly")
    tx.put(NextLook(at=at))
