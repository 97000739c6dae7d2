"""Filling in a gap, such as “[price]”, is no correction to learn from."""

from copydesk.checks.problems import Problem
from copydesk.checks.style import faults_of_style


def gaps_in(text: str) -> list[Problem]:
    return [problem for problem in faults_of_style(text, ()) if problem.kind == "placeholder"]


def only_fills_gaps(before: str, after: str) -> bool:
    """Whether all the words around the gaps are still there, in their order."""
    if not (gaps := gaps_in(before)):
        return False
    starts, ends = [gap.start for gap in gaps], [gap.end for gap in gaps]
    if not after.startswith(before[: starts[0]]):
        return False
    at = starts[0]
    for end, start in zip(ends, starts[1:], strict=False):
        if (found := after.find(before[end:start], at)) < 0:
            return False
        at = found + start - end
    return after[at:].endswith(before[ends[-1] :])
