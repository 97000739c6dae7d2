"""A report as it was worked out, and each brand's choice about its weekly one."""

from datetime import date, datetime

from pydantic import Field

from copydesk.requests import Write
from copydesk.results.effects import Effect
from copydesk.results.performance import Group
from copydesk.store import Record, StoreReader, Value


class Ranked(Value):
    post: str
    day: date
    engagement: int
    # Its account's median. None if that has too few posts.
    usual: float | None


class Bar(Value):
    """A span of the chart."""

    first: date
    last: date
    posts: int
    measured: int
    # Of the measured posts together. None if there are none.
    engagement: int | None


class Gaps(Value):
    """In the next seven days."""

    # Weekdays and accounts that were used lately, and now have nothing.
    days: tuple[date, ...] = ()
    accounts: tuple[str, ...] = ()
    planned: int = 0
    unapproved: int = 0


class Suggestion(Value):
    reason: str
    label: str
    # What its button asks for, in words and as if the reader had read them.
    brief: str
    request: Write
    quoted: str = ""
    started_by: str = ""


class Content(Value):
    posted: int
    # The planned posts that did not go out, by what became of them.
    others: dict[str, int]
    measured: int
    best: tuple[Ranked, ...]
    worst: tuple[Ranked, ...]
    # In their place, if there are too few to rank. Oldest first.
    unranked: tuple[Ranked, ...] = ()
    bars: tuple[Bar, ...]
    groups: tuple[Group, ...]
    # These rest on more than the report's own days: on `sample` posts.
    effects: tuple[Effect, ...]
    sample: int
    gaps: Gaps | None
    suggestions: tuple[Suggestion, ...]

    @property
    def planned(self) -> int:
        return self.posted + sum(self.others.values())


class Report(Record):
    """Its view has the same id. It is worked out once, so its figures stay as they were sent."""

    table = "report"
    place: str
    brand: str
    first: date
    last: date
    zone: str
    is_weekly: bool = False
    # Empty for all.
    networks: tuple[str, ...] = ()
    content: Content | None = None

    def indexes(self) -> dict[str, float]:
        return {} if self.content else {"to make": self.last.toordinal()}


class WeeklyChoice(Record):
    """It has its brand's id."""

    table = "weekly_choice"
    off_by: str = ""
    # The top of each channel that has chosen it. With none: wherever the brand is busiest.
    places: tuple[str, ...] = ()
    # The Monday of the last report, whether it was sent or skipped.
    monday: date | None = None
    # By place, the last one sent.
    latest: dict[str, str] = Field(default_factory=dict)

    @property
    def goes_to(self) -> tuple[str, ...]:
        """As far as people know: the channels that chose it, or else the last that got it."""
        return () if self.off_by else self.places or tuple(self.latest)


class NextLook(Record):
    """When to see whether any brand's weekly report is due."""

    table = "next_report_look"
    id: str = "weekly"
    at: datetime

    def indexes(self) -> dict[str, float]:
        return {"due": self.at.timestamp()}


async def weekly_choice(reader: StoreReader, brand: str) -> WeeklyChoice:
    return await reader.find(WeeklyChoice, brand) or WeeklyChoice(id=brand)
