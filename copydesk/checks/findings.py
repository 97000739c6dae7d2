"""What the verifier is given and what it finds, and how that joins the rules' marks."""

import json
from collections.abc import Sequence
from datetime import date
from hashlib import sha256
from typing import Literal

from copydesk.checks.claims.figures import figures
from copydesk.checks.claims.text import fold
from copydesk.checks.problems import Problem
from copydesk.store.records import Value

Verdict = Literal["supported", "contradicted", "unsupported", "no_claim"]
SourceKind = Literal["kit", "brief", "author", "file", "page"]


class Evidence(Value):
    """One fact of the kit, a brief, words that a person gave, a dropped file or a fetched page."""

    kind: SourceKind
    text: str
    name: str = ""
    url: str = ""


class Dossier(Value):
    """All that the verifier is given. If any of it changes, the post is verified again."""

    # Every word that will be published: `Copy.with_alts`.
    words: str
    evidence: tuple[Evidence, ...]
    # Facts that have changed since the brief was written, as (old, new).
    corrections: tuple[tuple[str, str], ...] = ()
    briefed_on: date | None = None

    @property
    def fingerprint(self) -> str:
        return digest(json.dumps(self.model_dump(mode="json"), sort_keys=True))


class Quotation(Value):
    """Words that code has found in a source."""

    kind: SourceKind
    words: str
    name: str = ""
    url: str = ""
    # The whole fact, if it is the kit's.
    fact: str = ""

    @property
    def origin(self) -> str:
        own = {"kit": "the brand kit", "brief": "the brief", "author": "the words as given"}
        return own.get(self.kind) or self.name or self.url


class Finding(Value):
    """The verdict on some words of a post, which begin at `start` in `Copy.with_alts`."""

    # Outdated: the fact that decided it has changed, and the verifier has not looked again yet.
    verdict: Verdict | Literal["outdated"]
    text: str
    start: int
    quotations: tuple[Quotation, ...] = ()
    reason: str = ""

    @property
    def places(self) -> range:
        return range(self.start, self.start + len(self.text))

    @property
    def is_a_fault(self) -> bool:
        return self.verdict in ("contradicted", "unsupported", "outdated")

    def as_problem(self) -> Problem:
        if self.verdict == "contradicted":
            against = " and ".join(f"{q.origin}: “{q.words}”" for q in self.quotations)
            message = f"This conflicts with {against}"
        elif self.verdict == "outdated":
            message = "The brand kit's fact about this has changed."
        else:
            message = self.reason or "No source says this."
        return Problem("claim", message, self.text, self.start)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def with_findings(problems: Sequence[Problem], findings: Sequence[Finding]) -> list[Problem]:
    """The rules' marks that still stand, and then the verifier's. No words are marked twice."""
    marks = [finding.as_problem() for finding in findings if finding.is_a_fault]
    cleared = [finding for finding in findings if not finding.is_a_fault]
    gaps = [problem for problem in problems if problem.kind == "placeholder"]
    marks = [mark for mark in marks if not any(map(mark.overlaps, gaps))]
    standing = [
        problem
        for problem in problems
        if not (problem.kind == "claim" and any(_holds(mark, problem) for mark in marks))
        and not _is_lifted(problem, cleared, marks)
    ]
    return [*standing, *marks]


def _holds(mark: Problem, problem: Problem) -> bool:
    return mark.start <= problem.start and problem.end <= mark.end


def _is_lifted(problem: Problem, cleared: Sequence[Finding], marks: Sequence[Problem]) -> bool:
    """Whether the verifier overrules a rule's mark.

    It must have cleared most of the words and every digit: saying nothing is not enough.
    """
    if not problem.may_be_lifted:
        return False
    if any(map(problem.overlaps, marks)):
        return True
    letters = {at: c for at, c in enumerate(problem.text, problem.start) if c.isalnum()}
    covered = {at for f in cleared if _may_clear(f, problem) for at in f.places} & letters.keys()
    digits = {at for at, character in letters.items() if character.isdigit()}
    return digits <= covered and 2 * len(covered) > len(letters)


def _may_clear(finding: Finding, problem: Problem) -> bool:
    """A number that may be a price or a date needs a source's figure behind it.

    It need not be the same figure, or every rounding and sum in another language would stay marked.
    """
    return not problem.is_a_bare_number or any(figures(fold(q.words)) for q in finding.quotations)
