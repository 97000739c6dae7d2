"""What code can tell about a post. These checks are the gate; a model's review is advice."""

from collections.abc import Iterator
from typing import NamedTuple

from copydesk.checks.limits import over_limits
from copydesk.checks.problems import Copy, Problem, Rules
from copydesk.checks.style import faults_of_style
from copydesk.claims import Source, Trace, trace

__all__ = ["Checked", "Copy", "Problem", "Rules", "check", "resting_on"]


class Checked(NamedTuple):
    problems: list[Problem]
    # The ids of the sources that its claims rest on.
    relies_on: frozenset[str]


def check(copy: Copy, rules: Rules) -> Checked:
    whole = copy.whole
    problems = [*over_limits(copy, rules.network), *faults_of_style(whole, rules.banned)]
    traced = Trace([], frozenset())
    if rules.sources is not None:
        traced = trace(whole, rules.sources, today=rules.today)
    claims = [
        Problem("claim", claim.message, whole[claim.start : claim.end], claim.start)
        for claim in traced.unsupported
    ]
    for claim in [*_outdated(whole, rules), *claims]:
        if not any(
            claim.overlaps(other) for other in problems if other.kind not in ("markdown", "emoji")
        ):
            problems.append(claim)
    return Checked(problems, traced.relied_on)


def _outdated(text: str, rules: Rules) -> Iterator[Problem]:
    """A corrected fact outranks the brief, which may still hold the old one."""
    for old, new in rules.corrections:
        for start, end in resting_on(text, old, new):
            now = f"This has changed to: {new}" if new else "The brand kit no longer says this."
            yield Problem("claim", now, text[start:end], start)


def resting_on(text: str, old: str, new: str) -> list[tuple[int, int]]:
    """The claims that the old fact supports and the new one does not."""

    def unsupported(fact: str) -> list[tuple[int, int]]:
        return [(c.start, c.end) for c in trace(text, [Source("fact", fact)]).unsupported]

    never_supported = unsupported(old)
    return [span for span in unsupported(new) if span not in never_supported]
