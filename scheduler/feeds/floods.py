"""One question in place of many threads: which of these new articles should be drafted?"""

from collections.abc import Sequence
from datetime import timedelta

from copydesk.access.members import Member
from copydesk.errors import Refused
from copydesk.outbox.views import refresh, show
from copydesk.series.lifecycle import require_say
from copydesk.series.records import Article, Flood, Series, save_series
from copydesk.store import Transaction

LISTED = 15
_STILL_IN_SIGHT = timedelta(days=1)


async def ask(
    tx: Transaction,
    series: Series,
    open_id: str,
    newest_first: Sequence[Article],
    more: int,
    why: str,
) -> str:
    """Returns the question's id. It takes in what an open one still asks about."""
    flood = Flood(
        id=f"{series.id}:flood{tx.now.timestamp():.0f}:{newest_first[0].key}",
        series=series.id,
        thread=series.thread,
        at=tx.now,
        articles=(),
        why=why,
    )
    last = await tx.get(Flood, open_id) if open_id else None
    if last and (left := [each for each in last.articles if each.key not in last.picked]):
        # A changed message notifies nobody, which suits only people who were told lately.
        if series.rest or tx.now - last.at < _STILL_IN_SIGHT:
            flood = last.but(version=last.version + 1, why=why)
        else:
            tx.put(last.but(is_replaced=True, articles=()))
            await refresh(tx, last.id)
        flood = flood.but(articles=left, more=last.more, picked=())
    every = [*newest_first, *flood.articles]
    tx.put(flood.but(articles=every[:LISTED], more=flood.more + more + len(every[LISTED:])))
    await show(tx, flood.id, series.thread, "flood", flood.id, or_else_to=series.owner.id)
    return flood.id


async def pick(tx: Transaction, flood_id: str, key: str, by: Member) -> None:
    flood, series = await _still_open(tx, flood_id, by)
    article = next((each for each in flood.articles if each.key == key), None)
    if not article or key in flood.picked:
        raise Refused("That article was already chosen, or is no longer listed.")
    if series.state != "on" or not series.feed:
        raise Refused(f"That feed is {series.standing}. Resume it first.")
    tx.put(flood.but(picked=[*flood.picked, key]))
    await refresh(tx, flood.id)
    feed = series.feed.but(queue=[*series.feed.queue, article])
    await save_series(tx, series.but(feed=feed, alarm=tx.now))


async def close(tx: Transaction, flood_id: str, seen_version: int, by: Member) -> None:
    flood, series = await _still_open(tx, flood_id, by)
    if flood.version != seen_version:
        raise Refused("More articles have come since you saw this. Please read it again.")
    tx.put(flood.but(closed_by=by.id, articles=[each.but(text="") for each in flood.articles]))
    await refresh(tx, flood.id)
    await save_series(tx, series.but(feed=series.feed and series.feed.but(flood="")))


async def _still_open(tx: Transaction, flood_id: str, by: Member) -> tuple[Flood, Series]:
    flood = await tx.get(Flood, flood_id)
    series = await tx.get(Series, flood.series)
    require_say(series, by)
    if flood.closed_by or flood.is_replaced:
        raise Refused("That question is no longer open.")
    return flood, series
