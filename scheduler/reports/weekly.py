"""Which brands' weekly reports are due, and the channels that each goes to."""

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
from scheduler.reports.records import NextLook, Report, WeeklyChoice, weekly_choice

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


async def turn_on(tx: Transaction, brand: str, place: str = "") -> None:
    """No other channel loses it. With no place, it comes back to where it was."""
    choice = await weekly_choice(tx, brand)
    places = dict.fromkeys([*choice.goes_to, place]) if place else choice.places
    await _save(tx, choice.but(off_by="", places=[*places]))


async def turn_off(tx: Transaction, brand: str, by: str, place: str = "") -> bool:
    """In that place, or with none in every place. True if another channel still gets it."""
    choice = await weekly_choice(tx, brand)
    others = [other for other in choice.goes_to if place and other != place]
    await _save(tx, choice.but(places=others) if others else choice.but(off_by=by))
    return bool(others)


async def _save(tx: Transaction, choice: WeeklyChoice) -> None:
    tx.put(choice)
    for report in choice.latest.values():
        await refresh(tx, report)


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
    chosen, busiest = [
        [place for place in some if await brand_id_of(tx, place) == brand]
        for some in (choice.places, places)
    ]
    tx.put(choice.but(monday=monday, places=chosen))
    if choice.off_by or not places:
        return
    days = {"first": monday - WEEK, "last": monday - timedelta(days=1)}
    for place in chosen or busiest[:1]:
        id = f"report:{brand}:{monday}:{channel_of(place)}"
        tx.put(Report(id=id, place=place, brand=brand, zone=zone, is_weekly=True, **days))


async def _look_again(tx: Transaction, at: datetime) -> None:
    await tx.find(NextLook, "weekly")
    tx.put(NextLook(at=at))
