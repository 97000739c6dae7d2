"""What goes into a check, and what comes out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, Self

from copydesk.checks.claims import Source
from copydesk.networks import Network
from copydesk.text.extras import Extras, parts_of

TextRange = tuple[int, int]

# How the id of a source says what it is. Any other is a page's address.
FACT, FILE, BRIEF, AUTHOR = "kit:", "file:", "brief", "author"

Kind = Literal[
    "empty", "length", "title", "hashtags", "links", "media", "alt", "picture", "pictures",
    "account", "claim", "placeholder", "banned", "markdown", "emoji",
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
    # Digits with no unit that the rules know. They may be a price in pesos, or a date.
    is_a_bare_number: bool = False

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
    extras: Extras = Extras()

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}" if self.title else self.text

    @property
    def with_extras(self) -> str:
        return "\n".join([self.whole, *(piece.published for piece in self.extras.pieces)])

    @property
    def laid_out(self) -> str:
        """For someone to read: each piece under its heading, with its directions."""
        pieces = (f"=== {piece.heading} ===\n{piece.text}" for piece in self.extras.pieces)
        return "\n\n".join([self.whole, *pieces])

    @property
    def with_alts(self) -> str:
        """All the words that will be published."""
        return "\n".join([self.with_extras, *self.alts])

    @property
    def parts(self) -> list[str]:
        return parts_of(self.text) if self.is_thread else [self.text]

    @property
    def messages(self) -> list[str]:
        """What is sent to the network, in order. A first comment follows the last part."""
        return [*self.parts, *filter(None, [self.extras.comment])]

    def name_of(self, number: int) -> str:
        """Of one of its messages, from 1."""
        if number > len(self.parts):
            return "the first comment"
        return f"part {number}" if self.is_thread else "the text"


@dataclass(frozen=True)
class Rules:
    network: Network
    # With none at all, as opposed to an empty list, claims are not checked.
    sources: Sequence[Source] | None = None
    banned: Sequence[str] = ()
    # Facts that have changed, as (old, new).
    corrections: Sequence[tuple[str, str]] = ()
    # Given a text, a claim in it and the (old, new) that it matches: may it be of another thing?
    may_be_true: Callable[[str, TextRange, str, str], bool] | None = None
    today: date | None = None
    # The launch day on the post's plan. The rules can take it for a posting time in the brief.
    launch: date | None = None
    # Words given word for word are their own brief, so only the verifier can fault their claims.
    is_as_given: bool = False
