"""Scores how Copydesk reads messages, on whichever model is set.

Exits with 1 below the pass mark, and with 2 if the cases or the settings are at fault.
"""

import sys
from pathlib import Path

from evals.options import Options, exit_code, parse
from evals.playing import play_all
from evals.reading import report
from evals.reading.cases import Case
from evals.reading.judge import first_miss

OWN_CASES = Path(__file__).with_name("cases.jsonl")


async def score(options: Options) -> bool:
    cases = options.chosen(Case, lambda case: case.groups)
    if options.check:
        print(f"Cases that are well formed: {len(cases)}")
        return True
    run = await play_all(
        cases, lambda talk, line: first_miss(talk, cases[line]), options, report.described
    )
    print("", report.by_group(run), "", run.about_the_model(), report.headline(run), sep="\n")
    return report.passes(run)


if __name__ == "__main__":
    sys.exit(exit_code(score, parse("evals.reading", __doc__, OWN_CASES)))
