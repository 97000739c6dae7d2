"""Reads a feed when that is due, and queues each new entry once, or asks about them."""

import asyncio
from datetime import timedelta

import structlog

from copydesk.brands.belonging import place_for_news
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.series.polling import Poll, Polled, UnreadableFeed
from copydesk.series.records import MOST_WAITING, Feed, Series, save_series
from copydesk.store import Record, Store, StoreReader, Transaction
from scheduler.feeds import floods
from scheduler.feeds.parsing import Entry, Parsed, feed_named_by, parse
from scheduler.pauses.pausing import pause_over

EVERY = timedelta(minutes=30)
REPORTED_AFTER = 6
_WHILE_IT_FAILS = timedelta(hours=3)
# Many sites give a day and no time, or another zone's.
_DATES_ARE_ROUGH = timedelta(days=2)
# Beyond those that it lists now.
_KEYS_KEPT = 10_000
_AT_ONCE = 4
_NO_FEED = "That address is not an RSS or Atom feed, and points to none."

log = structlog.get_logger()


class SeenEntries(Record):
    """The keys of a feed's entries, the latest seen first. It has the id of the series."""

    table = "seen_entries"
    keys: tuple[str, ...] = ()


class FeedWatcher:
    def __init__(self, store: Store, poll: Poll) -> None:
        self._store = store
        self._poll = poll
        self._room = asyncio.Semaphore(_AT_ONCE)

    async def look_if_due(self, series: Series) -> None:
        store, feed = self._store, series.feed
        if not feed or feed.look_at > store.clock() or not await _is_watched(store, series):
            return
        try:
            async with self._room:
                polled, parsed = await self._read(feed)
        except UnreadableFeed as failure:
            await store.run(note_failure, series.id, feed, str(failure))
        except Exception:
            # Otherwise a file that trips the parser would be fetched again at every sweep.
            log.exception("could not read a feed", series=series.id)
            await store.run(note_failure, series.id, feed, "I could not make sense of its file.")
        else:
            await store.run(note_reading, series.id, feed, polled, parsed)

    async def _read(self, feed: Feed) -> tuple[Polled, Parsed | None]:
        polled = await self._poll(feed.url, feed.etag, feed.modified)
        if polled.body is None:
            # Only a feed that was really read may move its address.
            return polled._replace(home=feed.url), None
        parsed = await asyncio.to_thread(parse, polled.body, polled.url, polled.charset)
        # Later, a page in its place is a fault, and might point to some other feed.
        if not (parsed or feed.read_at) and (
            named := await asyncio.to_thread(feed_named_by, polled.body, polled.url)
        ):
            polled = await self._poll(named, "", "")
            parsed = await asyncio.to_thread(parse, polled.body or b"", polled.url, polled.charset)
        if not parsed:
            raise UnreadableFeed(_NO_FEED)
        return polled, parsed


async def _is_watched(reader: StoreReader, series: Series) -> bool:
    if series.state == "proposed":
        return bool(series.feed and not series.feed.read_at)
    return series.state == "on" and not await pause_over(reader, series.thread)


async def _unchanged(tx: Transaction, series_id: str, before: Feed) -> tuple[Series, Feed] | None:
    """None if it was read, stopped or given another address while this look took its time."""
    series = await tx.get(Series, series_id)
    feed = series.feed
    is_same = feed and (feed.url, feed.read_at, feed.failures) == (
        before.url,
        before.read_at,
        before.failures,
    )
    return (series, feed) if feed and is_same and await _is_watched(tx, series) else None


async def note_reading(
    tx: Transaction, series_id: str, before: Feed, polled: Polled, parsed: Parsed | None
) -> None:
    if not (found := await _unchanged(tx, series_id, before)):
        return
    series, feed = found
    if feed.is_reported:
        await _tell(tx, series, f"I can read {series.name} again.")
    if parsed:
        new = await _unseen(tx, series_id, parsed.entries)
        if new and feed.first_read_at:
            feed = await _take(tx, series, feed, new)
        newest = parsed.entries[0].article().title if parsed.entries else ""
        feed = feed.but(title=parsed.title, newest=newest)
    feed = feed.but(
        url=polled.home,
        etag=polled.etag,
        modified=polled.modified,
        first_read_at=feed.first_read_at or tx.now,
        read_at=tx.now,
        look_at=tx.now + EVERY,
        failures=0,
        trouble="",
        is_reported=False,
        asks_first=False,
    )
    await save_series(tx, series.but(feed=feed))


async def _unseen(tx: Transaction, series_id: str, entries: list[Entry]) -> list[Entry]:
    """Every key is kept, so an entry is still known after one edit upon another."""
    seen = await tx.find(SeenEntries, series_id) or SeenEntries(id=series_id)
    known, listed = set(seen.keys), dict.fromkeys(key for entry in entries for key in entry.keys)
    if not known.issuperset(listed):
        earlier = [key for key in seen.keys if key not in listed]
        tx.put(seen.but(keys=[*listed, *earlier[:_KEYS_KEPT]]))
    return [entry for entry in entries if known.isdisjoint(entry.keys)]


async def _take(tx: Transaction, series: Series, feed: Feed, new: list[Entry]) -> Feed:
    began = ((feed.first_read_at or tx.now) - _DATES_ARE_ROUGH).timestamp()
    old = [entry for entry in new if entry.published is not None and entry.published < began]
    fresh = [entry for entry in new if entry.published is None or entry.published >= began]
    if feed.asks_first:
        why, old, fresh = "I was not watching when they came.", new, []
    elif len(fresh) + len(feed.queue) > MOST_WAITING:
        why, old, fresh = "That is more than I draft without asking.", new, []
    else:
        why = "Their dates are from before I began to watch."
    if old:
        articles = [entry.article() for entry in old[: floods.LISTED]]
        asked = await floods.ask(tx, series, feed.flood, articles, len(old) - len(articles), why)
        feed = feed.but(flood=asked)
    return feed.but(queue=[*feed.queue, *(entry.article() for entry in reversed(fresh))])


async def note_failure(tx: Transaction, series_id: str, before: Feed, trouble: str) -> None:
    if not (found := await _unchanged(tx, series_id, before)):
        return
    series, feed = found
    failures = feed.failures + 1
    # A new address that does not work is reported at once.
    keeps_failing = series.state == "on" and (failures >= REPORTED_AFTER or not feed.read_at)
    if keeps_failing and not feed.is_reported:
        words = (
            f"⚠️ I cannot read {series.name}. {trouble} I will keep trying. If it has moved, "
            "give me its new address."
        )
        change = Choice(label="Change", verb="series_change", subject=series.id)
        await _tell(tx, series, words, change, change.but(label="End", verb="series_end"))
    look_at = tx.now + (_WHILE_IT_FAILS if failures >= REPORTED_AFTER else EVERY)
    feed = feed.but(failures=failures, trouble=trouble, is_reported=keeps_failing, look_at=look_at)
    await save_series(tx, series.but(feed=feed))


async def _tell(tx: Transaction, series: Series, words: str, *choices: Choice) -> None:
    id = f"{series.id}:{'fails' if choices else 'works'}{tx.now.timestamp():.0f}:{series.version}"
    notice = Notice(id=id, text=words, about=series.id, choices=choices)
    notice = notice.but(mentions=[series.owner.id] * bool(choices))
    await tell(tx, await place_for_news(tx, series.thread), notice)
