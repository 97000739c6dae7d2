"""Words with no numeral, marked only where a fact says otherwise: "weekly", "included"."""

import re
from collections.abc import Iterator, Sequence

from copydesk.checks.claims.amounts import with_period
from copydesk.checks.claims.facts import Facts
from copydesk.checks.claims.figures import topics
from copydesk.checks.claims.frequencies import frequencies
from copydesk.checks.claims.records import Claim, Figure
from copydesk.checks.claims.units import CURRENCIES

_MOST_COMPARED = 200
_CONDITIONAL = frozenset({"#delivery", "#refund", "#trial"})  # often both priced and free
_THROWN_IN = re.compile(
    r"\b((?:[a-z-]{2,20} )?[a-z-]{2,20})(?: is| are| comes?)? (?:included|thrown in)\b"
    r"|\b((?:[a-z-]{2,20} )?[a-z-]{2,20}) (?:is|are|comes?) (?:free|on us)\b"
    r"|(?<![\w-])(?:free|complimentary) ([a-z-]{2,20}(?: [a-z-]{2,20})?)"
    r"|(?:免费|赠送?)([^\W\d]{2,4})|([^\W\d]{2,4})免费"
)


def contradictions(text: str, found: list[Figure], sources: Sequence[Facts]) -> Iterator[Claim]:
    yield from _how_often(text, found, sources)
    yield from _thrown_in(text, found, sources)


def _how_often(text: str, found: list[Figure], sources: Sequence[Facts]) -> Iterator[Claim]:
    stated = [often for facts in sources for often in facts.frequencies][:_MOST_COMPARED]
    subject = frozenset(word for facts in sources for word in facts.subject)
    rates = (f for f in found if (f.per and f.value != 1) or "interval" in f.qualifiers)
    checked = {index for figure in rates for index in range(*with_period(text, figure))}
    for said in frequencies(text):
        about = said.about - subject
        # "Once a week" can only be meant as the "twice a week" of the facts.
        counted = {f for f, _ in stated if said.times and f.times and f.period == said.period}
        alike = {f: w for f, w in stated if about & f.about or said.what & f.what or f in counted}
        if checked.intersection(range(said.start, said.end)) or any(map(said.agrees, alike)):
            continue
        for fact, wording in alike.items():
            if len(about & fact.about) > 1 or said.what & fact.what or fact in counted:
                yield Claim("number", said.start, said.end, f"The facts say “{wording}”.")
                break


def _thrown_in(text: str, found: list[Figure], sources: Sequence[Facts]) -> Iterator[Claim]:
    """Something that the post gives away, though the facts put a price on it."""
    given = _CONDITIONAL.union(*(facts.given | facts.subject for facts in sources))
    quoted = {0, *(figure.value for figure in found)}
    prices = [s for facts in sources for s in facts.stated if s.figure.unit in CURRENCIES]
    unquoted = [s for s in prices[:_MOST_COMPARED] if s.figure.value not in quoted]
    for match in _THROWN_IN.finditer(text):
        thing = topics(match[match.lastindex or 0])
        for price, wording in unquoted if thing.isdisjoint(given) else ():
            if 2 * len(thing & price.about) > len(price.about):
                yield Claim("offer", *match.span(), f"The facts say “{wording}”.")
                break
