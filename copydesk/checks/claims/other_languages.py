"""Withdraws the marks that come of reading another language as if it were English.

There the rules cannot tell what a figure is said of, that it is a sum, or which day a word names.
So a mark stays only on digits that the sources neither give nor lead to. The verifier has the rest.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import product
from math import ceil, log10

from copydesk.checks.claims.facts import facts_in
from copydesk.checks.claims.records import Claim, Figure, Source, Trace
from copydesk.checks.claims.text import fold, has_chinese, meaning
from copydesk.checks.claims.topics import FILLER
from copydesk.checks.claims.units import CALENDAR, CURRENCIES
from copydesk.text.languages import language_of
from copydesk.text.relevance import most_relevant

# A value, and the ids of the sources that it comes from.
Known = tuple[float, frozenset[str]]
_WORD = re.compile(r"(?<![\w#@./'-])[^\W\d_]{3,}(?!\w|[./]\w)")
# English has about half of its words in the rules' vocabulary, and other languages a stray one.
_LEAST_KNOWN = 0.22
_ENGLISH = re.compile(r"\b(?:the|and|is|it|of|to|with|for|our|your?)\b", re.I)
_EUROS_LAST = re.compile(r"\d\s?€(?!\s?\d)")
_NUMBER = re.compile(r"\d{1,3}(?:[.,' ]\d{3})+(?!\d)(?:[.,]\d\d?)?|\d+(?:[.,€]\d\d?(?!\d))?")
# A count may be a word that is not read, and a price may be for a day, a week, a month or a year.
_USUAL_COUNTS, _PERIODS = (2, 3, 4), (12, 30, 52, 365)
# With more than these, nearly any price could be worked out from some of them.
_MOST_PRICES, _WORKED_CHARACTERS = 12, 2000


def narrowed(traced: Trace, text: str, sources: Sequence[Source], today: date | None) -> Trace:
    figures = [c for c in traced.unsupported if c.kind in ("number", "price", "date")]
    if not figures or not (unread := _unread_sources(text, sources)):
        return traced
    stated = {s.id: [figure for figure, _ in facts_in(s.text, today).stated] for s in unread}
    given = [(n, frozenset([s.id])) for s in unread for n in _given(s.text, stated[s.id], today)]
    near = set(most_relevant([source.text for source in unread], text, _WORKED_CHARACTERS))
    operands = {s.id: stated[s.id] for s in unread if s.text in near or len(unread) == 1}
    worked = list(_workings(operands, text))
    standing, relied_on = list(traced.unsupported), traced.relied_on
    for claim in figures:
        said = _said(text, claim)
        known = given if claim.kind == "date" else [*given, *worked]
        ids = next((ids for value, ids in known if any(_is(n, value) for n in said)), None)
        if ids is not None or not said:
            standing.remove(claim)
            relied_on |= ids or frozenset()
    return Trace(standing, relied_on)


def _unread_sources(text: str, sources: Sequence[Source]) -> Sequence[Source]:
    """Those that the rules cannot compare with the text."""
    if _is_unread(text) or _is_unread("\n".join(source.text for source in sources)):
        return sources
    # A terse English fact has few known words too, so one alone must show its language.
    return [s for s in sources if _is_unread(s.text) and language_of(s.text) != "English"]


@lru_cache(maxsize=4096)
def _is_unread(text: str) -> bool:
    if language_of(text) not in ("English", "Chinese") or _EUROS_LAST.search(text):
        return True
    if has_chinese(text) or _ENGLISH.search(text):
        return False
    words = _WORD.findall(fold(text))
    known = sum(word in FILLER or meaning(word)[:1] in ("", "#") for word in words)
    return known < _LEAST_KNOWN * len(words) or not "".join(words).isascii()


def _said(text: str, claim: Claim) -> list[float]:
    """What a claim's digits can mean. Of a date, any part will do: its month may be a word."""
    if claim.kind == "date":
        numbers = [float(n) for n in re.findall(r"\d+", text[claim.start : claim.end])]
        return [n for n in numbers if 0 < n < 1000] or numbers
    # The rules may have cut one number in two, or the pattern here may have joined two.
    around = [m for m in _NUMBER.finditer(fold(text)) if m.start() <= claim.start < m.end()]
    return [*(_value(m[0]) for m in around), *_numbers(text[claim.start : claim.end])]


def _numbers(text: str) -> list[float]:
    return [_value(number) for number in _NUMBER.findall(fold(text))]


def _value(number: str) -> float:
    return float(re.sub(r"\D", ".", re.sub(r"\D(?=\d{3})", "", number)))


def _given(text: str, figures: Sequence[Figure], today: date | None) -> Iterator[float]:
    yield from _numbers(facts_in(text, today).text)
    for figure in figures:
        if figure.unit == "clock":
            yield from (*divmod(figure.value, 60), figure.value // 60 + figure.value % 60 / 100)
        elif figure.unit == "date":
            month, day = divmod(figure.value, 100)
            yield from (day, day + month / 100, day + month / 10)
        elif figure.unit not in CURRENCIES:
            yield (amount := figure.value / figure.scale)
            if amount > 100:  # "more than 12 000"
                size = 10 ** int(log10(amount))
                yield from (amount // step * step for step in (size, size / 10))
            if figure.unit in ("", "count") and 12 < figure.value <= 24:
                yield figure.value - 12  # "19 Uhr" is 7pm


def _workings(stated: dict[str, list[Figure]], text: str) -> Iterator[Known]:
    """Sums, gaps, multiples, shares and discounts of the sources' prices."""
    every = [(f, frozenset([id])) for id, figures in stated.items() for f in figures]
    prices = [(f.value, ids) for f, ids in every if f.unit in CURRENCIES and f.value]
    prices = list(dict.fromkeys(prices))[:_MOST_PRICES]
    counts = {f.value / f.scale for f, _ in every if f.unit not in (*CURRENCIES, *CALENDAR)}
    counts.update(_numbers(text))
    factors = {*_USUAL_COUNTS, *_PERIODS, *(n for n in counts if 1 < n < 400 and not n % 1)}
    cuts = [(f.value / 100, ids) for f, ids in every if f.unit == "percent"][:_MOST_PRICES]
    for (price, ids), n in product(prices, factors):
        yield from ((price * n, ids), (price / n, ids))
        if n in _PERIODS:  # "about 24 € a month", "under 25 €"
            yield from ((round(price / n), ids), (ceil(price / n), ids))
    wholes, percentages = list(prices), {int(n) for n in re.findall(r"(\d{1,3})\s?%", text)}
    for (one, ids), (other, its_ids) in product(prices, repeat=2):
        both = ids | its_ids
        wholes.append((one + other, both))
        for whole in (one, 2 * one, 3 * one, 12 * one):
            yield from ((whole + other, both), (whole - other, both))
            if (saved := round(100 - 100 * other / whole)) in percentages:
                yield saved, both
    for (price, ids), (cut, its_ids) in product(wholes, cuts):
        yield from ((price * share, ids | its_ids) for share in (cut, 1 - cut, 1 + cut))


def _is(said: float, value: float) -> bool:
    """To the cent, rounded either way."""
    return abs(said - value) < 0.00999
