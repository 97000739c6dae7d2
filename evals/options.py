"""The command line that the evaluations share."""

import argparse
import asyncio
import gc
import re
import sys
from collections.abc import Callable, Collection, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel

from bot.runtime.logs import configure_logs
from bot.settings import load_settings
from copydesk.errors import SetupError
from evals.lines import read_lines
from evals.models import Writing

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Options:
    cases: Path
    only: str | None = None
    writing: Writing = "stand-in"
    record: Path | None = None
    replay: Path | None = None
    jobs: int | None = None
    threads: bool = False
    check: bool = False

    def chosen(self, shape: type[M], groups_of: Callable[[M], Collection[str]]) -> dict[int, M]:
        """The cases to run, by line."""
        if not (cases := read_lines(self.cases, shape)):
            raise SetupError(f"{self.cases} has no cases.")
        if self.only is None:
            return cases
        chosen: dict[int, M] = {}
        for part in map(str.strip, self.only.split(",")):
            if span := re.fullmatch(r"(\d+)(?:-(\d+))?", part):
                lines = range(int(span[1]), int(span[2] or span[1]) + 1)
                found = {line: case for line, case in cases.items() if line in lines}
            else:
                found = {line: case for line, case in cases.items() if part in groups_of(case)}
            if not found:
                groups = sorted({group for case in cases.values() for group in groups_of(case)})
                raise SetupError(
                    f"--only: {part!r} matches no case. The lines run to {max(cases)}, "
                    f"and the groups are: {', '.join(groups)}."
                )
            chosen |= found
        return dict(sorted(chosen.items()))


def parse(name: str, about: str, own_cases: Path | None) -> Options:
    parser = argparse.ArgumentParser(f"python -m {name}", description=about)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--cases", type=Path, default=own_cases, required=not own_cases, metavar="FILE")
    add("--check", action="store_true", help="validate the cases, and run none")
    add("--only", metavar="WHICH", help="lines and groups, such as 1-25,40,moves")
    add(
        "--writing",
        choices=get_args(Writing),
        default="stand-in",
        help="who answers every prompt that is not the reader's (default: stand-in)",
    )
    either("--record", type=Path, metavar="FILE", help="add the model's replies to this file")
    either("--replay", type=Path, metavar="FILE", help="answer from this file, with no model")
    add("--jobs", type=int, metavar="N", help="how many cases run side by side")
    add("--threads", action="store_true", help="print every case and its thread")
    options = Options(**vars(parser.parse_args()))
    if options.jobs is not None and options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    return options


def exit_code(score: Callable[[Options], Coroutine[Any, Any, bool]], options: Options) -> int:
    # Otherwise each full collection walks all that was imported, and holds up Slack's acks.
    gc.freeze()
    try:
        configure_logs(load_settings(), quiet=True)
        return 0 if asyncio.run(score(options)) else 1
    except SetupError as fault:
        print(fault, file=sys.stderr)
        return 2
