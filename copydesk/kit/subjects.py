"""Whether a post's old value is the corrected fact's. Unless something shows otherwise, it may be.

No sentence is parsed for its subject. The verifier says which fact a claim rests on, and the model
that sorted a fact has named its product (where it named none, all the fact's words stand in).
What those leave open is put to a person.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from copydesk.checks.findings import Finding
from copydesk.checks.problems import TextRange
from copydesk.kit.corrections import names, stale_spans
from copydesk.kit.entries import Entry
from copydesk.kit.quotations import spans_of


@dataclass(frozen=True)
class Subjects:
    # Those that apply in the post's channel now.
    facts: Sequence[Entry]
    # Empty for words given word for word, which can be about anything.
    brief: str = ""
    findings: Sequence[Finding] = ()

    def by_the_kit_alone(self) -> Self:
        """Without findings that rest on a brief or a page, which may be as old as the fact."""
        return replace(self, findings=[f for f in self.findings if _rests_on_the_kit(f)])

    def in_doubt(self, text: str, old: str, new: str) -> list[TextRange]:
        """The words that may be out of date."""
        spans = stale_spans(text, old, new, self._topic(new))
        return [span for span in spans if not self._holds(text, span, old, new)]

    def may_be_true(self, text: str, span: TextRange, old: str, new: str) -> bool:
        """Whether a question suits these words better than a mark."""
        if self._holds(text, span, old, new):
            return True
        if not self.is_the_kits(new):
            return False
        others = self._others(text, span, new)
        # "Price: $49" names nothing, so it is of whatever the team writes about.
        is_the_only_one = self.brief and not (others or names(self._topic(new) or old))
        return not (is_the_only_one or self._is_named(text, old, new, others))

    def is_the_kits(self, new: str) -> bool:
        """A moved launch is a correction too, but of no fact."""
        return not new or any(fact.text == new for fact in self.facts)

    def _holds(self, text: str, span: TextRange, old: str, new: str) -> bool:
        is_named = bool(names(self._topic(new)) & names(text)) or not self.is_the_kits(new)
        findings = self.by_the_kit_alone().findings if is_named else self.findings
        if any(_supports(finding, text, span, old) for finding in findings):
            return True
        # Where a post gives the value twice, one of the two may be the corrected fact's.
        if len(spans_of(text[slice(*span)], text)) > 1:
            return False
        corrected = names(self._topic(new)) | names(old)
        return any(
            (theirs := names(other.topic or other.text) - corrected)
            and theirs <= names(text)
            and not self._is_named(text, old, new, [other])
            for other in self._others(text, span, new)
        )

    def _others(self, text: str, span: TextRange, new: str) -> list[Entry]:
        """The facts that still give the same value."""
        said = text[slice(*span)].lower()
        near = (fact for fact in self.facts if said in fact.text.lower() and fact.text != new)
        return [fact for fact in near if spans_of(said, fact.text)]

    def _is_named(self, text: str, old: str, new: str, others: Sequence[Entry]) -> bool:
        """Whether the post or its brief has a word that sets the corrected fact apart."""
        own = names(self._topic(new) or old).difference(*(names(o.in_context) for o in others))
        return bool(own & (names(text) | names(self.brief)))

    def _topic(self, new: str) -> str:
        return next((fact.topic for fact in self.facts if fact.text == new), "")


def _rests_on_the_kit(finding: Finding) -> bool:
    return all(quotation.fact for quotation in finding.quotations)


def _supports(finding: Finding, text: str, span: TextRange, old: str) -> bool:
    """The verifier found these words true, and not because of the corrected fact."""
    return (
        finding.verdict == "supported"
        and text.startswith(finding.text, finding.start)
        and finding.start <= span[0] < span[1] <= finding.places.stop
        and not any(quotation.fact.endswith(old) for quotation in finding.quotations)
    )
