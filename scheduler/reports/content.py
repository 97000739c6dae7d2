"""The figures of one report. Every post in it has passed `may_show` for the report's place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from typing import TypeVar
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from copydesk.access.visible_posts import VisiblePosts
from copydesk.accounts.roster import Roster, roster_of
from copydesk.calendar.slots import instant, slots
from copydesk.posts.post import Post
from copydesk.results.figures import Result
from copydesk.results.performance import Scored, groups_of, performance_for, ranked
from copydesk.series.finding import series_shown_to
from copydesk.store import Store
from copydesk.store.paging import scan_in_pages
from scheduler.reports.records import Bar, Content, Gaps, Ranked, Report
from scheduler.reports.suggestions import in_the_language_of, suggestions_for
from scheduler.reports.weekly import SENT_AT

Past = TypeVar("Past", Result, Scored)

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)
_LATELY = 4 * WEEK
_FEWEST_BARS, _MOST_BARS = 5, 14
# Among fewer, the best and the weakest say more about chance than about the posts.
_FEWEST_RANKED = 6
_FATES = {
    "skipped": "skipped",
    "missed": "missed",
    "due": "not confirmed",
    "unknown": "not confirmed",
    "scheduled": "still waiting",
    "draft": "not approved",
}


async def content_of(store: Store, report: Report) -> Content:
    now, since = store.clock(), _start(report, report.first)
    until = min(_start(report, report.last + DAY), now)
    known = await performance_for(store, report.place, until, since)
    published = [each for each in known.published if _is_asked_about(report, each.post)]
    scored = [each for each in known.scored if _is_asked_about(report, each.post)]
    own = [each for each in scored if each.at >= since]
    planned = await _posts_between(store, report, since, until)
    late = [each for each in scored if until - _LATELY <= each.at < since]
    new = [*(each for each in late if _was_measured_late(report, each.post)), *own]
    # Until its accounts have a usual, the count is all there is to go by.
    order = ranked(new)
    if len(order) < _FEWEST_RANKED <= len(new):
        order = sorted(new, key=lambda each: -each.engagement)
    shown = 0 if len(order) < _FEWEST_RANKED else 1 if report.is_weekly else 3
    roster = await roster_of(store, report.place)
    lately = _still_usable([r for r in published if r.published_at >= until - _LATELY], roster)
    gaps, unused = await _gaps(store, report, lately) if report.is_weekly else (None, [])
    standing_out = _still_usable(order[:1], roster) if known.sample >= _FEWEST_RANKED else []
    usable = _still_usable(scored, roster)
    suggestions = suggestions_for(known.effects, usable, standing_out, lately, gaps, unused)
    return Content(
        posted=sum(each.published_at >= since for each in published),
        others=Counter(_fate(post) for post in planned if post.state != "posted"),
        measured=len(own),
        best=[_ranked(report, each) for each in order[:shown]],
        worst=[_ranked(report, each) for each in order[shown:][::-1][:shown]],
        unranked=[] if shown else [_ranked(report, each) for each in new],
        bars=_bars(report, published, scored),
        groups=() if report.is_weekly else groups_of(own),
        effects=known.effects,
        sample=known.sample,
        gaps=gaps,
        suggestions=await in_the_language_of([each.post for each in published], suggestions),
    )


def _still_usable(results: Sequence[Past], roster: Roster) -> list[Past]:
    """A posted post has its account as it was then. Advice needs it as it is now, if it is left."""
    now = {account.id: roster.ref(account) for account in roster.accounts}
    return [
        each._replace(post=each.post.but(account=now[was.id])) if was else each
        for each in results
        if not (was := each.post.account) or was.id in now
    ]


def _start(report: Report, day: date) -> datetime:
    return instant(day, time(), report.zone)


def _day(report: Report, at: datetime) -> date:
    return at.astimezone(ZoneInfo(report.zone)).date()


def _is_asked_about(report: Report, post: Post) -> bool:
    return not report.networks or post.network in report.networks


def _was_measured_late(report: Report, post: Post) -> bool:
    """Too late for the last weekly report, as a hand-posted one always is."""
    last_report = instant(report.first, SENT_AT, report.zone)
    return report.is_weekly and all(each.at > last_report for each in post.live.measurements)


async def _posts_between(
    store: Store, report: Report, since: datetime, until: datetime
) -> list[Post]:
    sight = VisiblePosts(store, report.place)
    posts = scan_in_pages(store, Post, "all", since=since.timestamp(), up_to=until.timestamp() - 1)
    return [p async for p in posts if _is_asked_about(report, p) and await sight.allows(p)]


def _fate(post: Post) -> str:
    if post.hold and not post.is_closed:
        return "on hold"
    return _FATES["draft" if post.state == "missed" and not post.approved_by else post.state]


def _ranked(report: Report, each: Scored) -> Ranked:
    day = _day(report, each.at)
    return Ranked(post=each.post.id, day=day, engagement=each.engagement, usual=each.usual)


def _bars(report: Report, published: Sequence[Result], scored: Sequence[Scored]) -> list[Bar]:
    """From the first span in which anything went out."""
    days = [_day(report, each.published_at) for each in published]
    measured = [(_day(report, each.at), each.engagement) for each in scored]
    bars: list[Bar] = []
    for first, last in _spans(report):
        posts = sum(first <= day <= last for day in days)
        counts = [engagement for day, engagement in measured if first <= day <= last]
        if posts or bars:
            total = sum(counts) if counts else None
            bar = Bar(first=first, last=last, posts=posts, measured=len(counts), engagement=total)
            bars.append(bar)
    return bars


def _spans(report: Report) -> Iterator[tuple[date, date]]:
    """Weeks, or months for a long report. A week's report has the weeks before it too."""
    first, last = report.first, report.last
    if last - first < WEEK:
        first -= timedelta(days=first.weekday()) + (_FEWEST_BARS - 1) * WEEK
    by_month = last - first > (_MOST_BARS - 1) * WEEK
    while first <= last:
        month_end = first + relativedelta(day=31)
        end = min(last, month_end if by_month else first + timedelta(days=6 - first.weekday()))
        yield first, end
        first = end + DAY


