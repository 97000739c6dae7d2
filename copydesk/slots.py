"""Turns a wish about timing into instants. No model does date arithmetic."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, islice
from zoneinfo import ZoneInfo

from pydantic import Field

from copydesk.store import Value
from copydesk.wording import counted, listed

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
USUAL_TIME = time(9)
WAKING_HOURS = range(7, 22)


class Timing(Value):
    """When to post, on the wall clock of `zone`. An empty field was left open."""

    zone: str
    minutes_after_approval: int | None = None
    start: date | None = None
    end: date | None = None
    span_days: int | None = None
    weekdays: tuple[int, ...] = ()
    # Between `start` and `end`, only these.
    days: tuple[date, ...] = ()
    not_weekdays: tuple[int, ...] = ()
    times: tuple[time, ...] = ()
    # "Tue at 9 and Thu at 5": which of the times belong to a weekday.
    own_times: dict[int, tuple[time, ...]] = Field(default_factory=dict)
    # A launch: every network's first post goes out on the first day.
    launch: bool = False

    @property
    def names_days(self) -> bool:
        return bool(self.start or self.end or self.span_days or self.weekdays)

    @property
    def is_open(self) -> bool:
        return not (self.names_days or self.times or self.minutes_after_approval is not None)

    def allows(self, day: date) -> bool:
        usual = self.weekdays or range(7)
        # Ruling out every day that is left rules out nothing.
        weekdays = set(usual) - set(self.not_weekdays) or usual
        return day.weekday() in weekdays and (not self.days or day in self.days)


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


def slots(timing: Timing, now: datetime) -> Iterator[datetime]:
    """Every future instant that the timing allows, in order. Endless unless it has an end."""
    today = now.astimezone(ZoneInfo(timing.zone)).date()
    first = max(timing.start or today, today)
    times = sorted(timing.times or [USUAL_TIME])
    if not timing.start and instant(first, times[-1], timing.zone) <= now:
        first += timedelta(days=1)
    last = first + timedelta(days=timing.span_days - 1) if timing.span_days else timing.end
    last = max(timing.days, default=last)
    for day in (first + timedelta(days=offset) for offset in count()):
        if last and day > last:
            return
        if timing.allows(day):
            own = timing.own_times.get(day.weekday(), times)
            instants = {instant(day, at, timing.zone) for at in own}
            yield from sorted(at for at in instants if at > now)


def expand(
    timing: Timing, networks: Sequence[str], now: datetime, *, stagger: bool = False
) -> list[datetime]:
    """One instant for each post, given the posts' networks in order.

    `stagger` says that nobody asked for these times of day, so they may shift to avoid a clash.
    """
    if timing.end or timing.span_days or timing.days:
        available = list(slots(timing, now)) or [_last_resort(timing, now, stagger)]
        chosen = [available[i * len(available) // len(networks)] for i in range(len(networks))]
    else:
        chosen = list(islice(slots(timing, now), len(networks)))
        if timing.launch and timing.start:
            day_one = timing.but(end=timing.start, weekdays=())
            (first,) = expand(day_one, networks[:1], now, stagger=stagger)
            chosen = [first, *(at for at in chosen if at > first)]
            chosen = (chosen[:1] * (len(set(networks)) - 1) + chosen)[: len(networks)]
    return _staggered(chosen, networks) if stagger else chosen


def _last_resort(timing: Timing, now: datetime, may_shift: bool) -> datetime:
    if may_shift and not timing.weekdays:
        return now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=2)
    if timing.start and timing.start == timing.end and timing.times:
        # The time that was asked for has passed. Its card says so; we do not pick another.
        return instant(timing.start, timing.times[0], timing.zone)
    return next(slots(timing.but(end=None, span_days=None, days=()), now))


def _staggered(instants: Sequence[datetime], networks: Sequence[str]) -> list[datetime]:
    taken: list[tuple[datetime, str]] = []
    for at, network in zip(instants, networks, strict=True):
        while (at, network) in taken:
            at += timedelta(hours=1)
        taken.append((at, network))
    return [at for at, _ in taken]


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
    parts = []
    if timing.own_times:
        own = sorted(timing.own_times.items())
        parts.append(listed(f"{WEEKDAYS[day]} at {times[0]:%H:%M}" for day, times in own))
    elif timing.weekdays:
        every_day = len(timing.weekdays) == len(WEEKDAYS)
        parts.append("daily" if every_day else listed(WEEKDAYS[day] for day in timing.weekdays))
    if ruled_out := [d for d in timing.not_weekdays if d in (timing.weekdays or range(7))]:
        parts.append("not on " + listed((WEEKDAYS[day] for day in ruled_out), "or"))
    if timing.times and not timing.own_times:
        parts.append("at " + listed(f"{at:%H:%M}" for at in timing.times))
    if timing.days:
        return " ".join([*parts, f"on {listed(day_name(day) for day in timing.days)}"])
    if timing.start:
        parts.append(f"{'on' if timing.start == timing.end else 'from'} {day_name(timing.start)}")
    if timing.end and timing.end != timing.start:
        parts.append(f"until {day_name(timing.end)}")
    if timing.span_days:
        parts.append(f"over {counted(timing.span_days, 'day')}")
    return " ".join(parts)
