"""What code can tell about a post. These checks are the gate; a model's review is advice."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from copydesk.checks.claims import Source, Trace, trace
from copydesk.checks.claims.figures import figures
from copydesk.checks.claims.records import Claim
from copydesk.checks.claims.text import fold
from copydesk.checks.limits import over_limits
from copydesk.checks.problems import BRIEF, FACT, Copy, Problem, Rules
from copydesk.checks.remembered import traced_once
from copydesk.checks.style import faults_of_style
from copydesk.text.relevance import most_relevant

__all__ = [
    "Checked",
    "Copy",
    "Problem",
    "Rules",
    "check",
    "launch_in_words",
    "resting_on",
    "what_changed",
]

_NEVER_LIFTED = ("price", "date", "link")
_NO_UNIT = ("", "count", "year")
# Reading the largest kit takes seconds, and an import would hold up the store meanwhile.
_TRACED_CHARACTERS = 4000
_SMALL_COUNT = re.compile(r"[2-9]|two|three|four|five|six|seven|eight|nine", re.I)
_FILE_NAME = re.compile(r"\.(?:png|jpe?g?|jfif|gif|webp|heic)$", re.I)


class Checked(NamedTuple):
    problems: list[Problem]
    # The ids of the sources that its claims rest on.
    relies_on: frozenset[str]


def check(copy: Copy, rules: Rules) -> Checked:
    problems, relies_on = _check_words(copy.whole, rules)
    start = len(copy.whole) + 1
    for piece in copy.extras.pieces:
        in_piece, backing = _check_words(piece.published, rules)
        problems += [
            replace(p, start=start + p.start, message=f"{p.message} It is in {piece.name}.")
            for p in in_piece
        ]
        relies_on |= backing
        start += len(piece.text) + 1
    for alt in copy.alts:
        in_alt = _check_alt(alt, rules)
        problems += [replace(found, start=start + found.start) for found in in_alt.problems]
        relies_on |= in_alt.relies_on
        start += len(alt) + 1
    return Checked([*over_limits(copy, rules.network), *problems], relies_on)


def _check_alt(alt: str, rules: Rules) -> Checked:
    """A file name's figures and signs mean nothing, and a count of what is shown is no claim."""
    if _FILE_NAME.search(alt):
        faults = faults_of_style(alt, rules.banned)
        banned = [problem for problem in faults if problem.kind == "banned"]
        found = Checked([*banned, *_outdated(alt, rules)], frozenset())
    else:
        found = _check_words(alt, rules)
    problems = [
        replace(problem, message=f"{problem.message} It is in the alt text.")
        for problem in found.problems
        if not (problem.kind == "claim" and _SMALL_COUNT.fullmatch(problem.text))
    ]
    return found._replace(problems=problems)


def _check_words(whole: str, rules: Rules) -> Checked:
    problems = list(faults_of_style(whole, rules.banned))
    if rules.network.takes_markdown:
        problems = [problem for problem in problems if problem.kind != "markdown"]
    traced = Trace([], frozenset())
    if rules.is_as_given:
        # Nothing is marked, but a fact that bears them out must find them when it changes.
        facts = [source.text for source in rules.sources or () if source.id.startswith(FACT)]
        near = [Source(FACT + f, f) for f in most_relevant(facts, whole, _TRACED_CHARACTERS)]
        traced = trace(whole, near, today=rules.today)._replace(unsupported=[])
    elif rules.sources is not None:
        launch = [Source(BRIEF, launch_in_words(rules.launch))] if rules.launch else []
        traced = traced_once(whole, [*rules.sources, *launch], rules.today)
    claims = [_as_problem(claim, whole) for claim in traced.unsupported]
    for claim in [*_outdated(whole, rules), *claims]:
        if not any(
            claim.overlaps(other) for other in problems if other.kind not in ("markdown", "emoji")
        ):
            problems.append(claim)
    return Checked(problems, traced.relied_on)


def _as_problem(claim: Claim, whole: str) -> Problem:
    text = whole[claim.start : claim.end]
    found = figures(fold(text)) if claim.kind == "number" else ()
    return Problem(
        "claim",
        claim.message,
        text,
        claim.start,
        may_be_lifted=claim.kind not in _NEVER_LIFTED,
        is_a_bare_number=any(f.unit in _NO_UNIT and not f.spelled for f in found),
    )


def _outdated(text: str, rules: Rules) -> Iterator[Problem]:
    """A corrected fact outranks the brief, which may still hold the old one."""
    for old, new in rules.corrections:
        for start, end in resting_on(text, old, new):
            if not (rules.may_be_true and rules.may_be_true(text, (start, end), old, new)):
                yield Problem("claim", what_changed(new), text[start:end], start)


def launch_in_words(day: date) -> str:
    return f"The launch is on {day:%a} {day.day} {day:%b %Y}."


def what_changed(new: str) -> str:
    return f"This has changed to: {new}" if new else "The brand kit no longer says this."


def resting_on(text: str, old: str, new: str) -> list[tuple[int, int]]:
    """Where the text makes claims that the old fact supports and the new one does not."""

    def unsupported(fact: str) -> list[tuple[int, int]]:
        return [(c.start, c.end) for c in trace(text, [Source("fact", fact)]).unsupported]

    doubtful = unsupported(new)
    never_supported = unsupported(old) if doubtful else []
    return [span for span in doubtful if span not in never_supported]