async def _gaps(store: Store, report: Report, lately: Sequence[Result]) -> tuple[Gaps, list[Post]]:
    """Also a recent post of each account that has nothing coming."""
    now = store.clock()
    today = _day(report, now)
    until = _start(report, today + WEEK)
    posts = await _posts_between(store, report, now, until)
    coming = [(p.at, p.place) for p in posts if p.at and p.state in ("draft", "scheduled")]
    coming += await _still_to_be_drafted(store, report.place, until)
    taken, used = {_day(report, at) for at, _ in coming}, {place for _, place in coming}
    usual_days = {_day(report, each.published_at).weekday() for each in lately}
    days = [today + n * DAY for n in range(1, 7)]
    accounts = {post.place: post for post, _ in lately if post.place not in used}
    gaps = Gaps(
        days=[day for day in days if day.weekday() in usual_days and day not in taken],
        accounts=[post.where for post in accounts.values()],
        planned=len(coming),
        unapproved=len(coming) - sum(post.state == "scheduled" for post in posts),
    )
    return gaps, list(accounts.values())


async def _still_to_be_drafted(
    store: Store, place: str, until: datetime
) -> list[tuple[datetime, str]]:
    """A series drafts only a few days ahead, but its later days are no gap."""
    coming = []
    for series in await series_shown_to(store, place):
        if series.standing == "running" and series.next_at and not series.feed:
            times = slots(series.plan.timing, series.next_at - timedelta(seconds=1))
            times = (at for at in takewhile(until.__gt__, times) if at not in series.left_out)
            coming += [(at, post.place) for at in times for post in series.plan.posts]
    return coming
