"""Finds superlatives and absolute claims."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.checks.claims import phrases
from copydesk.checks.claims.text import (
    REACH,
    before,
    blank,
    has_chinese,
    is_denied,
    matches_in,
    words,
)

_GRADED = frozenset({"best", "largest", "fastest", "lightest"})
_BREAK = re.compile(r"[.!?:,;\n。，—]")
# The place that a boast is measured against, with "_" standing for the boast.
_PLACE = re.compile(
    r"_[\w -]{0,40}? (?:in|across) (?:the |all of )?([A-Z]\w+)|全(?![部场家新])(\w\w)\w?_"
)
_OWNER = re.compile(r"([A-Z]\w+)['’]s? ")


class Boast(NamedTuple):
    start: int
    end: int
    name: str
    wide: bool  # said of the world or the whole market


def boasts(text: str) -> Iterator[Boast]:
    languages = (0, 1) if has_chinese(text) else (0,)
    # A superlative that names its field is a boast, however idiomatic its words.
    scoped = {match.start("word") for match in matches_in(text, phrases.SCOPED)}
    idioms = (match.span() for match in matches_in(text, phrases.IDIOMS))
    rest = blank(text, (span for span in idioms if scoped.isdisjoint(range(*span))))
    for name, patterns in [*phrases.ABSOLUTES.items(), ("", phrases.SUPERLATIVE)]:
        for language in languages:
            matches = list(matches_in(rest, patterns[language]))
            for match in matches:
                start, end = match.span()
                plain_word = not name and re.fullmatch(phrases.NOT_SUPERLATIVES, match[0])
                mild = not name and start not in scoped and re.fullmatch(phrases.MILD, match[0])
                if plain_word or mild or is_denied(text, start):
                    continue
                wide = re.search(phrases.WIDE, text[max(0, start - 15) : end + 35])
                yield Boast(start, end, name or match[0].replace("-", " "), bool(wide))
            if matches:
                rest = blank(rest, (match.span() for match in matches))


def is_small_talk(original: str, text: str, boast: Boast, facts: list[frozenset[str]]) -> bool:
    """Whether a superlative ranks nothing that is for sale: no field, no seller, no product."""
    if boast.wide or boast.name in phrases.ABSOLUTES.keys() - _GRADED:
        return False
    lead, tail = _clause(text, boast)
    ranked = re.match(r" [a-z-]+(?: [a-z-]+)?|\w?的\w{2,6}", tail)
    if ranked and any(not words(ranked[0]).isdisjoint(fact) for fact in facts):
        return False
    if has_chinese(boast.name + lead + tail):
        pitched = not ranked or boast.name[1:] in "高低强" or re.search(phrases.PITCH_ZH, lead)
        return not pitched or bool(re.search(phrases.UNRANKED_ZH, f"{lead}_{tail}"))
    first, last = boast.start - len(lead), boast.end + len(tail)
    named = re.search(r"\w [A-Z][a-z]|[$£€]", original[first:last])
    opener = (lead.strip() == "the" and tail.count(" ") < 2) or not lead.strip()
    teaser = text.startswith("?", last) and opener and not named
    return teaser or not (named or re.search(phrases.PITCH, f"{lead}_{tail}"))


def reaches(original: str, boast: Boast, facts: str, theirs: Boast) -> bool:
    """Whether a source's boast goes as far as the post's: the only one in town is not in Ohio."""
    if boast.wide:
        return theirs.wide
    if boast.name in phrases.ABSOLUTES.keys() - _GRADED - phrases.RANKS:
        return True
    lead, tail = _clause(original, boast)
    span = 10 if has_chinese(lead + tail) else 60
    context = facts[max(0, theirs.start - span) : theirs.end + span]
    if place := _PLACE.search(f"{lead}_{tail}"):
        return theirs.wide or (place[1] or place[2]).lower() in context
    if owner := _OWNER.search(lead[-25:] + original[boast.start : boast.end]):
        name = owner[1].lower()  # the brand itself, unless the source treats it as a place
        return theirs.wide or name in context or (name in facts and f"in {name}" not in facts)
    return True


def implied(text: str) -> Iterator[Boast]:
    for pattern in phrases.ABSOLUTES["free delivery"]:  # which makes nothing else free
        text = blank(text, (match.span() for match in re.finditer(pattern, text)))
    for word in re.finditer(r"\b(?:[a-z]{2,15}est|most[ -][a-z]{4,20})\b", text):  # "on lowest"
        if word[0] not in phrases.ABSOLUTES and not is_denied(text, word.start()):
            yield Boast(*word.span(), word[0].replace("-", " "), wide=False)
    for name, pattern in phrases.IMPLIED.items():
        match = next(matches_in(text, pattern), None)
        if match and not is_denied(text, match.start()):
            yield Boast(*match.span(), name, wide=False)


def _clause(text: str, boast: Boast) -> tuple[str, str]:
    lead = _BREAK.split(before(text, boast.start, REACH))[-1]
    return lead, _BREAK.split(text[boast.end : boast.end + REACH])[0]
