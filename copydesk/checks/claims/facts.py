"""What one source states, parsed once and kept, since cards are checked again and again."""

import re
from bisect import bisect_right
from datetime import date
from functools import lru_cache
from threading import Lock
from typing import NamedTuple
from weakref import WeakValueDictionary

from copydesk.checks.claims import dates, voices
from copydesk.checks.claims.addresses import Address, addresses
from copydesk.checks.claims.boasts import Boast, boasts, implied
from copydesk.checks.claims.figures import figures, in_sentence, topics
from copydesk.checks.claims.frequencies import Frequency, frequencies
from copydesk.checks.claims.implied import implied_figures, open_days
from copydesk.checks.claims.instructions import is_a_goal, non_facts
from copydesk.checks.claims.records import MEASURE_WORD, Figure
from copydesk.checks.claims.text import DATE_MARK, Pieces, blank, excerpt, fold, is_denied, words
from copydesk.checks.claims.topics import COUNTABLE

# Names such as X200, B2B or SPF50, whose digits are no amount.
CODE_NAME = re.compile(
    r"(?<![a-z\d])(?!usd|rmb|gbp|eur|cny)[a-z]{1,12}\d[a-z\d]{0,12}(?:\.\d)?|\b[2-5]d\b"
    r"|\b(?:1|one)[ -]?(?:on|to|:)[ -]?(?:1|one)\b"
)
_GRADE = re.compile(r"(?<![a-z])(spf|ipx?|upf|iso|soc|v) ?(?=\d)")
_NUMBERING = re.compile(r"(?m)^\d\d?[.)、](?!\d)")
# What stands before a colon, unless it is a speaker, or before a bracket that is still open.
_LABEL = re.compile(r"^[^:]{2,25}(?<!\d)(?=:(?! ?[\"“「]))|[^\d,:()，]{2,25}(?=\([^)]*$)")
_FIRST_PERSON = re.compile(r"\bi\b|我(?!们)")
_GIVEN = re.compile(r"free|\bincl|complimentary|comes with|on us|no charge|[免赠送含]")
_IN_OWN_VOICE = re.compile(
    r"first[ -]person|\b(?:in|use) (?:her|his|their|\w+'s) (?:own )?voice|\b(?:write|post) as\b"
    r"|(?:\bher|\bhis|founder'?s?|owner'?s?) (?:own )?story|第一人称|口吻|创始人故事"
)
_DEED = re.compile(r"\b(?:[A-Z][a-z]{1,20}(?<!s)(?<!We)(?<![eo]st)|s?he) (?:has )?([a-z]{2,15})")
# "Groups are capped at 12" counts people without saying so.
_CAPPED, _HEADS = words("cap capacity group class cohort"), words("people students")
_BEING_READ: "WeakValueDictionary[str, Lock]" = WeakValueDictionary()


class Stated(NamedTuple):
    figure: Figure
    wording: str


class Facts(NamedTuple):
    text: str
    letters: str
    vocabulary: frozenset[str]
    stated: list[Stated]
    frequencies: list[tuple[Frequency, str]]  # each with its wording
    given: frozenset[str]  # the words of whatever is free or included
    addresses: list[Address]
    boasts: list[Boast]
    weekdays: frozenset[int]
    timetable: list[tuple[frozenset[int], frozenset[str]]]  # each sentence's days, and its words
    subject: frozenset[str]  # the product's name, which tells no figure from another
    testimony: list[frozenset[str]]
    life_story: frozenset[str]  # what a source allows to be told in the first person
    deeds: dict[str, frozenset[str]]  # what one person did, by its verb


def without_names(text: str) -> str:
    """Hide names with digits, but not the grade in SPF50 or IPX7, which is a claim."""
    return blank(text, (m.span() for m in CODE_NAME.finditer(text) if not _GRADE.match(m[0])))


