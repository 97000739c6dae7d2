"""Has Copydesk and one plain prompt write for each brief, on whichever model is set.

Judge the pairs with `python -m evals.writing.judge`. Exits with 1 if Copydesk meets too few
wishes, and with 2 if a case could not be run.
"""

import argparse
import asyncio
import sys
from functools import partial
from pathlib import Path
from unittest.mock import patch

from bot.cli.processes import chosen_model
from bot.settings import load_settings
from copydesk.errors import SetupError
from evals.options import Options, exit_code
from evals.writing import report, sides
from evals.writing.asking import PATIENCE_SECONDS, PATIENT, model_alone
from evals.writing.cases import Case, Pair

OWN_CASES = Path(__file__).with_name("cases.jsonl")


def _make(out: Path) -> None:
    """Not over an earlier run, which may have taken hours."""
    try:
        out.touch(exist_ok=False)
    except OSError as error:
        raise SetupError(f"Cannot make {out}: {error.strerror}. Name a new file.") from None


async def write_pairs(options: Options, out: Path) -> bool:
    cases = list(options.chosen(Case, lambda case: [case.name]).values())
    if options.check:
        print(f"Cases that are well formed: {len(cases)}")
        return True
    _make(out)
    settings = load_settings().or_local_model().model_copy(update=PATIENT)
    # The embedded model answers one prompt at a time.
    room = asyncio.Semaphore(options.jobs or (1 if settings.embedded_model else len(cases)))
    async with (
        chosen_model(settings, fall_back=False) as chosen,
        model_alone(chosen.settings) as model,
    ):

        async def write(case: Case) -> Pair:
            async with room, asyncio.TaskGroup() as both:
                plain = both.create_task(sides.plain(case, model))
                posts, thread = await sides.copydesk(case, chosen.settings)
            pair = Pair(
                case=case, model=chosen.label, copydesk=posts, plain=plain.result(), thread=thread
            )
            with out.open("a", encoding="utf-8") as file:
                print(pair.model_dump_json(), file=file)
            print(f"{case.name}: {len(posts)} by Copydesk, {len(pair.plain)} plain", flush=True)
            return pair

        with patch.multiple("tests.team", PATIENCE=PATIENCE_SECONDS, LOOK_EVERY=3):
            done = await asyncio.gather(*map(write, cases), return_exceptions=True)
    pairs = [pair for pair in done if isinstance(pair, Pair)]
    if failed := [
        f"{case.name} could not be run: {getattr(error, 'exceptions', [error])[0]!r}"
        for case, error in zip(cases, done, strict=True)
        if not isinstance(error, Pair)
    ]:
        raise SetupError("\n".join([*failed, f"The other {len(pairs)} are in {out}."]))
    print(report.wishes(pairs))
    return report.meets_wishes(pairs)


def main() -> int:
    parser = argparse.ArgumentParser("python -m evals.writing", description=__doc__)
    add = parser.add_argument
    add("--cases", type=Path, default=OWN_CASES, metavar="FILE")
    add("--out", type=Path, default=Path("pairs.jsonl"), metavar="FILE", help="a new file")
    add("--check", action="store_true", help="validate the cases, and run none")
    add("--only", metavar="WHICH", help="lines and names, such as 1-5,founder")
    add("--jobs", type=int, metavar="N", help="how many cases run side by side (default: all)")
    given = vars(parser.parse_args())
    if given["jobs"] is not None and given["jobs"] < 1:
        parser.error("--jobs must be 1 or more")
    out = given.pop("out")
    return exit_code(partial(write_pairs, out=out), Options(**given))


if __name__ == "__main__":
    sys.exit(main())
