"""Gives each planned post its instant, so that no two on one account share one."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from copydesk.calendar.slots import WAKING_HOURS, Timing, describe, expand, local_time
from copydesk.campaigns.plans import PlannedPost
from copydesk.errors import Question

# An instant, and the place that has a post then.
Booking = tuple[datetime, str]


def is_open(timing: Timing) -> bool:
    """Whether the days are left to the planner."""
    return not (timing.repeats or timing.is_bounded) and timing.minutes_after_approval is None


def times_of(
    posts: Sequence[PlannedPost], now: datetime, booked: Collection[Booking] = ()
) -> list[datetime | None]:
    """Each post's time. One that has a time keeps it, and new ones follow on by the same rule."""
    times = [post.at for post in posts]
    for timing in dict.fromkeys(post.timing for post in posts if not post.at):
        if timing is None or timing.minutes_after_approval is not None:
            continue
        own = [i for i, post in enumerate(posts) if post.timing == timing]
        kept = [at for i in own if (at := times[i])]
        rule, since = timing, now
        if kept and not timing.is_bounded:
            rule = timing.but(start=timing.day_of(min(kept)))
            if not timing.side_by_side:
                own, since = [i for i in own if not times[i]], max(*kept, now)
        places = [posts[i].place for i in own]
        turns = {i: places[:n].count(places[n]) for n, i in enumerate(own)}
        count = max(turns.values()) + 1 if timing.side_by_side else len(own)
        if not (found := expand(rule, count, since)):
            raise Question(
                f"No time is left for posts {describe(timing)}. When should they go out?"
            )
        if timing.side_by_side:
            found = [times[i] or found[turns[i]] for i in own]
        elif len(set(found)) < len(found):
            # Posts share instants, so the accounts take turns.
            own = sorted(own, key=turns.__getitem__)
        for position, at in zip(own, found, strict=True):
            times[position] = at
    return _apart(posts, times, now, booked)


def _apart(
    posts: Sequence[PlannedPost],
    times: list[datetime | None],
    now: datetime,
    booked: Collection[Booking],
) -> list[datetime | None]:
    """A time of day that was asked for stays. Any other gives way, within its day."""
    taken = set(booked)
    timed = [
        (position, post.place, post.timing, at)
        for position, (post, at) in enumerate(zip(posts, times, strict=True))
        if at and post.network and post.timing and not is_open(post.timing)
    ]
    for position, place, timing, at in sorted(timed, key=lambda t: not t[2].names_times):
        if (at, place) in taken:
            others = [] if timing.names_times else _other_hours(at, timing, now)
            if not (free := [hour for hour in others if (hour, place) not in taken]):
                raise Question(
                    f"That puts two posts on {posts[position].where} at "
                    f"{local_time(at, timing.zone)}. Which other days or times can I use?"
                )
            times[position] = at = free[0]
        taken.add((at, place))
    return times


def _other_hours(at: datetime, timing: Timing, now: datetime) -> list[datetime]:
    """Those of the same day, best first."""
    hours = (at + timedelta(hours=hour) for hour in (*range(1, 24), *range(-1, -24, -1)))
    return sorted(
        (hour for hour in hours if hour > now and timing.day_of(hour) == timing.day_of(at)),
        key=lambda hour: hour.astimezone(ZoneInfo(timing.zone)).hour not in WAKING_HOURS,
    )
