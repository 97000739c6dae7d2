"""What a person's edit teaches."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate

import regex

from copydesk.checks.problems import TextRange
from copydesk.text.relevance import STOP_WORDS, sentences
from copydesk.text.wording import shortened

Fix = tuple[str, str]

_TOKEN = regex.compile(r"\p{Han}|[^\W\p{Han}]+(?:['’-]\w+)*|\s+|.")
_HAN = regex.compile(r"\p{Han}")
_LESSON = re.compile(r"Write “([^”]+)”, not “([^”]+)”")
_SHORT = 30
_MOST_FIXES = 3
_COMPARED = 4000


def fixes_between(before: str, after: str) -> list[Fix]:
    """Words swapped for others throughout, as (old, new). None if it was a rewrite."""
    swaps = [(old, new) for old, new in _differences(before, after) if old and new]
    if len(swaps) > _MOST_FIXES:
        return []
    return [
        (old, new)
        for old, new in dict.fromkeys(swaps)
        if max(len(old), len(new)) <= _SHORT
        and re.search(r"[^\W\d]{2}", old)
        and old.lower() not in STOP_WORDS
        and not _word(old).search(after)
    ]


def as_lesson(fix: Fix) -> str:
    return f"Write “{fix[1]}”, not “{fix[0]}”."


def lesson_from_edit(before: str, after: str) -> str:
    if fixes := fixes_between(before, after):
        return " ".join(map(as_lesson, fixes))
    changes = _differences(before, after)
    if len(changes) == 1 and not changes[0][1]:
        return f"Leave out lines like “{shortened(changes[0][0], 120)}”"
    return f"Write more like “{_own_part(after, before)}” than “{_own_part(before, after)}”"


def _own_part(text: str, other: str) -> str:
    """Two long texts often open alike."""
    return shortened(" ".join(s for s in sentences(text) if s not in other) or text, 140)


def fixes_in(lessons: Iterable[str]) -> list[Fix]:
    return [(old, new) for lesson in lessons for new, old in _LESSON.findall(lesson)]


def with_fixes(text: str, fixes: Iterable[Fix]) -> str:
    """A model forgets, so code makes the swap again."""
    for old, new in fixes:
        text = new.join(_word(old).split(text))
        if old.islower() and old.lower() != new.lower():
            text = (new[:1].upper() + new[1:]).join(_word(old.capitalize()).split(text))
    return text


def _word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z0-9/.@#]){re.escape(words)}(?![A-Za-z0-9])")


def _differences(before: str, after: str) -> list[Fix]:
    ranges = changed_ranges(before, after)
    return [(before[a:b].strip(), after[c:d].strip()) for (a, b), (c, d) in ranges]


def changed_ranges(before: str, after: str) -> list[tuple[TextRange, TextRange]]:
    old, new = _TOKEN.findall(before[:_COMPARED]), _TOKEN.findall(after[:_COMPARED])
    spans: list[list[int]] = []
    for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        if spans and not "".join(old[spans[-1][1] : a]).strip():
            # Two changed words with only a space between them are one phrase.
            spans[-1][1], spans[-1][3] = b, d
        else:
            spans.append([a, b, c, d])
    for span in spans:
        # One Chinese character is rarely a word, so it takes its neighbour along.
        a, b, c, d = span
        if b - a == 1 and d > c and _HAN.fullmatch(old[a]):
            if a and _HAN.fullmatch(old[a - 1]):
                span[0], span[2] = a - 1, c - 1
            elif _HAN.fullmatch("".join(old[b : b + 1])):
                span[1], span[3] = b + 1, d + 1
    was, now = ([*accumulate(map(len, tokens), initial=0)] for tokens in (old, new))
    return [((was[a], was[b]), (now[c], now[d])) for a, b, c, d in spans]
