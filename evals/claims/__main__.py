"""Scores the claim rules and the verifier, apart and together, on whichever model is set.

Exits with 1 below the pass marks, and with 2 if the cases or the settings are at fault.
With no model set, or with --rules-only, it scores the rules alone, which have no mark.
"""

import argparse
import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.cli.processes import chosen_model
from bot.settings import Settings, load_settings
from copydesk.checks import Copy, Problem, Rules, check
from copydesk.checks.claims import Source
from copydesk.checks.findings import Dossier, Evidence, Finding, with_findings
from copydesk.networks import NETWORKS
from evals.claims.cases import OWN_CASES, Case
from evals.claims.literal import literal_marks
from evals.models import new_tally, routed, serving
from evals.options import Options, exit_code
from evals.recordings import Recorder, Replay
from graph.model.failures import ModelFailure
from graph.verifier import Verifier, verifier_alone

RULES, VERIFIER, BOTH, LITERAL = "rules", "verifier", "both", "both, no guesses"


class Marks(NamedTuple):
    """The percentage of a group's faults to catch, and the most of the clean cases to mark."""

    group: str
    caught: int
    false: int


POSTS = Marks("faults", 95, 5)
# People labelled this set, and much of what they called "not checkable" is only praise.
SPEC_SHEETS = Marks("faults: contradictory", 80, 8)


def marks_by_column(case: Case, findings: list[Finding] | None) -> dict[str, list[Problem]]:
    rules = Rules(NETWORKS["facebook"], [Source("facts", case.sheet)])
    problems = check(Copy(case.post), rules).problems
    if findings is None:
        return {RULES: problems}
    literal = [*(p for p in problems if p.kind != "claim"), *literal_marks(case.post, case.sheet)]
    return {
        RULES: problems,
        VERIFIER: with_findings([], findings),
        BOTH: with_findings(problems, findings),
        LITERAL: with_findings(literal, findings),
    }


@asynccontextmanager
async def _verifier(options: Options, jobs: int) -> AsyncIterator[tuple[Verifier, str, bool]]:
    """Also the model's name, and whether it is an embedded one."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        settings = load_settings()
        if options.replay:
            url = await enter(serving(Replay(options.replay)))
            settings = Settings.model_construct(openai_base_url=url, copydesk_model="recordings")
        recorder = Recorder(options.record) if options.record else None
        if recorder:
            stack.callback(recorder.save)
        chosen = await enter(chosen_model(settings, fall_back=False))
        await enter(routed("model", recorder))
        new_tally()
        width = options.jobs or (1 if settings.embedded_model == "local" else jobs)
        running = chosen.settings.model_copy(update={"copydesk_model_concurrency": width})
        name = chosen.label if settings.embedded_model else running.model_for("verifier")
        yield await enter(verifier_alone(running)), name, bool(settings.embedded_model)


async def _findings(verifier: Verifier, line: int, case: Case) -> list[Finding] | None:
    facts = [Evidence(kind="kit", text=fact) for fact in case.sheet.splitlines() if fact.strip()]
    try:
        return await verifier.verify(Dossier(words=case.post, evidence=facts))
    except ModelFailure as failure:
        print(f"Line {line} was not verified. {failure}", flush=True)
        return None


def _report(
    cases: Mapping[int, Case], found: Mapping[int, list[Finding] | None], options: Options
) -> tuple[Counter[str], Counter[str]]:
    """Returns how many cases each group has, and how many of them the product marks."""
    total: Counter[str] = Counter()
    marked: dict[str, Counter[str]] = {}
    for line, case in cases.items():
        total.update(case.groups)
        columns = marks_by_column(case, (found[line] or []) if found else None)
        for column, problems in columns.items():
            hits = case.groups if case.is_marked_by(problems) else []
            marked.setdefault(column, Counter()).update(hits)
        problems = columns.get(BOTH, columns[RULES])
        if options.threads and case.is_marked_by(problems) != bool(case.flag):
            label = f"missed “{case.flag}”" if case.flag else "clean, but marked"
            print(f"Line {line}, {label}: {case.post}", *problems, sep="\n    ")
    print(f"\n{'Marked':32}{'of':>5}", *(f"{column:>18}" for column in marked))
    for group, size in sorted(total.items()):
        cells = [f"{counts[group]} ({counts[group] / size:.1%})" for counts in marked.values()]
        print(f"{group:32}{size:5}", *(f"{cell:>18}" for cell in cells))
    return total, marked.get(BOTH, Counter())


async def score(options: Options, *, rules_only: bool = False) -> bool:
    cases = options.chosen(Case, lambda case: case.groups)
    if options.check:
        groups = Counter(group for case in cases.values() for group in case.groups)
        print(*(f"{group}: {size}" for group, size in sorted(groups.items())), sep="\n")
        return True
    settings = load_settings()
    if rules_only or not (options.replay or settings.copydesk_model or settings.has_model_server):
        _report(cases, {}, options)
        print("\nThe verifier was not run. The rules alone have no pass mark.")
        return True
    async with _verifier(options, settings.copydesk_model_concurrency) as (
        verifier,
        name,
        is_small,
    ):
        results = await asyncio.gather(*(_findings(verifier, *each) for each in cases.items()))
    found = dict(zip(cases, results, strict=True))
    total, marked = _report(cases, found, options)
    if failed := [str(line) for line in cases if found[line] is None]:
        print(f"\nFailed: {name} did not verify every case. Run again: --only {','.join(failed)}")
        return False
    if is_small:
        print(f"\n{name} has no mark.")
        return True
    marks = SPEC_SHEETS if total["faults: not checkable"] else POSTS
    passed = (
        100 * marked[marks.group] >= marks.caught * total[marks.group]
        and 100 * marked["clean"] <= marks.false * total["clean"]
    )
    print(
        f"\n{'Passed' if passed else 'Failed'} on {name}. The marks, for both checks together, are "
        f"{marks.caught}% of “{marks.group}” and at most {marks.false}% of “clean”."
    )
    return passed


def main() -> int:
    parser = argparse.ArgumentParser("python -m evals.claims", description=__doc__)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--cases", type=Path, default=OWN_CASES, help="a file, or a folder with a cases.jsonl")
    add("--check", action="store_true", help="validate and count the cases, and run none")
    add("--only", metavar="WHICH", help="lines and groups, such as 1-25,40,clean")
    add("--jobs", type=int, metavar="N", help="how many cases are sent side by side")
    add("--misses", action="store_true", dest="threads", help="print the cases that went wrong")
    either("--rules-only", action="store_true", help="call no model")
    either("--record", type=Path, metavar="FILE", help="add the model's replies to this file")
    either("--replay", type=Path, metavar="FILE", help="answer from this file, with no model")
    given = vars(parser.parse_args())
    if given["jobs"] is not None and given["jobs"] < 1:
        parser.error("--jobs must be 1 or more")
    if given["cases"].is_dir():
        given["cases"] /= "cases.jsonl"
    return exit_code(partial(score, rules_only=given.pop("rules_only")), Options(**given))


if __name__ == "__main__":
    sys.exit(main())
