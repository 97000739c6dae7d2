"""Fills in what the request left open about timing. Code then works out the instants."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pydantic import Field

from copydesk.access.visible_posts import VisiblePosts
from copydesk.accounts.roster import roster_of
from copydesk.calendar.collisions import booked, clear_of
from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import (
    WAKING_HOURS,
    WEEKDAYS,
    Timing,
    day_name,
    describe,
    expand,
    last_instant,
)
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.campaigns.steps import Step
from copydesk.errors import Question
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.posts.saving import thread_posts
from graph.context.results import learned_for
from graph.model.client import Call
from graph.model.contracts import Contract
from graph.model.failures import UnusableReply
from graph.state import Services
from graph.workers.assignment import Assignment, Worker

LOOKS_AHEAD = timedelta(days=90)
_BOOKINGS_SHOWN = 10
_ROLLED_ON = "Some of the plan's dates had passed, so those posts moved on by the same rule."
_NO_LAST_DAY = "I could not work out whether these posts have a deadline, so check their dates."


class Rule(Contract):
    reason: str = ""
    weekdays: list[str] = Field(json_schema_extra={"maxItems": 7})
    hour: int = 9


class RuleWithAnEnd(Rule):
    same_day: bool = False
    last_day: str = ""

    @property
    def last(self) -> date | None:
        try:
            return date.fromisoformat(self.last_day.strip())
        except ValueError:
            return None

    @property
    def is_unreadable(self) -> bool:
        return bool(self.last_day.strip()) and not self.last


async def dated(
    services: Services, thread: str, brief: str, outline: Outline, on_text: Callable[[str], None]
) -> Outline:
    """Gives a time to each post that has none. The model is asked only if something is open."""
    store, zone = services.store, ZoneInfo(outline.timing.zone)
    now = store.clock()
    # The manager may have chosen a post's network, which then has its usual account.
    roster = await roster_of(store, thread)
    posts = [
        post.with_its_account(roster).but(timing=post.timing or outline.timing)
        for post in outline.posts
    ]
    undated = [i for i, post in enumerate(posts) if not post.at]
    first = min((at for at in times_of(posts, now) if at), default=now)
    bookings = [
        booking
        for network in dict.fromkeys(posts[i].network for i in undated)
        for booking in await booked(
            store, thread, network, first - timedelta(days=1), first + LOOKS_AHEAD
        )
    ]
    own = [post for post in await thread_posts(store, thread) if post.state != "skipped"]
    last = None
    if open_ones := [i for i in undated if _leaves_a_choice(posts[i].timing)]:
        today = now.astimezone(zone).date()
        # Code keeps clear of every booking, but the model hears only of those that may be shown.
        sight = VisiblePosts(store, thread)
        shown = sorted([(p.at, p.network) for p in bookings if p.at and await sight.allows(p)])
        learned = await learned_for(services, thread)
        is_small = services.has_a_small_model
        asked = services.prompt(
            "planner",
            brief="" if is_small else brief,
            today=day_name(today),
            clock="" if is_small else f"{now.astimezone(zone):%H:%M}",
            audience=outline.audience,
            networks=", ".join(dict.fromkeys(NETWORKS[post.network].name for post in posts)),
            fixed=describe(outline.timing),
            booked="; ".join(
                f"{NETWORKS[network].name} {at.astimezone(zone):%a %d %b %H:%M}"
                for at, network in shown[:_BOOKINGS_SHOWN]
            ),
            findings=learned.findings,
            medians=learned.medians,
            best=learned.examples,
            goal=outline.goal,
        )
        call = Call(thread, asked, 150, on_text=on_text)
        rule = await (services.model.ask(call, Rule) if is_small else _with_an_end(services, call))
        if isinstance(rule, RuleWithAnEnd) and any(
            is_open(posts[i].timing or outline.timing) for i in open_ones
        ):
            last = rule.last
            if rule.is_unreadable and _NO_LAST_DAY not in outline.notes:
                outline = outline.but(notes=[*outline.notes, _NO_LAST_DAY])
        is_one_each = len({post.place for post in posts}) == len(posts)
        is_news = isinstance(rule, RuleWithAnEnd) and rule.same_day and is_one_each
        for i in open_ones:
            given = posts[i].timing or outline.timing
            timing = _completed(given, rule, today)
            if is_news and not (given.repeats or given.days):
                timing = timing.but(side_by_side=True)
            if last and is_open(given):
                timing = _in_time(timing, given, last, 1 if is_news else len(open_ones), now)
            posts[i] = posts[i].but(timing=timing)
    posts = [p.but(at=at) for p, at in zip(posts, times_of(posts, store.clock()), strict=True)]
    outline = outline.but(posts=_clear_of([*bookings, *own], posts, undated, zone))
    misses_it = last and any(
        (at := posts[i].at) and outline.timing.day_of(at) > last for i in open_ones
    )
    return outline.but(missed_last_day=last) if misses_it else outline


async def _with_an_end(services: Services, call: Call) -> RuleWithAnEnd:
    was_warned = False

    def check(rule: RuleWithAnEnd) -> None:
        nonlocal was_warned
        # The second time, the plan says so instead, since the rest of the reply is of use.
        if rule.is_unreadable and not was_warned:
            was_warned = True
            raise UnusableReply("had a last_day that is not YYYY-MM-DD")

    return await services.model.ask(call, RuleWithAnEnd, check)


def _leaves_a_choice(timing: Timing | None) -> bool:
    if not timing or timing.minutes_after_approval is not None:
        return False
    return is_open(timing) or not (timing.times or timing.names_times)


def _completed(timing: Timing, rule: Rule, today: date) -> Timing:
    if not (timing.times or timing.names_times):
        hour = rule.hour if rule.hour in WAKING_HOURS else 9
        timing = timing.but(times=[time(hour)], times_were_chosen=True)
    if not is_open(timing):
        return timing
    chosen = {day[:3].title() for day in rule.weekdays}
    weekdays = {number for number, name in enumerate(WEEKDAYS) if name in chosen}
    allowed = set(range(7)) - set(timing.not_weekdays)
    weekdays = weekdays & allowed or set(range(5)) & allowed or allowed
    # A day to start on is the first post's day. Else tomorrow, so that there is time to approve.
    first = {timing.start.weekday()} & allowed if timing.start else set()
    start = timing.start or today + timedelta(days=1)
    return timing.but(start=start, weekdays=sorted(weekdays | first))


def _in_time(chosen: Timing, given: Timing, last: date, count: int, now: datetime) -> Timing:
    """The best weekdays give way, where they would put a post after the day that it is about."""
    if all(chosen.day_of(at) <= last for at in expand(chosen, count, now)):
        return chosen.but(of_use_until=last)
    bounded = chosen.but(
        start=given.start or min(chosen.start or last, last), end=last, weekdays=()
    )
    return bounded if expand(bounded, count, now) else chosen


def _clear_of(
    bookings: Sequence[Post], posts: list[PlannedPost], new: Sequence[int], zone: ZoneInfo
) -> list[PlannedPost]:
    """Times of day that nobody asked for give way to what is booked."""
    free = {
        i: at
        for i in new
        if (at := posts[i].at) and (timing := posts[i].timing) and not timing.names_times
    }
    taken = [(post.at, post.place) for post in bookings if post.at]
    taken += [(post.at, post.place) for i, post in enumerate(posts) if post.at and i not in free]
    times = clear_of(taken, list(free.values()), [posts[i].place for i in free], zone)
    for position, at in zip(free, times, strict=True):
        posts[position] = posts[position].but(at=at)
    return posts


async def confirm_times(job: Assignment) -> Step:
    """A plan can wait for days. Its dates hold, unless some that follow a rule have passed."""
    plan, store = job.plan, job.services.store
    now, outline = store.clock(), job.plan.outline
    written = [await store.find(Post, plan.post_id(i)) for i in range(len(outline.posts))]
    # After Stop, this has run before, and may have moved some already.
    times = job.step.times or [post.at for post in outline.posts]
    posts = [
        post.but(timing=post.timing or outline.timing, at=at)
        for post, at in zip(outline.posts, times, strict=True)
    ]
    fresh = _rolled_on(posts, written, now)
    has_moved = fresh != posts
    try:
        outline_now = outline.but(posts=fresh)
        outline_now = await dated(job.services, plan.thread, plan.brief, outline_now, job.on_text)
        posts = list(outline_now.posts)
    except Question:
        # No time is left. Each card says that its time has passed, and a person picks another.
        has_moved = False
        posts = [p.but(at=p.at or _last(p.timing or outline.timing, now)) for p in posts]
    return job.step.but(times=[post.at for post in posts], shortfalls=[_ROLLED_ON] * has_moved)


def _rolled_on(
    posts: Sequence[PlannedPost], written: Sequence[Post | None], now: datetime
) -> list[PlannedPost]:
    """Takes the times from the unwritten posts of each rule that has fallen behind."""
    fresh = list(posts)
    for timing in {post.timing for post in posts if post.timing and not post.timing.days}:
        own = {i: post.at for i, post in enumerate(posts) if post.timing == timing and post.at}
        unwritten = [i for i in own if not written[i]]
        # Within bounds the posts are spread afresh, which written ones would not follow.
        if all(own[i] > now for i in unwritten) or (timing.is_bounded and unwritten != [*own]):
            continue
        # "Every other Friday" keeps to the same Fridays.
        start = timing.start or (None if timing.span_days else timing.day_of(min(own.values())))
        for i, at in own.items():
            fresh[i] = posts[i].but(timing=timing.but(start=start), at=at if written[i] else None)
    return fresh


def _last(timing: Timing, now: datetime) -> datetime | None:
    return last_instant(timing, now) if timing.minutes_after_approval is None else None


WORKER = Worker(
    "planner",
    "keeps the calendar",
    "Check that the dates still hold",
    "prepare",
    confirm_times,
    also_called="plan|schedul|calendar",
    needed_from=1,
)
