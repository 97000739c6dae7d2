"""Tells when a newly taught fact replaces one that the kit already has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from copydesk.kit.entries import Entry
from copydesk.relevance import keywords

UNDECIDED = re.compile(
    r"\bTB[ADC]\b|\bundecided\b|\b(?:not|n't|to be) (?:yet |been )?(?:decided|set|confirmed"
    r"|final)|待定|未定",
    re.I,
)
_MONEY = r"[$£€¥] ?\d[\d,]*(?:\.\d+)?|\d[\d,]*(?:\.\d+)? ?(?:元|dollars|euros|pounds)"
_VALUE = re.compile(rf"(?P<money>{_MONEY})|\d[\d,]*(?:\.\d+)? ?(?P<unit>%|[^\W\d]{{0,12}})")
_PRICE = re.compile(r"\b(?:pric\w+|costs?)\b|价格|售价|定价", re.I)
_LABEL = re.compile(r"([^:：\d]{1,30})[:：](?!//)")
_CHANGE = re.compile(r"\b(?:now|changed?|new|instead|updated?|actually)\b|现在|改[为成]", re.I)
# Words that do not say what a fact is about.
_FILLER = keywords("changed instead updated actually stays keeps lasts holds comes")


def correction(new: Entry, known: Sequence[Entry], *, alone: bool) -> tuple[Entry, Entry] | None:
    """The one entry that `new` corrects, and what it should say. If in doubt, none.

    A fact taught `alone` may correct any product's; one from a sheet, only that sheet's.
    """
    facts = [old for old in known if old.kind == "fact" and (alone or old.topic == new.topic)]
    found = [(old, text) for old in facts if (text := _corrected(old, new.text))]
    if len(found) > 1:
        named = [len(keywords(old.in_context) & keywords(new.text)) for old, _ in found]
        found = [pair for pair, score in zip(found, named, strict=True) if score == max(named)]
    if len(found) != 1:
        return None
    old, text = found[0]
    return old, replace(new, text=text, topic=old.topic)


def _corrected(old: Entry, new: str) -> str | None:
    labels = [match and match[1].strip().lower() for match in map(_LABEL.match, (old.text, new))]
    if labels[0] and labels[0] == labels[1]:
        return new
    values, old_values = list(_VALUE.finditer(new)), list(_VALUE.finditer(old.text))
    says_the_same = values and old_values and keywords(old.text) ^ keywords(new) <= _FILLER
    swapped = _with_value(old, old_values, new, values[0]) if len(values) == 1 else None
    return swapped or (new if says_the_same else None)


def _with_value(
    old: Entry, old_values: list[re.Match[str]], new: str, value: re.Match[str]
) -> str | None:
    """The old fact with one figure changed, so that the rest of what it says is kept."""
    # Every word of the new fact must belong to the old one, or it is about something else.
    subject = _subject(_VALUE.sub(" ", new)) - _FILLER
    if not subject or not subject <= _subject(old.in_context):
        return None
    if UNDECIDED.search(old.text):
        return new
    alike = [found for found in old_values if _unit(found) == _unit(value)]
    if len(alike) > 1:
        starts = [0, *(found.end() for found in alike)]
        leads = [
            _subject(old.text[at : found.start()]) for at, found in zip(starts, alike, strict=False)
        ]
        alike = [found for found, lead in zip(alike, leads, strict=True) if lead & subject]
    if len(alike) != 1 or not (_CHANGE.search(new) or "price" in subject):
        return None
    return old.text[: alike[0].start()] + value[0] + old.text[alike[0].end() :]


def _subject(text: str) -> frozenset[str]:
    is_price = _PRICE.search(text) or re.search(_MONEY, text)
    words = keywords(_PRICE.sub(" ", re.sub("现在|改[为成]|[是的]", " ", text)))
    return words | {"price"} if is_price else words


def _unit(value: re.Match[str]) -> str:
    return "money" if value["money"] else value["unit"].lower().removesuffix("s")