@lru_cache(maxsize=4096)
def facts_in(original: str, today: date | None) -> Facts:
    """A campaign's posts are checked side by side. The first reads a source, and the rest wait."""
    with _BEING_READ.setdefault(original, Lock()):
        return _read(original, today)


@lru_cache(maxsize=64)
def _read(original: str, today: date | None) -> Facts:
    folded = fold(original)
    unstated = list(non_facts(folded))
    text = blank(folded, unstated)
    found = [a for a in addresses(original) if text[a.start] == folded[a.start]]
    prose = blank(text, ((address.start, address.end) for address in found))
    prose = blank(prose, (match.span() for match in _NUMBERING.finditer(prose)))
    read = [
        figure for figure in figures(without_names(prose)) if not is_denied(prose, figure.start)
    ]
    undated = blank(prose, ((f.start, f.end) for f in read if f.unit == "date"), DATE_MARK)
    sentences, clauses = Pieces(prose), Pieces(folded, clauses=True)
    relative = dates.relative_dates(undated, today) if today else ()
    stops = [match.end() for match in re.finditer(r"[\n。!?]|\. ", prose)]
    stated = [
        Stated(
            _labelled(in_sentence(figure, prose, sentences), prose, sentences, stops),
            excerpt(original[slice(*clauses.around(figure.start, figure.end))]),
        )
        for figure in [*read, *implied_figures(prose, read, today), *relative]
    ]
    stated += [
        Stated(figure._replace(qualifiers=figure.qualifiers | {"goal"}), excerpt(original[a:b]))
        for a, b in unstated
        if is_a_goal(folded[a:b])
        for figure in figures(folded[a:b])
    ]
    opening = prose[: sentences.spans[0][1]]
    title = re.split(r"\b(?:is|are|keeps|has|sells|makes)\b|是", opening)[0]
    told = [*voices.experiences(prose), *voices.hearsay(prose)]
    told += [(quotation.start, quotation.end) for quotation in voices.quotations(prose)]
    told += [match.span() for match in _FIRST_PERSON.finditer(prose)]
    lines = re.split(r"[\n。]|\. ", prose)
    gifts = filter(_GIVEN.search, (prose[start:end] for start, end in clauses.spans))
    return Facts(
        text=text,
        letters=voices.letters(text),
        vocabulary=words(prose),
        stated=stated,
        frequencies=[(f, excerpt(original[slice(*f.clause)])) for f in frequencies(prose)],
        given=topics(" ".join(gifts)),
        addresses=found,
        boasts=[*boasts(prose), *implied(prose)],
        weekdays=open_days(prose),
        timetable=[(days, topics(line)) for line in lines if (days := open_days(line))],
        subject=frozenset() if re.search(r"\d", title) else _plain(words(title)),
        testimony=[words(prose[slice(*span)]) for span in {sentences.around(*s) for s in told}],
        life_story=words(" ".join(filter(_IN_OWN_VOICE.search, lines))),
        deeds={
            m[1]: words(prose[slice(*sentences.around(*m.span()))])
            for m in _DEED.finditer(original)
        },
    )


def _labelled(figure: Figure, text: str, sentences: Pieces, stops: list[int]) -> Figure:
    """In "Free plan: 5 users, 2 GB" or "Pro (9 seats, 5 GB)", the label belongs to each."""
    figure = figure._replace(line=hash((text, bisect_right(stops, figure.start))))
    lead = text[sentences.around(figure.start, figure.end)[0] : figure.start]
    for label in _LABEL.finditer(lead):
        figure = figure._replace(about=figure.about | topics(label[0]))
    if figure.unit in ("", "count") and figure.nouns <= {MEASURE_WORD}:  # "Colours: 3"
        counted = figure.about & COUNTABLE | (_HEADS if figure.about & _CAPPED else frozenset())
        return figure._replace(unit="count", nouns=figure.nouns | counted) if counted else figure
    return figure


def _plain(found: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in found if not word.startswith("#"))
