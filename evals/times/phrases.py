"""A phrase, the message that carries it, and whether the times that came of it are right."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, NaiveDatetime, field_validator, model_validator

from evals.reading.cases import Case, Expect, NewPosts, Words

_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)


class Phrase(BaseModel):
    kind: Literal["single", "recurrence"]
    phrase: Words
    now: NaiveDatetime
    zone: ZoneInfo
    # A single allows any of these, and a recurrence begins with them. A day allows any time.
    expected: tuple[NaiveDatetime | date, ...] = Field(min_length=1)

    @field_validator("expected", mode="before")
    @classmethod
    def _keeps_days_apart_from_midnights(cls, values: object) -> object:
        if not (isinstance(values, list) and all(isinstance(text, str) for text in values)):
            raise ValueError("should be a list of days or times, such as 2027-01-26 09:00")
        return [(datetime if ":" in text else date).fromisoformat(text) for text in values]

    @model_validator(mode="after")
    def _has_a_spacing(self) -> Self:
        if self.kind == "recurrence" and len(self.expected) < 2:
            raise ValueError("a recurrence needs two or more expected dates")
        return self

    @property
    def count(self) -> int:
        return 1 if self.kind == "single" else len(self.expected)

    def as_case(self) -> Case:
        posts = "one post" if self.count == 1 else f"{self.count} posts"
        return Case(
            state="new",
            text=f"write {posts} on X about our smart bottle, to go out {self.phrase}",
            expect=Expect(plan=NewPosts(count=self.count)),
            now=self.now,
            zone=self.zone,
        )

    def allows(self, times: Sequence[datetime]) -> bool:
        """`times` are in order, and in the phrase's zone."""
        if len(times) != self.count:
            return False
        if self.kind == "single":
            return any(_like(want, times[0]) == _like(want, want) for want in self.expected)
        first = self.expected[0]
        got, wanted = [_like(first, at) for at in times], [_like(first, at) for at in self.expected]
        return got == wanted or _begins_elsewhere(got, wanted, _like(first, self.now))


def _like(model: date, at: date) -> datetime:
    """To the minute if `model` has a time of day, and otherwise to the day."""
    to_the_minute = isinstance(model, datetime)
    return datetime.fromisoformat(f"{at:%Y-%m-%d %H:%M}" if to_the_minute else f"{at:%Y-%m-%d}")


def _begins_elsewhere(got: list[datetime], wanted: list[datetime], now: datetime) -> bool:
    """A phrase may leave open whether today counts, and which week "every other" begins in."""
    gaps, wanted_gaps = ([b - a for a, b in pairwise(times)] for times in (got, wanted))
    if wanted[0].date() == now.date() and got[:-1] == wanted[1:] and gaps[-1] in wanted_gaps:
        return True
    gap, shift = wanted_gaps[0], got[0] - wanted[0]
    if gaps != wanted_gaps or set(gaps) != {gap}:
        return False
    # Whole weeks keep their weekday, and whole days their time.
    if any(shift % unit for unit in (_WEEK, _DAY) if not gap % unit):
        return False
    return all(now <= start <= now + max(gap, _DAY) for start in (got[0], wanted[0]))
