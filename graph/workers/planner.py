"""Fills in what the brief left open about timing. Code then works out the instants."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pydantic import Field

from copydesk.collisions import booked, clear_of
from copydesk.networks import NETWORKS
from copydesk.plans import Outline
from copydesk.slots import WAKING_HOURS, WEEKDAYS, Timing, day_name, describe, expand, instant
from copydesk.steps import Step
from copydesk.visible_posts import Sight
from graph.model.contracts import Contract
from graph.prompts import prompt
from graph.workers.assignment import Assignment, Worker

LOOKS_AHEAD = timedelta(days=90)
_BOOKINGS_SHOWN = 10


class Rule(Contract):
    reason: str = ""
    weekdays: list[str] = Field(json_schema_extra={"maxItems": 7})
    hour: int = 9
    first_day: str = ""


async def plan_times(job: Assignment) -> Step:
    outline = job.plan.outline
    now, zone = job.services.store.clock(), ZoneInfo(outline.timing.zone)
    today = now.astimezone(zone).date()
    start = max(now, instant(outline.timing.start or today, time(0), zone.key))
    store, thread = job.services.store, job.plan.thread
    bookings = [
        post
        for network in dict.fromkeys(post.network for post in outline.posts)
        for post in await booked(store, thread, network, start, start + LOOKS_AHEAD)
    ]
    others = [(post.at, post.network) for post in bookings if post.at]
    # Code keeps clear of every booking, but the model hears only of those that may be shown here.
    sight = Sight(store, thread)
    shown = [(post.at, post.network) for post in bookings if post.at and await sight.allows(post)]
    asked = prompt(
        "planner",
        today=day_name(today),
        audience=outline.audience,
        networks=", ".join(dict.fromkeys(NETWORKS[post.network].name for post in outline.posts)),
        wish=outline.timing_words,
        fixed=describe(outline.timing),
        booked="; ".join(
            f"{NETWORKS[network].name} {at.astimezone(zone):%a %d %b %H:%M}"
            for at, network in sorted(shown)[:_BOOKINGS_SHOWN]
        ),
        goal=job.step.task.goal,
    )
    rule = await job.services.model.ask(job.call(asked, max_tokens=150), Rule)
    timing = _completed(outline, rule, today)
    times = post_times(outline, job.services.store.clock(), timing)
    if times and not outline.timing.times:
        # Nobody asked for these times of day, so they give way to what is booked.
        times = clear_of(others, times, [post.network for post in outline.posts], zone)
    return job.step.but(times=times)


def post_times(outline: Outline, now: datetime, timing: Timing | None = None) -> list[datetime]:
    """Empty when the posts' times count from their approval."""
    if outline.timing.minutes_after_approval is not None:
        return []
    networks = [post.network for post in outline.posts]
    return expand(timing or outline.timing, networks, now, stagger=not outline.timing.times)


def _completed(outline: Outline, rule: Rule, today: date) -> Timing:
    timing = outline.timing
    if not timing.times and rule.hour in WAKING_HOURS:
        timing = timing.but(times=[time(rule.hour)])
    if timing.names_days:
        return timing
    with suppress(ValueError):
        first_day = date.fromisoformat(rule.first_day)
        if outline.timing_words and today <= first_day <= today + timedelta(days=366):
            return timing.but(start=first_day)
    chosen = {day[:3].title() for day in rule.weekdays}
    weekdays = [number for number, name in enumerate(WEEKDAYS) if name in chosen]
    # Tomorrow at the earliest, so that there is time to approve.
    return timing.but(start=today + timedelta(days=1), weekdays=weekdays or range(5))


WORKER = Worker(
    "planner",
    "picks times",
    "Choose when each post goes out",
    "prepare",
    plan_times,
    also_called="plan|schedul|calendar",
    needed_from=1,
)
