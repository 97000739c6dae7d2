"""What a series does when its alarm rings. It is one transaction, so no instalment comes twice."""

from datetime import datetime, timedelta

from copydesk.access.members import Member
from copydesk.brands.belonging import acting_in
from copydesk.conversations.places import channel_of, top_of
from copydesk.outbox.views import Notice, show, tell
from copydesk.posts.saving import TIME_TO_APPROVE
from copydesk.series.records import Article, Feed, Instalment, Series, save_series
from copydesk.series.rhythm import drafting_time, first_after, next_time
from copydesk.store import Transaction
from scheduler.series.rests import reason_to_rest, say_it_rests

# How soon a resting series sees whether it can go on.
LOOKS_AGAIN = timedelta(minutes=5)


async def advance(tx: Transaction, series_id: str, owner: Member) -> None:
    """`owner` is what Slack says of that person now."""
    series = await tx.get(Series, series_id)
    if not series.alarm or series.alarm > tx.now:
        return
    if owner.id == series.owner.id:
        series = series.but(owner=await acting_in(tx, series.thread, owner))
    if (ends := _end_of_hold(series)) and ends <= tx.now:
        series = await _after_its_hold(tx, series)
    if series.state != "on":
        is_unread = series.state == "proposed" and series.feed and not series.feed.read_at
        retry = (
            series.feed.look_at if series.feed and is_unread and not series.feed.trouble else None
        )
        series = series.but(alarm=_end_of_hold(series) or retry)
    elif series.feed:
        series = await _with_its_articles(tx, series, series.feed)
    else:
        series = await _by_its_dates(tx, series)
    await save_series(tx, series.but(is_wanted_now=False))


def _end_of_hold(series: Series) -> datetime | None:
    """It drafts the first one after the hold in good time, even if that is during the hold."""
    if series.state != "held" or not series.held_until:
        return None
    first = None if series.feed else series.next_at
    return min(series.held_until, drafting_time(series, first)) if first else series.held_until


async def _after_its_hold(tx: Transaction, series: Series) -> Series:
    """Its posts have holds of their own, which end by themselves."""
    words = f"▶️ I am going on with {series.name}, for the time after its hold."
    await tell(tx, series.thread, Notice(id=f"{series.id}:released{series.version}", text=words))
    feed = series.feed and series.feed.but(asks_first=True, look_at=tx.now)
    return series.but(
        state="on", stopped_by="", held_posts=(), feed=feed, version=series.version + 1
    )


async def _by_its_dates(tx: Transaction, series: Series) -> Series:
    at = next_time(series, tx.now)
    is_due = at is not None and (series.is_wanted_now or drafting_time(series, at) <= tx.now)
    # Only downtime lets the stored time slip by: a rest moves it on, and so does a person.
    planned = None if is_due or series.rest else series.next_at
    missed = planned if planned and planned <= tx.now + TIME_TO_APPROVE else None
    if is_due or missed or series.rest:
        if rest := await reason_to_rest(tx, series):
            await say_it_rests(tx, series, rest)
            if at:
                return series.but(rest=rest, next_at=at, alarm=tx.now + LOOKS_AGAIN)
        elif is_due:
            series = (await _begin(tx, series, at=at)).but(done_up_to=at)
        elif missed:
            is_ahead = missed > tx.now
            series = await _begin(
                tx, series, at=missed if is_ahead else None, missed=None if is_ahead else missed
            )
            series = series.but(done_up_to=max(missed, tx.now))
    if at := next_time(series, tx.now):
        return series.but(rest=None, next_at=at, alarm=drafting_time(series, at))
    if series.done_up_to and series.done_up_to > tx.now:
        # It can still be held until its last one has gone out.
        return series.but(rest=None, next_at=None, alarm=series.done_up_to)
    words = f"That was the last date of {series.name}, so it has ended."
    await tell(tx, series.thread, Notice(id=f"{series.id}:over{series.version}", text=words))
    return series.but(state="ended", rest=None, next_at=None, alarm=None)


async def _with_its_articles(tx: Transaction, series: Series, feed: Feed) -> Series:
    """One article for each ring, so that each is counted before the next begins."""
    rest = await reason_to_rest(tx, series)
    if rest and rest.cause == "pause":
        # After a restore, what looks new may have been drafted and posted already.
        feed = feed.but(asks_first=True, look_at=max(feed.look_at, tx.now + LOOKS_AGAIN))
    elif not feed.queue:
        return series.but(rest=None, alarm=feed.look_at)
    if rest:
        await say_it_rests(tx, series, rest)
        return series.but(rest=rest, feed=feed, alarm=min(feed.look_at, tx.now + LOOKS_AGAIN))
    timing, (article, *others) = series.plan.timing, feed.queue
    at = None
    if timing.repeats:
        # Each has a time to itself.
        at = first_after(timing, max(tx.now + TIME_TO_APPROVE, series.done_up_to or tx.now))
    series = await _begin(tx, series, at=at, article=article)
    alarm = tx.now if others else feed.look_at
    return series.but(rest=None, feed=feed.but(queue=others), done_up_to=at, alarm=alarm)


async def _begin(
    tx: Transaction,
    series: Series,
    *,
    at: datetime | None,
    missed: datetime | None = None,
    article: Article | None = None,
) -> Series:
    number = series.instalments + 1
    instalment = Instalment(
        # With the time, because a restore turns the count back.
        id=f"{series.id}:instalment{number}at{tx.now.timestamp():.0f}",
        series=series.id,
        number=number,
        made_at=tx.now,
        plan=series.plan,
        by=series.owner,
        at=at,
        missed=missed,
        article=article,
    )
    tx.put(instalment)
    await show(tx, instalment.id, top_of(channel_of(series.thread)), "instalment", instalment.id)
    return series.but(instalments=number)
