"""Finds where a brief or a post still gives what a fact used to say.

The model has said which fact replaces which. Figures are read by the claim rules' own parser.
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

_OF_CHANGE = topics("gone went risen dropped changed")


@lru_cache(maxsize=8192)
def names(text: str) -> frozenset[str]:
    """The words that carry meaning, and the 2 of "Model 2" or the S of "Model S"."""
    return topics(fold(text)) | _models(text)


def product_of(fact: Entry) -> frozenset[str]:
    """Words of which a text about it has at least one. Empty if the fact names nothing."""
    if fact.topic:
        nouns = (found for word in reversed(fact.topic.split()) if (found := topics(fold(word))))
        return _models(fact.topic) or next(nouns, frozenset())
    leads = [_plain(figure.lead) for figure in figures(fold(fact.text))]
    return frozenset().union(*leads) - _OF_CHANGE


def outdated_by(new: Entry, brief: str, *, is_a_row: bool = False) -> Iterator[str]:
    """The new fact with each value that a brief gives instead.

    An imported row can be about any product, so there a fact that names none matches only figures
    that name none.
    """
    if (product := product_of(new)) and not product & names(brief):
        return
    stated = [figure for figure, _ in facts_in(brief, None).stated]
    for now in (given := figures(fold(new.text))):
        alike = [figure for figure in stated if _could_be(figure, now)]
        if any(product & figure.scope for figure in alike) or (is_a_row and not product):
            alike = [f for f in alike if product & f.scope or not _plain(f.lead)]
        for was in alike:
            yield new.text[: now.start] + brief[was.start : was.end] + new.text[now.end :]
    if not (given or (is_a_row and not product)):
        yield from _with_another_last_word(new.text, brief)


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


def _models(text: str) -> frozenset[str]:
    return frozenset(name.lower() for name in re.findall(r"(?<=\w )(?:\d+|[A-Z])\b", text))


def _plain(words: frozenset[str]) -> frozenset[str]:
    """Without the claim rules' own topics and sizes."""
    return frozenset(word for word in words if word.isalpha())
