"""Tells whether words that match a corrected fact are really about it. If in doubt, they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from copydesk.checks.claims.text import Pieces, fold
from copydesk.checks.findings import Finding
from copydesk.checks.problems import TextRange
from copydesk.kit.corrections import names, stale_spans
from copydesk.kit.entries import Entry
from copydesk.kit.quotations import spans_of
from copydesk.text.relevance import sentences

_A_THING = re.compile(r"\b(?:our|the) (\w+(?: \w+)?)", re.I)


@dataclass(frozen=True)
class Subjects:
    # Those that apply in the post's channel now.
    facts: Sequence[Entry]
    # Empty for words given word for word, which cannot vouch for themselves.
    brief: str = ""
    findings: Sequence[Finding] = ()

    def in_doubt(self, text: str, old: str, new: str) -> list[TextRange]:
        """The words that may be out of date, as nothing shows them to be about another thing."""
        spans = stale_spans(text, old, new, self._topic(new))
        return [span for span in spans if not self._is_supported(text, span, old, new)]

    def may_be_true(self, text: str, span: TextRange, old: str, new: str) -> bool:
        """Whether a question suits these words better than a mark."""
        is_a_question = self.is_the_kits(new) and bool(self._own_subject(text, span, old, new))
        return is_a_question or self._is_supported(text, span, old, new)

    def is_the_kits(self, new: str) -> bool:
        """A moved launch is a correction too, but of no fact."""
        return not new or any(fact.text == new for fact in self.facts)

    def _is_supported(self, text: str, span: TextRange, old: str, new: str) -> bool:
        said = text[slice(*span)]
        corrected = self._corrected(old, new, said)
        others = [fact for fact in self.facts if fact.text != new and spans_of(said, fact.text)]
        if any(_is_about(other, corrected, text, span) for other in others):
            return True
        if not corrected or corrected & names(text):
            return False
        own = self._own_subject(text, span, old, new)
        if own and any(_rests_elsewhere(finding, span, old) for finding in self.findings):
            return True
        if corrected & names(self.brief):
            return False
        lines = sentences(self.brief)
        return any(
            # "About our stove. It costs $79" bears out "The stove is $79", but not "Just $79".
            _things(" ".join(lines[max(n - 1, 0) : n + 1])) & own or _things(line) & names(text)
            for n, line in enumerate(lines)
            if spans_of(said, line)
        )

    def _own_subject(self, text: str, span: TextRange, old: str, new: str) -> frozenset[str]:
        """What leads up to the words, in a post that never names the corrected product."""
        corrected = self._corrected(old, new, text[slice(*span)])
        if not corrected or corrected & names(text):
            return frozenset()
        return _lead(text, span) - names(new)

    def _corrected(self, old: str, new: str, said: str) -> frozenset[str]:
        return (names(self._topic(new)) | names(old)) - names(f"a {said}")

    def _topic(self, new: str) -> str:
        return next((fact.topic for fact in self.facts if fact.text == new), "")


def _is_about(other: Entry, corrected: frozenset[str], text: str, span: TextRange) -> bool:
    """Whether the words are about another fact of the kit, which gives the same value."""
    named, lead = names(other.in_context) - names(f"a {text[slice(*span)]}"), _lead(text, span)
    theirs, ours = named - corrected, corrected - named
    if lead & (theirs | ours):
        return not lead & ours
    product = names(other.topic) - corrected
    return bool(product) and product <= names(text) and not ours & names(text)


def _rests_elsewhere(finding: Finding, span: TextRange, old: str) -> bool:
    """The verifier found these words true, and not because of the corrected fact."""
    covers = span[0] in finding.places and span[1] - 1 in finding.places
    is_apart = not any(quotation.fact.endswith(old) for quotation in finding.quotations)
    return finding.verdict == "supported" and covers and is_apart


def _lead(text: str, span: TextRange) -> frozenset[str]:
    start, _ = Pieces(fold(text), clauses=True).around(*span)
    return names(text[start : span[0]])


def _things(brief: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, names(". ".join(_A_THING.findall(brief)))))
