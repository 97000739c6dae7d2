"""When to post, as a model describes it, and the timing that code makes of that."""

from datetime import date, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, Field, WithJsonSchema

from copydesk.calendar.days import Day, Weekday, weekday_number
from copydesk.calendar.slots import Every, Timing, day_name, instant, local_time
from copydesk.errors import Question
from copydesk.store import Value
from copydesk.text.wording import listed, shortened

Clock = Annotated[
    time,
    AfterValidator(lambda at: time(at.hour, at.minute)),
    WithJsonSchema({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$"}),
]
Zone = Annotated[
    str, Field(description="An IANA name such as Asia/Kolkata, only if a zone or place is named.")
]

# Which weekdays suit so many posts a week.
_SPREAD = {1: (1,), 2: (1, 3), 3: (0, 2, 4), 4: (0, 1, 2, 3), 5: (0, 1, 2, 3, 4)}


class When(Value):
    """When posts go out. Not when the event, offer or opening that they tell of takes place."""

    words: str = Field("", description="The author's words about when to post, copied.")
    on: tuple[Day, ...] = Field((), description="Particular days. Empty for a repeating pattern.")
    weekdays: tuple[Weekday, ...] = Field((), description="Days that repeat: “Tue and Thu”.")
    every: Every | None = Field(None, description="Daily is day. Every other week is week.")
    interval: int | None = Field(None, ge=1, le=366, description="Every other is 2.")
    nth: tuple[Annotated[int, Field(ge=-1, le=5)], ...] = Field(
        (), description="With weekdays, which of them in each month. -1 is the last."
    )
    month_days: tuple[Annotated[int, Field(ge=-1, le=31)], ...] = Field(
        (), description="Days of each month. -1 is its last."
    )
    days_a_week: int | None = Field(None, ge=1, le=7, description="Twice a week is 2.")
    start: Day | None = Field(None, description="“Next week” starts on its Monday.")
    end: Day | None = Field(None, description="The last day allowed.")
    for_days: int | None = Field(None, ge=1, le=2000, description="For six weeks is 42.")
    not_weekdays: tuple[Weekday, ...] = ()
    not_on: tuple[Day, ...] = ()
    times: tuple[Clock, ...] = Field(
        (), description="24-hour. Mornings is 09:00, lunch 12:00, afternoons 15:00, evenings 18:00."
    )
    zone: Zone = ""
    in_minutes: int | None = Field(
        None, ge=0, le=1440, description="For “in two hours”. Right away is 0. Under a day only."
    )

    def timing(self, base: Timing, now: datetime, launch: date | None) -> Timing:
        """What it leaves unsaid stays as in `base`."""
        said = self.model_dump(exclude_defaults=True, exclude={"words"}).keys()
        # A zone or an interval only qualifies days and times that are already there.
        if not said or not (said - {"zone", "interval", "nth"} or base.names_days or base.times):
            if self.words:
                words = shortened(self.words, 100)
                raise Question(f"Which day and time do you mean by “{words}”?")
            return base.but(zone=known_zone(self.zone) or base.zone)
        timing = base.but(zone=known_zone(self.zone) or base.zone)
        today = now.astimezone(ZoneInfo(timing.zone)).date()
        is_today = all(day.parts == {"days"} and not day.days for day in self.on)
        if self.in_minutes is not None and is_today and not said - {"in_minutes", "zone", "on"}:
            return Timing(zone=timing.zone, minutes_after_approval=self.in_minutes)
        if self.times:
            timing = timing.but(times=sorted(set(self.times)), times_were_chosen=False)
        timing = self._with_bounds(self._with_days(timing, now, today, launch), today, launch)
        return self._with_exceptions(timing, today, launch).but(minutes_after_approval=None)

    @property
    def replaces_days(self) -> bool:
        return bool(self.on or self.weekdays or self.every or self.month_days or self.days_a_week)

    def _with_days(self, timing: Timing, now: datetime, today: date, launch: date | None) -> Timing:
        if not self.replaces_days:
            return timing.but(interval=self.interval or timing.interval)
        fresh = timing.but(weekdays=(), every=None, interval=1, nth=(), month_days=(), days=())
        fresh = fresh.but(side_by_side=False, of_use_until=None)
        weekdays = sorted({*map(weekday_number, self.weekdays)})
        if self.on:
            days = sorted({self._day_to_post(day, timing, now, today, launch) for day in self.on})
            if not self.every:
                if stray := [day for day in days if weekdays and day.weekday() not in weekdays]:
                    raise Question(
                        f"{day_name(stray[0])} is not a {listed(self.weekdays, 'or')}. "
                        "Which days do you mean?"
                    )
                unbounded = fresh.but(start=None, end=None, span_days=None)
                return unbounded.but(days=days, not_weekdays=(), not_days=())
            # "On Tuesday, and every week" starts on that day.
            fresh = fresh.but(start=days[0])
            if self.every == "week" and not weekdays:
                weekdays = sorted({day.weekday() for day in days})
        if self.days_a_week and not weekdays:
            ruled_out = {*timing.not_weekdays, *map(weekday_number, self.not_weekdays)}
            liked = dict.fromkeys([*_SPREAD.get(self.days_a_week, ()), *range(7)])
            weekdays = sorted([day for day in liked if day not in ruled_out][: self.days_a_week])
        if self.every == "week" and not weekdays:
            weekdays = list(timing.weekdays)
        nth, month_days = [n for n in self.nth if n and weekdays], [n for n in self.month_days if n]
        if nth and month_days:
            raise Question("Do you mean those weekdays of each month, or those dates?")
        if self.every == "month" and weekdays and not (nth or month_days):
            nth = [1]
        return fresh.but(
            weekdays=weekdays,
            every="month" if nth or month_days else self.every,
            interval=self.interval or 1,
            nth=nth,
            month_days=month_days,
            not_weekdays=sorted(set(timing.not_weekdays) - set(weekdays)),
        )

    def _day_to_post(
        self, day: Day, timing: Timing, now: datetime, today: date, launch: date | None
    ) -> date:
        since = max(self.start.on(today, launch), today) if self.start else today
        found = day.on(since if day.comes_round else today, launch)
        asked = () if timing.times_were_chosen else timing.times
        last = instant(found, asked[-1], timing.zone) if asked else None
        if found == today and day.is_only_a_weekday and not (last and last > now):
            return found + timedelta(weeks=1)
        if found < today or (last and last <= now):
            gone = local_time(last, timing.zone) if last else day_name(found)
            raise Question(f"{gone} has passed. When should it go out?")
        return found

    def _with_bounds(self, timing: Timing, today: date, launch: date | None) -> Timing:
        if self.on and not self.every:
            return timing
        if self.start:
            timing = timing.but(start=self.start.on(today, launch), days=())
            if timing.end and timing.start and timing.end < timing.start:
                timing = timing.but(end=None)
        if self.end:
            # "From Thursday until Monday" ends on the Monday after it starts.
            since = max(timing.start or today, today) if self.end.comes_round else today
            end = self.end.on(since, launch, is_an_end=True)
            return timing.but(end=end, span_days=None, days=())
        return timing.but(span_days=self.for_days, end=None, days=()) if self.for_days else timing

    def _with_exceptions(self, timing: Timing, today: date, launch: date | None) -> Timing:
        not_days = set(timing.not_days)
        for day in self.not_on:
            since = max(timing.start or today, today) if day.comes_round else today
            # "Not in August" is all of its days.
            first, last = day.on(since, launch), day.on(since, launch, is_an_end=True)
            not_days.update(first + timedelta(days=n) for n in range((last - first).days + 1))
        not_weekdays = {*timing.not_weekdays, *map(weekday_number, self.not_weekdays)}
        return timing.but(not_weekdays=sorted(not_weekdays), not_days=sorted(not_days))


def known_zone(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Question(f"Which time zone is “{shortened(name, 60)}”? Name a city in it.") from None
