"""Finds where a brief or a post still gives what a fact used to say.

The model has said which fact replaces which, and named its product. Figures are read by the claim
rules' own parser.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from copydesk.checks import resting_on
from copydesk.checks.claims.facts import facts_in
from copydesk.checks.claims.figures import figures, topics
from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import fold
from copydesk.checks.claims.topics import EXCLUSIVE
from copydesk.checks.claims.units import family
from copydesk.checks.problems import TextRange
from copydesk.kit.entries import Entry
from copydesk.text.relevance import sentences


@lru_cache(maxsize=8192)
def names(text: str) -> frozenset[str]:
    """The words that carry meaning, and the 2 of "Model 2" or the S of "Model S"."""
    return topics(fold(text)) | {n.lower() for n in re.findall(r"(?<=\w )(?:\d+|[A-Z])\b", text)}


def outdated_by(new: Entry, brief: str) -> Iterator[str]:
    """A fact that replaced nothing in the kit, with each value that a brief gives instead."""
    if (product := names(new.topic)) and not product & names(brief):
        return
    naming = "\n".join(line for line in sentences(brief) if product & names(line))
    for now in (given := figures(fold(new.text))):
        for was in _instead_of(now, naming) or _instead_of(now, brief):
            yield new.text[: now.start] + was + new.text[now.end :]
    if not given:
        yield from _with_another_last_word(new.text, brief)


def _instead_of(now: Figure, text: str) -> list[str]:
    stated = facts_in(text, None).stated
    return [text[was.start : was.end] for was, _ in stated if _could_be(was, now)]


def stale_spans(text: str, old: str, new: str, topic: str = "") -> list[TextRange]:
    """Where a post gives what the fact has lost: a figure, or else words such as a material."""
    if spans := resting_on(text, old, new):
        return spans
    lost = dropped_words(old, new) - names(topic)
    if not lost & names(text):
        return []
    return [found.span() for found in re.finditer(r"\w+", text) if names(found[0]) & lost]


@lru_cache(maxsize=1024)
def dropped_words(old: str, new: str) -> frozenset[str]:
    """If it lost a figure or was forgotten, only its last: the rest may just name its subject."""
    if resting_on(old, old, new):
        old = " ".join(old.split()[1:][-1:])
    elif not new:
        old = next(filter(names, reversed(old.split())), "")
    return names(old) - names(new)


def _could_be(was: Figure, now: Figure) -> bool:
    if was.unit != now.unit or was.value == now.value:
        return False
    if was.nouns and now.nouns and was.nouns.isdisjoint(now.nouns):
        return False
    apart = EXCLUSIVE.get(family(now.unit), frozenset())
    theirs, ours = was.about & apart, now.about & apart
    # A bare date or duration may be the one that changed, but a bare price is no fee or discount.
    is_told_apart = (theirs or ours) if family(now.unit) == "money" else (theirs and ours)
    return not (is_told_apart and theirs.isdisjoint(ours))


def _with_another_last_word(new: str, brief: str) -> Iterator[str]:
    """After "it is now made of glass", whatever follows "made of" in the brief."""
    *lead, value = [word for word in new.rstrip(".!").split() if word.lower() != "now"] or [""]
    pattern = rf"\b{re.escape(' '.join(lead[-2:]))} ((?:\d\S* )?\S+)"
    for found in re.findall(pattern, brief, re.I) if len(lead) >= 2 else ():
        if value.lower() not in found.lower():
            yield " ".join([*lead, found.rstrip(".,!")])
