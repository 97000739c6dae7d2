"""Finds superlatives and absolute claims."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.claims import phrases
from copydesk.claims.text import REACH, before, blank, has_chinese, is_denied

_GRADED = frozenset({"best", "largest", "fastest", "lightest"})


class Boast(NamedTuple):
    start: int
    end: int
    name: str
    wide: bool  # said of the world or the whole market


def boasts(text: str) -> Iterator[Boast]:
    languages = (0, 1) if has_chinese(text) else (0,)
    # A superlative that names its field is a boast, however idiomatic its words.
    scoped = {match.start("word") for match in re.finditer(phrases.SCOPED, text)}
    idioms = (match.span() for match in re.finditer(phrases.IDIOMS, text))
    rest = blank(text, (span for span in idioms if scoped.isdisjoint(range(*span))))
    for name, patterns in [*phrases.ABSOLUTES.items(), ("", phrases.SUPERLATIVE)]:
        for language in languages:
            matches = list(re.finditer(patterns[language], rest))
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


def is_small_talk(original: str, text: str, boast: Boast) -> bool:
    """Whether a superlative ranks nothing that is for sale: it has no field and no seller."""
    if boast.wide or boast.name in phrases.ABSOLUTES.keys() - _GRADED:
        return False
    lead = re.split(r"[.!?:,;\n。，—]", before(text, boast.start, REACH))[-1]
    tail = re.split(r"[.!?:,;\n。，—]", text[boast.end : boast.end + REACH])[0]
    if has_chinese(boast.name + lead + tail):
        return bool(re.search(phrases.UNRANKED_ZH, f"{lead}_{tail}"))
    first, last = boast.start - len(lead), boast.end + len(tail)
    named = re.search(r"\w [A-Z][a-z]|[$£€]", original[first:last])
    teaser = text.startswith("?", last) and lead.strip() == "the" and tail.count(" ") < 2
    return teaser or not (named or re.search(phrases.PITCH, f"{lead}_{tail}"))


def implied(text: str) -> Iterator[Boast]:
    for pattern in phrases.ABSOLUTES["free delivery"]:  # which makes nothing else free
        text = blank(text, (match.span() for match in re.finditer(pattern, text)))
    for word in re.finditer(r"\b[a-z]{2,15}est\b", text):  # "30 hours on lowest"
        if word[0] not in phrases.ABSOLUTES and not is_denied(text, word.start()):
            yield Boast(*word.span(), word[0], wide=False)
    for name, pattern in phrases.IMPLIED.items():
        match = re.search(pattern, text)
        if match and not is_denied(text, match.start()):
            yield Boast(*match.span(), name, wide=False)
