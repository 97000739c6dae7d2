"""What the claim checker takes, gives and passes around."""

from typing import Literal, NamedTuple

Kind = Literal[
    "number", "price", "offer", "date", "weekday", "link", "quotation", "superlative", "experience"
]
Span = tuple[int, int]
# Among the nouns of every Chinese count, since a measure word alone makes a count.
MEASURE_WORD = "@"


class Source(NamedTuple):
    """A brief, one brand-kit fact, or a passage of a fetched page."""

    id: str
    text: str


class Claim(NamedTuple):
    kind: Kind
    start: int
    end: int
    message: str


class Trace(NamedTuple):
    unsupported: list[Claim]
    relied_on: frozenset[str]


class Backed(NamedTuple):
    """A stretch of the post, and the sources that bear it out."""

    start: int
    end: int
    source_ids: frozenset[str]


Finding = Claim | Backed


class Figure(NamedTuple):
    """An amount, a date or a time of day, with what it is said of."""

    start: int
    end: int
    value: float  # in the base unit; a date is month * 100 + day, a time is minutes past midnight
    unit: str  # a base unit, a currency, "count", a calendar unit, or "" when none is given
    scale: float = 1  # base units in the unit as written
    hedge: str = ""  # "over", "under", "nearly", "about", "ratio", "many" or "late"
    per: str = ""
    spelled: bool = False
    nouns: frozenset[str] = frozenset()  # what a count counts
    about: frozenset[str] = frozenset()  # the words that belong to this figure and no other
    lead: frozenset[str] = frozenset()  # the words before it, back to the last like figure
    nearby: frozenset[str] = frozenset()  # the words of its whole sentence
    line: int = 0  # shared by a source's figures up to a full stop, which are often variants
    qualifiers: frozenset[str] = frozenset()  # "most" in "up to 9", "per head" in "$9 a head"
    beside: frozenset[tuple[str, float]] = frozenset()  # its neighbours' units and values
    role: str = ""  # "gap" in "$8 more", "each" in "$4 apiece", "total" in "$54 together"
    year: int | None = None
    weekday: int | None = None
    either_half: bool = False  # a time with no am or pm
    either_way: bool = False  # a date such as 3/4, whose day may come first or last

    @property
    def scope(self) -> frozenset[str]:
        return self.about | self.lead
