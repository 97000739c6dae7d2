"""A day as a model describes it, and the date that code makes of that."""

from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, get_args

from dateutil.relativedelta import relativedelta
from pydantic import Field

from copydesk.calendar.slots import after_business_days, day_name
from copydesk.errors import Question
from copydesk.store import Value

Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
Month = Literal[
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
]  # fmt: skip
Direction = Literal["later", "earlier"]

# "25 March", said on the 26th, is a slip and not a plan for next year.
_JUST_GONE = timedelta(days=7)
_MONTHS_SEARCHED = 49


def weekday_number(name: Weekday) -> int:
    return get_args(Weekday).index(name)


class Day(Value):
    """One day. Give only the parts that were said, and do no arithmetic: code works out the date.

    Today: days 0. Tomorrow: days 1. In three weeks: weeks 3. Friday: weekday alone. Friday next
    week: weekday, and weeks 1. The 20th of next month: day 20, months 1. For a holiday, give its
    date or its rule. Three days before the launch: from_launch, and days -3.
    """

    weekday: Weekday | None = None
    day: int | None = Field(None, ge=-1, le=31, description="Of the month. -1 is its last.")
    month: Month | None = None
    year: int | None = Field(None, ge=1970, le=2200)
    nth: int | None = Field(
        None, ge=-1, le=5, description="Which such weekday of the month. -1 is the last."
    )
    months: int | None = Field(None, ge=-60, le=60, description="Months from now. 0 is this one.")
    weeks: int | None = Field(
        None,
        ge=-260,
        le=260,
        description="Weeks to add. With only a weekday: 0 is this Monday-to-Sunday week, 1 next.",
    )
    days: int | None = Field(None, ge=-2000, le=2000, description="Days to add.")
    business_days: int | None = Field(None, ge=-500, le=500, description="Working days to add.")
    from_launch: bool = Field(False, description="Count from the launch day, not from today.")

    @property
    def parts(self) -> set[str]:
        return set(self.model_dump(exclude_defaults=True))

    @property
    def is_only_a_weekday(self) -> bool:
        return self.parts == {"weekday"}

    @property
    def comes_round(self) -> bool:
        """Like "Friday" or "the 20th": which one it is depends on where the counting starts."""
        return not self.parts - {"weekday", "day", "month", "nth"}

    def on(self, today: date, launch: date | None = None, *, is_an_end: bool = False) -> date:
        """The first such day from today. A month alone is its first day, or as an end its last."""
        if not self.parts:
            raise Question("Which day do you mean?")
        if self.from_launch and not launch:
            raise Question("Which day is the launch?")
        base = launch if self.from_launch and launch else today
        weeks = timedelta(weeks=self.weeks or 0)
        if self.parts == {"year"} and self.year:
            found = date(self.year, 12, 31) if is_an_end else date(self.year, 1, 1)
        elif self.parts == {"weekday", "days"} and (self.days or 0) >= 0:
            # "Tomorrow, Saturday" names one day twice.
            self._checked(base + timedelta(self.days or 0))
            found = base
        elif self.day or self.month or self.nth:
            found = self._next_date(base, is_an_end) + weeks
        elif self.weekday:
            base += relativedelta(months=self.months or 0)
            ahead = weekday_number(self.weekday) - base.weekday()
            found = base + weeks + timedelta(days=ahead if self.weeks is not None else ahead % 7)
        else:
            found = base + relativedelta(months=self.months or 0) + weeks
        return after_business_days(found + timedelta(days=self.days or 0), self.business_days or 0)

    def last_on(self, today: date, launch: date | None = None) -> date:
        """Looking back, "Monday" and "February" are the latest ones. A month is its first day."""
        for back in range(367 if self.comes_round else 0):
            with suppress(Question):
                if (found := self.on(today - timedelta(days=back))) <= today:
                    return found if self.day or self.weekday else found.replace(day=1)
        return self.on(today, launch)

    def near(
        self, now_on: date, today: date, launch: date | None, direction: Direction | None
    ) -> date:
        """For a move: "Friday" and "the 20th" are those beside the day that is being moved."""
        if self.parts - {"weekday", "day"}:
            return self.on(today, launch)
        around = (max(now_on, today) + timedelta(days=offset) for offset in range(-31, 32))
        fitting = [day for day in around if day >= today and self._fits(day)]
        if direction:
            fitting = [d for d in fitting if d != now_on and (d > now_on) == (direction == "later")]
        if not fitting:
            return self.on(today, launch)
        return self._checked(min(fitting, key=lambda day: (abs(day - now_on), day < now_on)))

    def _fits(self, day: date) -> bool:
        if self.day:
            return day.day == (self.day if self.day > 0 else monthrange(day.year, day.month)[1])
        return self.weekday is not None and day.weekday() == weekday_number(self.weekday)

    def _next_date(self, base: date, is_an_end: bool) -> date:
        is_fixed = self.year is not None or (self.months is not None and not self.month)
        for first in self._months_from(base):
            days = [first.replace(day=n + 1) for n in range(monthrange(first.year, first.month)[1])]
            is_whole_month = not (self.day or self.weekday)
            fitting = days if is_whole_month else [day for day in days if self._fits(day)]
            nth = -1 if is_whole_month and is_an_end else (not self.day and self.nth) or 1
            if nth > len(fitting) or not fitting:
                continue
            found = fitting[nth - 1 if nth > 0 else nth]
            if is_whole_month and found < base <= days[-1]:
                return base
            if is_fixed or found >= (base - _JUST_GONE if self.month and self.day else base):
                return self._checked(found)
        raise Question("I can find no such date in the calendar. Which day do you mean?")

    def _months_from(self, base: date) -> Iterator[date]:
        first = date(self.year, 1, 1) if self.year else (base - _JUST_GONE).replace(day=1)
        if self.months is not None and not self.month:
            yield base.replace(day=1) + relativedelta(months=self.months)
            return
        for offset in range(12 if self.year else _MONTHS_SEARCHED):
            month = first + relativedelta(months=offset)
            if self.month in (None, get_args(Month)[month.month - 1]):
                yield month

    def _checked(self, day: date) -> date:
        if self.weekday and (ahead := (weekday_number(self.weekday) - day.weekday() + 3) % 7 - 3):
            other = day + timedelta(days=ahead)
            raise Question(
                f"{day.day} {day:%B %Y} is a {day:%A}, not a {self.weekday}. Which do you mean?",
                day_name(day),
                day_name(other),
            )
        return day
