"""When a series' next instalment goes out, and when it is drafted."""

from datetime import datetime, time, timedelta
from itertools import pairwise

from copydesk.calendar.slots import USUAL_TIME, Timing, instant, slots
from copydesk.errors import Question, Refused
from copydesk.posts.saving import TIME_TO_APPROVE
from copydesk.series.records import Series

LEAD = timedelta(days=3)
_TUESDAY, _FRIDAY = 1, 4
_MINUTES_APART = 120
_IN_EVERY_MONTH = 28


def standing_rule(
    timing: Timing, now: datetime, best_hour: time | None = None
) -> tuple[Timing, list[str]]:
    """The rule with nothing left to the day on which it is read, and what was chosen for it.

    Without a fixed start, "every other Friday" would count afresh from each week.
    """
    if timing.every == "hour":
        raise Refused("A series cannot post every hour. Give me its days and times.")
    if not timing.repeats:
        raise Question("How often should it go out?", "Every week", "Every month", "Every quarter")
    chosen = []
    if not (timing.weekdays or timing.month_days or timing.start or timing.every == "day"):
        chosen.append("the day")
        timing = timing.but(weekdays=[_TUESDAY], nth=[1] * (timing.every == "month"))
    if not timing.times:
        chosen.append("the time at which your posts have done best" if best_hour else "the time")
        timing = timing.but(times=[best_hour or USUAL_TIME])
    minutes = sorted(at.hour * 60 + at.minute for at in timing.times)
    if any(b - a < _MINUTES_APART for a, b in pairwise([*minutes, minutes[0] + 24 * 60])):
        raise Refused("Each instalment needs time for its approval. Leave two hours between them.")
    if not (first := first_after(timing, now + TIME_TO_APPROVE)):
        raise Question("Those dates leave no time to post. When should it go out?")
    start = timing.start or timing.day_of(first)
    end = start + timedelta(days=timing.span_days - 1) if timing.span_days else timing.end
    if not (timing.weekdays or timing.month_days):
        if timing.every == "week":
            timing = timing.but(weekdays=[start.weekday()])
        elif timing.every == "month" and start.day <= _IN_EVERY_MONTH:
            timing = timing.but(month_days=[start.day])
    return timing.but(start=start, end=end, span_days=None), chosen


def starts_later(timing: Timing, now: datetime) -> bool:
    """Whether its start puts it off. Otherwise that only anchors the rule."""
    soonest = first_after(timing.but(start=None), now + TIME_TO_APPROVE)
    return bool(timing.start and soonest and timing.start > timing.day_of(soonest))


def first_after(timing: Timing, after: datetime) -> datetime | None:
    return next(slots(timing, after), None)


def next_time(series: Series, now: datetime) -> datetime | None:
    """The first that has no instalment, and leaves people time to approve one."""
    after = filter(None, [now + TIME_TO_APPROVE, series.done_up_to, series.held_until])
    return next(
        (at for at in slots(series.plan.timing, max(after)) if at not in series.left_out), None
    )


def drafting_time(series: Series, at: datetime) -> datetime:
    """On a working day. Not before the last one's time, so a daily series is only one ahead."""
    ahead = at - LEAD
    ahead -= timedelta(days=max(0, series.plan.timing.day_of(ahead).weekday() - _FRIDAY))
    return max(ahead, series.done_up_to or ahead)


def end_of_day(at: datetime, timing: Timing) -> datetime:
    return instant(timing.day_of(at), time.max, timing.zone)
