from datetime import datetime
from typing import Literal

from copydesk.checks import Copy, Problem
from copydesk.slots import after_approval, local_time
from copydesk.store import Record, Value

State = Literal["draft", "scheduled", "due", "posted", "skipped"]
Action = Literal[
    "edited", "rewritten", "restored", "illustrated",
    "overrode", "approved", "moved", "snoozed", "posted", "skipped",
]  # fmt: skip


class Change(Value):
    """A line of the audit trail. One that replaced words keeps them."""

    action: Action
    by: str
    at: datetime
    text_before: str = ""
    title_before: str = ""
    note: str = ""


class Picture(Value):
    file: str
    alt: str


class Draft(Value):
    """What a creator hands in."""

    text: str
    title: str = ""
    is_thread: bool = False
    gloss: str = ""
    # The picture to make, and its alt text.
    shot: str = ""
    alt: str = ""
    pictures: tuple[Picture, ...] = ()
    advice: tuple[str, ...] = ()
    # Sensitive content, or the objection of a team's own reviewer: a person should look first.
    concerns: tuple[str, ...] = ()

    @property
    def words(self) -> Copy:
        return Copy(self.text, self.title, self.is_thread, bool(self.pictures or self.shot))


class Post(Record, Draft):
    table = "post"
    thread: str
    number: int
    owner: str
    network: str
    zone: str
    # A post has a time, or else a wait that becomes a time when it is approved.
    at: datetime | None = None
    minutes_after_approval: int | None = None
    card: str
    plan: str | None = None
    # What was asked of this post, beyond its plan's brief.
    brief: str = ""
    angle: str = ""
    word_for_word: bool = False
    state: State = "draft"
    # Buttons carry the version that they showed. New words, media or time make a new one.
    version: int = 1
    text_version: int = 1
    approved_by: str | None = None
    # The turn whose rewrite is awaited. Anything that a person decides meanwhile cancels it.
    rewriting: str | None = None
    reminder: str | None = None
    history: tuple[Change, ...] = ()
    results: str = ""

    # The outcome of the checks. Saving a post that is not checked runs them.
    is_checked: bool = False
    problems: tuple[Problem, ...] = ()
    limit: int = 0
    cites: tuple[str, ...] = ()
    overridden: tuple[str, ...] = ()
    # Facts that it rested on and that have changed, and words that a person fixed: (old, new).
    corrections: tuple[tuple[str, str], ...] = ()
    fixes: tuple[tuple[str, str], ...] = ()
    # What the card offers to remember. Empty: it offers, with nothing to suggest.
    lesson: str | None = None

    def indexes(self) -> dict[str, float]:
        at = self.at.timestamp() if self.at else 0
        states = [self.state] if self.is_closed else [self.state, "open"]
        return {f"thread:{self.thread}": self.number, **dict.fromkeys(["all", *states], at)}

    @property
    def open_problems(self) -> list[Problem]:
        return [p for p in self.problems if not (p.can_be_overridden and p.text in self.overridden)]

    @property
    def when(self) -> str:
        if self.at is None:
            return after_approval(self.minutes_after_approval or 0)
        return local_time(self.at, self.zone)

    @property
    def is_closed(self) -> bool:
        return self.state in ("posted", "skipped")

    def has_passed(self, now: datetime) -> bool:
        return self.at is not None and self.at < now

    def is_ready(self, now: datetime) -> bool:
        """Whether `Approve all` may take it."""
        waiting = self.state == "draft" and not self.rewriting
        return waiting and not self.has_passed(now) and not (self.open_problems or self.concerns)
