"""Where a post stands with the verifier. Pure values: the model's work is in `graph/verifier`."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Literal, Self

from copydesk.checks.claims import Source
from copydesk.checks.findings import Dossier, Evidence, Finding, Quotation, digest
from copydesk.checks.problems import AUTHOR, BRIEF, FACT, FILE, Copy, Rules
from copydesk.store.records import Value

_RETRY_MINUTES = (1, 5, 30, 120, 720)


class Verification(Value):
    state: Literal["pending", "done", "failed"] = "pending"
    # A digest of the words, and the fingerprint of the dossier that the model was last given.
    words: str
    fingerprint: str = ""
    # While the same words wait to be checked against new sources, the earlier findings stand.
    findings: tuple[Finding, ...] = ()
    trouble: str = ""
    failures: int = 0
    retry_at: datetime | None = None

    @classmethod
    def done(cls, dossier: Dossier, findings: Sequence[Finding]) -> Self:
        words, fingerprint = digest(dossier.words), dossier.fingerprint
        return cls(state="done", words=words, fingerprint=fingerprint, findings=findings)

    def failed(self, dossier: Dossier, trouble: str, now: datetime) -> Self:
        waits = _RETRY_MINUTES[self.failures :]
        return self.but(
            state="failed",
            fingerprint=dossier.fingerprint,
            trouble=trouble,
            failures=self.failures + 1,
            retry_at=now + timedelta(minutes=waits[0]) if waits else None,
        )

    @property
    def due(self) -> float | None:
        """From when the verifier should take it up."""
        if self.state == "pending":
            return 0
        return self.retry_at.timestamp() if self.retry_at else None

    @property
    def quotations(self) -> list[Quotation]:
        return [quotation for finding in self.findings for quotation in finding.quotations]


def dossier_for(copy: Copy, rules: Rules) -> Dossier:
    # The kit comes first, so that words which a brief repeats are credited to their fact.
    sources = sorted(rules.sources or (), key=lambda source: not source.id.startswith(FACT))
    return Dossier(
        words=copy.with_alts,
        evidence=[_evidence(source) for source in sources if source.text.strip()],
        corrections=sorted(rules.corrections),
        briefed_on=rules.today,
    )


def _evidence(source: Source) -> Evidence:
    id, text = source
    if id.startswith(FACT):
        return Evidence(kind="kit", text=text)
    if id.startswith(FILE):
        return Evidence(kind="file", text=text, name=id.removeprefix(FILE))
    if id in (BRIEF, AUTHOR):
        return Evidence(kind=id, text=text)
    return Evidence(kind="page", text=text, url=id)


def brought_up_to_date(known: Verification | None, dossier: Dossier) -> Verification:
    """A result holds for as long as the words and their sources are the same."""
    words = digest(dossier.words)
    if known is None:
        return Verification(words=words)
    if known.words != words:
        # An edit elsewhere must not clear a mark for the moment that the verifier takes.
        marked = [f for f in known.findings if f.is_a_fault and f.text in dossier.words]
        findings = [finding.but(start=dossier.words.index(finding.text)) for finding in marked]
        return Verification(words=words, findings=findings)
    if known.fingerprint == dossier.fingerprint:
        return known
    facts = {source.text for source in dossier.evidence if source.kind == "kit"}
    findings = [
        finding
        if all(_stands(quotation, facts) for quotation in finding.quotations)
        else finding.but(verdict="outdated", quotations=())
        for finding in known.findings
    ]
    return Verification(words=words, findings=findings)


def _stands(quotation: Quotation, facts: Collection[str]) -> bool:
    """Whether its fact is unchanged, apart from any figure that was not quoted."""
    if not quotation.fact or quotation.fact in facts:
        return True
    quoted = re.compile(rf"(?<!\d)(?<!\d[.,]){re.escape(quotation.words)}(?![.,]?\d)")
    wording = re.sub(r"\d+", "", quotation.fact)
    return any(quoted.search(fact) and re.sub(r"\d+", "", fact) == wording for fact in facts)
