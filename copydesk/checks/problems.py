"""What goes into a check, and what comes out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, Self

from copydesk.checks.claims import Source
from copydesk.networks import Network

Span = tuple[int, int]

PART_BREAK = "\n\n---\n\n"

# How the id of a source says what it is. Any other is a page's address.
FACT, FILE, BRIEF, AUTHOR = "kit:", "file:", "brief", "author"

Kind = Literal[
    "empty", "length", "title", "hashtags", "links", "media", "alt", "picture", "account",
    "claim", "placeholder", "banned", "markdown", "emoji",
]  # fmt: skip


@dataclass(frozen=True)
class Problem:
    kind: Kind
    message: str
    # The words at fault, and where they start in `Copy.with_alts`. A limit has none.
    text: str = ""
    start: int = 0
    # Its kind is usually certain, but this one is a guess.
    is_doubtful: bool = False
    # A rule's guess that words make a claim, which the verifier may know better.
    may_be_lifted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def can_be_overridden(self) -> bool:
        """Where code may have misread the words, an approver can know better."""
        return self.is_doubtful or self.kind in ("claim", "markdown", "emoji")

    def overlaps(self, other: Self) -> bool:
        return self.start < other.end and other.start < self.end

    def __str__(self) -> str:
        return f"“{self.text}”: {self.message}" if self.text else self.message


class Copy(NamedTuple):
    text: str
    title: str = ""
    # In a thread, a line of three dashes ends each part.
    is_thread: bool = False
    # Whether it has a picture or a described one to come.
    has_media: bool = True
    # Each picture's alt text.
    alts: tuple[str, ...] = ()

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}" if self.title else self.text

    @property
    def with_alts(self) -> str:
        """All the words that will be published."""
        return "\n".join([self.whole, *self.alts])

    @property
    def parts(self) -> list[str]:
        if not self.is_thread:
            return [self.text]
        return [part.strip() for part in re.split(r"(?m)^ *-{3,} *$", self.text) if part.strip()]


@dataclass(frozen=True)
class Rules:
    network: Network
    # With none at all, as opposed to an empty list, claims are not checked.
    sources: Sequence[Source] | None = None
    banned: Sequence[str] = ()
    # Facts that have changed, as (old, new).
    corrections: Sequence[tuple[str, str]] = ()
    # Given a text, a claim in it and the (old, new) that it matches: is it about something else?
    is_still_true: Callable[[str, Span, str, str], bool] | None = None
    today: date | None = None
    # Words given word for word are their own brief, so only the verifier can fault their claims.
    is_as_given: bool = False
