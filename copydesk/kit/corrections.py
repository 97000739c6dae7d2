"""Tells whether a brief or a post still gives what a fact used to say."""

import re
from collections.abc import Iterator
from functools import lru_cache

from copydesk.checks import resting_on
from copydesk.kit.entries import Entry
from copydesk.kit.statements import (
    FIGURE,
    PARTS,
    WORDED,
    clauses,
    noun_of,
    telling_words,
    terms,
    unit_of,
)
from copydesk.text.relevance import keywords, sentences

UNDECIDED = re.compile(
    r"\bTB[ADC]\b|\bundecided\b|\b(?:not|n't|to be) (?:yet |been )?(?:decided|set|confirmed"
    r"|final)|待定|未定",
    re.I,
)
_FORMER_VALUE = re.compile(
    r",? \(?(?:instead of|not|was|(?:up |down )?from(?=.* to )) [$£€¥]?\d[\d,.]*\b"
    r"(?: (?!to\b)[a-z]+)?\)?",
    re.I,
)


def outdated_by(new: Entry, brief: str) -> Iterator[str]:
    """The new fact with each value that a brief gives instead.

    A brief is looser prose than a fact, and a wrong guess here costs only a second approval.
    """
    text = _FORMER_VALUE.sub("", new.text)
    for said in clauses(text):
        noun = said.noun or noun_of(new.topic)
        if not said.owner | noun <= terms(brief):
            continue
        for sentence in sentences(brief):
            for stated in clauses(sentence):
                words = stated.about | terms(sentence[stated.start : stated.end])
                if (
                    not said.about - said.owner <= words
                    or (words & PARTS) - said.about
                    or (said.owner and stated.owner and not said.owner <= words)
                ):
                    continue
                values = [sentence[stated.value]] if said.about & WORDED else []
                values += [
                    found[0]
                    for found in FIGURE.finditer(sentence, stated.start, stated.end)
                    if unit_of(found) == said.unit
                ]
                for value in values:
                    yield text[: said.value.start] + value + text[said.value.stop :]


def relies_on(text: str, old: str, new: str) -> bool:
    if resting_on(text, old, new):
        return True
    lost = dropped_words(old, new)
    if new:
        return bool(lost & keywords(text))
    return len(lost & keywords(text)) * 2 >= len(lost) > 0


@lru_cache(maxsize=1024)
def dropped_words(old: str, new: str) -> frozenset[str]:
    """The words that the fact has lost. They show a changed value that is no figure."""
    lost = telling_words(old) - keywords(new)
    # A new price may name its product more briefly than the old one did.
    return lost - clauses(old)[0].owner if not new or resting_on(old, old, new) else lost


def required_of_a_brief(new: Entry) -> Iterator[frozenset[str]]:
    """For each thing that it says, the terms without which `outdated_by` finds nothing."""
    for said in clauses(_FORMER_VALUE.sub("", new.text)):
        yield said.about | said.owner | (said.noun or noun_of(new.topic))
