"""Turns a rule about timing into instants. No model does date arithmetic."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, islice
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil import rrule

from copydesk.store import Value
from copydesk.text.wording import counted, listed

Every = Literal["hour", "day", "week", "month"]

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
USUAL_TIME = time(9)
WAKING_HOURS = range(7, 22)
# Counting every hour for years would hold up everyone else.
MOST_SLOTS = 5000
# So that a rule which allows no day ends.
_HORIZON = timedelta(days=366 * 6)
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", -1: "last"}


class Timing(Value):
    """When to post, on the wall clock of `zone`. An empty field was left open."""

    zone: str
    minutes_after_approval: int | None = None
    # Particular days, or else a rule within its bounds.
    days: tuple[date, ...] = ()
    start: date | None = None
    end: date | None = None
    span_days: int | None = None
    weekdays: tuple[int, ...] = ()
    every: Every | None = None
    interval: int = 1
    nth: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    not_weekdays: tuple[int, ...] = ()
    not_days: tuple[date, ...] = ()
    times: tuple[time, ...] = ()
    # By the planner, so they give way to other posts.
    times_were_chosen: bool = False
    # One piece of news: each account's first post takes the first time, and so on.
    side_by_side: bool = False
    # The planner's weekdays give way to it, also when posts are added or the plan is approved late.
    of_use_until: date | None = None

    @property
    def repeats(self) -> bool:
        return bool(self.weekdays or self.every)

    @property
    def is_bounded(self) -> bool:
        return bool(self.days or self.end or self.span_days)

    @property
    def names_days(self) -> bool:
        return bool(self.start) or self.repeats or self.is_bounded

    @property
    def names_times(self) -> bool:
        return self.every == "hour" or (bool(self.times) and not self.times_were_chosen)

    def rules_out(self, day: date) -> bool:
        return day.weekday() in self.not_weekdays or day in self.not_days

    def day_of(self, at: datetime) -> date:
        return at.astimezone(ZoneInfo(self.zone)).date()


class Move(Value):
    """A change of time: by some days and minutes, or to a day or a time of day."""

    days: int = 0
    months: int = 0
    business_days: int = 0
    minutes: int = 0
    to_day: date | None = None
    to_time: time | None = None
    # None: each post's own.
    zone: str | None = None
    of_launch: bool = False


def instant(day: date, at: time, zone: str) -> datetime:
    """A time that a clock change skips moves forward; one that it repeats takes the first."""
    return datetime.combine(day, at, ZoneInfo(zone)).astimezone(UTC)


def after_business_days(day: date, count: int) -> date:
    left = abs(count)
    while left:
        day += timedelta(days=1 if count > 0 else -1)
        left -= day.weekday() < 5
    return day


def slots(timing: Timing, now: datetime) -> Iterator[datetime]:
    """Every future instant that the timing allows, in order."""
    times = sorted(timing.times or [USUAL_TIME])
    if timing.every == "hour":
        times = [time(hour, times[0].minute) for hour in range(times[0].hour, 24, timing.interval)]
    for day in timing.days or _days(timing, now, times[-1]):
        if not timing.rules_out(day):
            instants = {instant(day, at, timing.zone) for at in times}
            yield from sorted(at for at in instants if at > now)


def _days(timing: Timing, now: datetime, last_time: time) -> Iterator[date]:
    first = timing.start or timing.day_of(now)
    if not timing.start and instant(first, last_time, timing.zone) <= now:
        first += timedelta(days=1)
    last = first + timedelta(days=timing.span_days - 1) if timing.span_days else timing.end
    weekdays = [rrule.weekday(day, nth) for day in timing.weekdays for nth in timing.nth or [None]]
    is_daily = timing.every in ("hour", "day") or not timing.repeats
    rule = rrule.rrule(
        rrule.DAILY if is_daily else rrule.MONTHLY if timing.every == "month" else rrule.WEEKLY,
        dtstart=datetime.combine(first, time()),
        until=datetime.combine(min(last or date.max, first + _HORIZON), time()),
        byweekday=weekdays or None,
        bymonthday=timing.month_days or None,
    )
    if timing.every == "month" and not (weekdays or timing.month_days):
        # Monthly from the 31st is the last day of a shorter month.
        rule = rule.replace(bymonthday=range(min(first.day, 28), first.day + 1), bysetpos=-1)
    # "Every other Friday" counts from the first Friday, and not from this week.
    for opening in islice(rule, 1):
        interval = 1 if timing.every == "hour" else timing.interval
        yield from (at.date() for at in rule.replace(dtstart=opening, interval=interval))


def expand(timing: Timing, count: int, now: datetime) -> list[datetime]:
    """One instant for each post, shared where the bounds leave too few. Empty if there is none."""
    available = list(islice(slots(timing, now), MOST_SLOTS if timing.is_bounded else count))
    if not (timing.repeats or timing.days):
        # Over "next week", posts keep to working days if those are enough.
        working = [at for at in available if timing.day_of(at).weekday() < 5]
        available = working if timing.is_bounded and len(working) >= count else available
    if not timing.names_times and (soon := _later_today(timing, available, now)):
        available.insert(0, soon)
    if not available or (len(available) < count and not timing.is_bounded):
        return []
    last = timing.of_use_until
    if last and not timing.is_bounded and any(timing.day_of(at) > last for at in available):
        return expand(timing.but(end=last, weekdays=()), count, now) or available[:count]
    if timing.every and len(available) >= count:
        # "Every Monday" leaves no Monday out. Other posts spread over the time that they have.
        return available[:count]
    return [available[i * len(available) // count] for i in range(count)]


def _later_today(timing: Timing, available: list[datetime], now: datetime) -> datetime | None:
    """For a post that is wanted today, after the usual hour has passed."""
    today = timing.day_of(now)
    if today not in (*timing.days, timing.end) or today in map(timing.day_of, available[:1]):
        return None
    midnight = instant(today, time(), timing.zone)
    if today not in map(timing.day_of, islice(slots(timing, midnight), 1)):
        return None
    hour = now.astimezone(ZoneInfo(timing.zone)).hour + 2
    return instant(today, time(hour), timing.zone) if hour < 24 else None


def last_instant(timing: Timing, now: datetime) -> datetime:
    """For a timing that has no time left."""
    day = max(timing.days, default=timing.end or timing.start or now.date())
    return instant(day, max(timing.times, default=USUAL_TIME), timing.zone)


def day_name(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {day:%b %Y}"


def local_time(at: datetime, zone: str) -> str:
    local = at.astimezone(ZoneInfo(zone))
    return f"{day_name(local)}, {local:%H:%M} ({zone})"


def after_approval(minutes: int) -> str:
    if not minutes:
        return "as soon as it is approved"
    wait = counted(minutes, "minute") if minutes % 60 else counted(minutes // 60, "hour")
    return f"{wait} after approval"


def describe(timing: Timing) -> str:
    """The timing in words, without its zone. Empty when all of it is open."""
    if timing.minutes_after_approval is not None:
        return after_approval(timing.minutes_after_approval)
    parts = [_pattern(timing)]
    if timing.times:
        parts.append("at " + listed(f"{at:%H:%M}" for at in timing.times))
    if timing.days:
        parts.append(f"on {listed(map(day_name, timing.days))}")
    if timing.start:
        parts.append(f"{'on' if timing.start == timing.end else 'from'} {day_name(timing.start)}")
    if timing.end and timing.end != timing.start:
        parts.append(f"until {day_name(timing.end)}")
    if timing.span_days:
        parts.append(f"over {counted(timing.span_days, 'day')}")
    if ruled_out := [*(WEEKDAYS[day] for day in timing.not_weekdays), *_spans(timing.not_days)]:
        parts.append(f"not on {listed(ruled_out, 'or')}")
    return " ".join(filter(None, parts))


def _spans(days: tuple[date, ...]) -> Iterator[str]:
    for _, group in groupby(enumerate(days), key=lambda pair: pair[1].toordinal() - pair[0]):
        names = [day_name(day) for _, day in group]
        yield from [f"{names[0]} to {names[-1]}"] if names[2:] else names


def _pattern(timing: Timing) -> str:
    unit = timing.every or "week"
    every = f"every {unit}" if timing.interval == 1 else f"every {timing.interval} {unit}s"
    days = listed(WEEKDAYS[day] for day in timing.weekdays)
    if timing.nth:
        return f"the {listed(_ORDINALS[nth] for nth in timing.nth)} {days} of {every}"
    if timing.month_days:
        numbers = (f"day {day}" if day > 0 else "the last day" for day in timing.month_days)
        return f"{listed(numbers)} of {every}"
    if days:
        return days if every in ("every week", "every day") else f"{days} {every}"
    return every if timing.every else ""
