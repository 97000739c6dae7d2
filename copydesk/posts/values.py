"""The values that a post is made of. Each holds fields that are set and cleared together."""

from collections.abc import Iterable
from datetime import datetime
from typing import Self

from copydesk.access.members import Member
from copydesk.checks import Problem
from copydesk.checks.findings import digest
from copydesk.results.measurements import Measurement, Occasion
from copydesk.store import Value


class Checks(Value):
    """What the checks found in a post's present words."""

    problems: tuple[Problem, ...] = ()
    limit: int
    cites: tuple[str, ...] = ()
    # The kit's facts that back its claims. None if its check did not record them.
    rests_on: tuple[str, ...] | None = None


class Approval(Value):
    by: str
    # Something changed while the post was being published, so this ends when the publication does.
    is_outdated: bool = False
    why: str = "the brand kit changed"


class OnHold(Value):
    """While a post has one, it does not go out, approved or not."""

    # Empty when several people have held it.
    by: str
    until: datetime | None = None

    def outlasts(self, until: datetime | None) -> bool:
        return until is not None and (self.until is None or self.until > until)


class Assignment(Value):
    """Who posts it, if that is not the person who asked for it."""

    to: str
    # Anyone may assign, but only the asker or an approver hands on the right to move or skip.
    decides: bool = False


class Route(Value):
    """How a post will go out, which is approved with its words. `Route()` is a reminder."""

    # The service that will publish it, and the id of the connection to it.
    via: str = ""
    connection: str = ""
    # What the network's service would do to these words, when that is why it is a reminder.
    why_a_reminder: str = ""


class Delivery(Value):
    """The state of a post's warnings, reminder or publication."""

    # When to warn that it is not ready, and when to chase a reminder or a doubt.
    warn_at: datetime | None = None
    chase_at: datetime | None = None
    # The id of its open reminder, or of its publication.
    reminder: str | None = None
    publication: str | None = None
    # Who clicked Skip while a step was under way. Nothing more is sent, and nobody is reminded.
    skipped_by: Member | None = None
    # Why publishing gave way to a reminder, or why a person must say whether it is live.
    trouble: str = ""
    # The question that lists it, once it has been held back.
    backlog: str | None = None


class Live(Value):
    """What is on the network, and how it did."""

    # How many of its messages a service has published: a thread's parts, then a first comment.
    parts: int = 0
    link: str = ""
    # A person's note on how it did, in their own words.
    results: str = ""
    # Oldest first, and at most one for each occasion.
    measurements: tuple[Measurement, ...] = ()
    # Why the last try to fetch figures brought none.
    trouble: str = ""

    @property
    def latest(self) -> Measurement | None:
        return self.measurements[-1] if self.measurements else None

    def measured(self, occasion: Occasion) -> Measurement | None:
        return next((each for each in self.measurements if each.occasion == occasion), None)

    @property
    def shown(self) -> list[Measurement]:
        """A service's latest, and what a person typed."""
        return list({each.occasion == "hand": each for each in self.measurements}.values())

    @property
    def in_words(self) -> str:
        figures = [f"{each.figures.in_words} (from {each.source})" for each in self.shown]
        return "; ".join(filter(None, [*figures, self.results]))

    def without(self, occasion: Occasion) -> Self:
        return self.but(measurements=[m for m in self.measurements if m.occasion != occasion])

    def with_measurement(self, new: Measurement) -> Self:
        every = [*self.without(new.occasion).measurements, new]
        return self.but(measurements=sorted(every, key=lambda each: each.at))


class KitMarks(Value):
    """What changes to the brand kit have meant for a post."""

    # Facts that it rested on and that have changed: (old, new).
    corrections: tuple[tuple[str, str], ...] = ()
    # Old facts that an approver has said it is not about: (a digest of its words, old).
    spared: tuple[tuple[str, str], ...] = ()
    # The last change that altered it, so that none is applied twice.
    last_change: int = 0
    # Whether `kit.mentions` has it. Until then, every change must look at it.
    is_listed: bool = False

    def unless_spared(self, pairs: Iterable[tuple[str, str]], words: str) -> list[tuple[str, str]]:
        return [(old, new) for old, new in pairs if (digest(words), old) not in self.spared]


class Learning(Value):
    """What people's changes to a post can teach."""

    # Words that a person fixed: (old, new).
    fixes: tuple[tuple[str, str], ...] = ()
    # What the card offers to remember. Empty: it offers, with nothing to suggest.
    lesson: str | None = None
