"""Tells what a newly taught fact replaces. Keeping two facts is better than losing one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from copydesk.checks import resting_on
from copydesk.kit.entries import Entry
from copydesk.kit.statements import (
    FIGURE,
    PARTS,
    WORDED,
    Clause,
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
_CHANGE = re.compile(
    r"\b(?:(?:is|are|it['’]?s) now|now (?:[a-z]+s|made|cost)|changed|new price|instead|actually)\b"
    r"(?! also| available)|现在|改[为成]",
    re.I,
)
_FORMER_VALUE = re.compile(
    r",? \(?(?:instead of|not|was|(?:up |down )?from(?=.* to )) [$£€¥]?\d[\d,.]*\b"
    r"(?: (?!to\b)[a-z]+)?\)?",
    re.I,
)


def announces_a_change(text: str) -> bool:
    return _CHANGE.search(text) is not None


def correction(new: Entry, known: Sequence[Entry], *, alone: bool) -> tuple[Entry, Entry] | None:
    """The one entry that `new` corrects, and what it should say. If in doubt, none.

    Unless a fact is taught `alone`, its "it" may be a product that its message has just named.
    """
    text, is_a_change = _FORMER_VALUE.sub("", new.text), announces_a_change(new.text)
    said = clauses(text)
    if not (alone or is_a_change or new.topic or said[0].owner):
        return None
    # A long sheet meets every known fact, so most are ruled out at a glance.
    facts = [
        old for old in known if old.kind == "fact" and said[0].about <= _about(old.text, old.topic)
    ]
    found = [(old, to) for old in facts if (to := _corrected(old, text, new.topic, is_a_change))]
    if len(found) > 1 and said[0].owner:
        found = [pair for pair in found if clauses(pair[0].text)[0].owner <= said[0].owner]
    if len(found) != 1:
        return None
    old, corrected = found[0]
    return old, replace(new, text=corrected, topic=old.topic or new.topic)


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
    lost = giveaways(old, new)
    if new:
        return bool(lost & keywords(text))
    return len(lost & keywords(text)) * 2 >= len(lost) > 0


@lru_cache(maxsize=1024)
def giveaways(old: str, new: str) -> frozenset[str]:
    """What is not a figure, such as a material, shows in the words that the fact has lost."""
    lost = telling_words(old) - keywords(new)
    # A new price may name its product more briefly than the old one did.
    return lost - clauses(old)[0].owner if not new or resting_on(old, old, new) else lost


def required_of_a_brief(new: Entry) -> Iterator[frozenset[str]]:
    """For each thing that it says, the terms without which `outdated_by` finds nothing."""
    for said in clauses(_FORMER_VALUE.sub("", new.text)):
        yield said.about | said.owner | (said.noun or noun_of(new.topic))


@lru_cache(maxsize=8192)
def _about(text: str, topic: str) -> frozenset[str]:
    return terms(topic).union(*(clause.about for clause in clauses(text)))


def _corrected(old: Entry, new: str, topic: str, is_a_change: bool) -> str | None:
    """The old fact with its values changed, so that the rest of what it says is kept."""
    swaps = {}
    is_undecided = UNDECIDED.search(old.text) is not None
    for said in clauses(new):
        if topic != old.topic:
            said = said._replace(about=said.about | terms(topic), owner=said.owner | terms(topic))
        alike = [
            stated
            for stated in clauses(old.text)
            if _same_subject(stated, old.topic, said, is_a_change)
            and (is_undecided or UNDECIDED.search(new) or _contradicts(stated, said, is_a_change))
        ]
        if len(alike) != 1:
            return None
        swaps[alike[0].value.start, alike[0].value.stop] = new[said.value]
    if len(swaps) != len(clauses(new)):
        return None
    if is_undecided and len(clauses(old.text)) == 1:
        return new
    text = old.text
    for (start, end), value in sorted(swaps.items(), reverse=True):
        text = text[:start] + value + text[end:]
    return text


def _same_subject(old: Clause, topic: str, new: Clause, is_a_change: bool) -> bool:
    added = new.about - old.about
    if not new.about or (added and not added <= terms(topic)):
        return False
    if added and not noun_of(topic) <= new.about:
        return False
    omitted = old.about - new.about - terms(topic)
    if not omitted:
        return bool(new.owner) or not noun_of(topic) & PARTS
    # Only news of a change may shorten "our smart bottle" to "the bottle", or to "it".
    if not is_a_change or not omitted <= old.owner or omitted & PARTS:
        return False
    return old.noun <= new.about if new.owner else not topic


def _contradicts(old: Clause, new: Clause, is_a_change: bool) -> bool:
    if old.unit is None or new.unit is None:
        return bool(old.about & new.about & WORDED)
    if old.unit == new.unit:
        return is_a_change or bool(new.attributes)
    return is_a_change and bool(new.attributes)
