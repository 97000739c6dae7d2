"""The form for words about time. They are copied out first, and read with nothing around them."""

from datetime import date, datetime, time, timedelta
from typing import Any

from copydesk.calendar.when import Clock
from graph.model.contracts import Contract
from graph.reader.small.notation import DayOrShift, DayWords, Period, Repeat, day_of, length_of

Fields = dict[str, Any]


class TimeWords(Contract):
    # What was read. No example shows it, so the model is not asked for it.
    words: str = ""
    days: tuple[DayOrShift, ...] = ()
    times: tuple[Clock, ...] = ()
    repeat: Repeat | None = None
    starting: DayWords | None = None
    until: DayWords | None = None
    during: Period | None = None
    but_not: tuple[DayWords, ...] = ()
    launch: DayWords | None = None
    zone: str = ""

    @property
    def shift(self) -> dict[str, int]:
        return next((length_of(words) for words in self.days if _is_a_shift(words)), {})

    @property
    def named_days(self) -> list[str]:
        return [words for words in self.days if not _is_a_shift(words)]

    def shifted(self, times: tuple[time, ...]) -> list[time]:
        later = timedelta(minutes=self.shift.get("minutes", 0))
        return [(datetime.combine(date(2000, 1, 2), at) + later).time() for at in times]

    def when(self) -> Fields | None:
        when = self._days() | self._repeat() | (bounds(self.during) if self.during else {})
        if when.get("every") == "month" and "on" in when:
            when["month_days"] = [day.day for day in when.pop("on") if day.day]
        if self.starting:
            when["start"] = day_of(self.starting)
        if self.until:
            when["end"] = day_of(self.until, is_an_end=True)
        left_out = [day_of(words) for words in self.but_not]
        when |= {
            "times": self.times,
            "zone": self.zone,
            "not_weekdays": [day.weekday for day in left_out if day.is_only_a_weekday],
            "not_on": [day for day in left_out if not day.is_only_a_weekday],
        }
        when = {name: value for name, value in when.items() if value}
        # Words that gave nothing stay, so that they bring a question.
        is_about_posts = when or (self.words and not (self.launch or self.shift))
        return when | {"words": self.words} if is_about_posts else None

    def _days(self) -> Fields:
        named = self.named_days
        if named and (minutes := length_of(named[0]).get("minutes")):
            return {"in_minutes": minutes}
        days = [day_of(words) for words in named]
        if all(day.weekday and day.parts <= {"weekday", "nth"} for day in days):
            return {"weekdays": [d.weekday for d in days], "nth": [d.nth for d in days if d.nth]}
        return {"on": days}

    def _repeat(self) -> Fields:
        match (self.repeat or "").split():
            case ["daily"]:
                return {"every": "day"}
            case ["monthly"]:
                return {"every": "month"}
            case ["every", interval, unit]:
                return {"every": unit.removesuffix("s"), "interval": int(interval)}
            case [times, "a", "week"]:
                return {"days_a_week": int(times)}
        return {}


def _is_a_shift(words: str) -> bool:
    return words.endswith(("later", "earlier"))


def bounds(period: str) -> Fields:
    if length := length_of(period):
        return {"for_days": length.get("days") or length.get("months", 0) * 30 or None}
    first, _, last = period.partition(" to ")
    return {"start": day_of(first), "end": day_of(last or first, is_an_end=True)}
