"""Tells whether words that match a corrected fact are really about it. If in doubt, they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from copydesk.checks import resting_on
from copydesk.checks.problems import TextRange
from copydesk.kit.entries import Entry
from copydesk.kit.statements import PARTS, Clause, clauses, telling_words, terms
from copydesk.text.relevance import keywords, sentences

# "This beauty" and "the Brookle" may both be the bottle.
_ANOTHER_OF_OURS = re.compile(r"\W*[Oo]ur [a-z]")


@dataclass(frozen=True)
class Subjects:
    # Those that apply in the post's channel now.
    facts: Sequence[Entry]
    # Empty for words given word for word, which cannot vouch for themselves.
    brief: str = ""

    def is_still_true(self, text: str, span: TextRange, old: str, new: str) -> bool:
        return self._is_of_another(text, span, old, new) or self.is_supported(text, span, old, new)

    def is_supported(self, text: str, span: TextRange, old: str, new: str) -> bool:
        """The words name another subject of the kit or the brief, and not the corrected one."""
        clause, _ = _clause_at(text, span)
        named, corrected = clause.owner or terms(text), self._subject(old, new)
        said = text[slice(*span)].lower()
        is_unnamed = bool(corrected) and not corrected & terms(f"{text}\n{self.brief}")
        if is_unnamed and not clause.noun:
            # "Meet the stove. Yours for $79", from a brief that gives the stove that price.
            nouns = [clauses(s)[0].noun for s in sentences(self.brief) if said in s.lower()]
            if nouns and all(noun and noun <= terms(text) for noun in nouns):
                return True
        elif is_unnamed:
            is_briefed = said in self.brief.lower() and clause.noun <= terms(self.brief)
            if is_briefed or any(clause.noun <= terms(fact.topic) for fact in self.facts):
                return True
        for fact in self.facts:
            if said not in fact.text.lower():
                continue
            other = _subject_of(fact.text, fact.topic)
            if (other - corrected) & named and not (corrected - other) & named:
                return True
        return False

    def _is_of_another(self, text: str, span: TextRange, old: str, new: str) -> bool:
        subject = self._subject(old, new)
        if subject & terms(text):
            return False
        clause, before = _clause_at(text, span)
        if (terms(before) & PARTS) - terms(old):
            return True
        states_it = bool(clause.noun and clause.attributes & terms(before))
        return bool(subject and states_it and _ANOTHER_OF_OURS.match(before))

    def _subject(self, old: str, new: str) -> frozenset[str]:
        return _subject_of(old, next((fact.topic for fact in self.facts if fact.text == new), ""))


def lost_words(text: str, old: str, new: str) -> list[TextRange]:
    """Where a post gives a changed value that is no figure, such as a material."""
    lost = telling_words(old) - keywords(new) - _subject_of(old, "")
    if not lost & keywords(text) or resting_on(old, old, new):
        return []
    return [found.span() for found in re.finditer(r"\w+", text) if keywords(found[0]) & lost]


def _subject_of(fact: str, topic: str) -> frozenset[str]:
    return terms(topic).union(*(clause.owner for clause in clauses(fact)))


def _clause_at(text: str, span: TextRange) -> tuple[Clause, str]:
    """The clause that holds these words, and what it says before them."""
    start, sentence = 0, text
    for sentence in sentences(text):
        start = text.index(sentence, start)
        if span[0] < start + len(sentence):
            break
        start += len(sentence)
    at = max(span[0] - start, 0)
    clause = [clause for clause in clauses(sentence) if clause.start <= at][-1]
    return clause, sentence[clause.start : at]
