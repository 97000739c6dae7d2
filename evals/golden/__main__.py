"""Runs the golden briefs, or those that are named."""

import argparse
import asyncio
import json
import sys
from collections import defaultdict
from pathlib import Path
from time import monotonic
from typing import get_args

from bot.cli.processes import chosen_model
from bot.runtime.logs import configure_logs
from bot.settings import load_settings
from evals.golden import contenders
from evals.golden.scoring import score
from evals.models import Writing, new_tally, routed
from tests import team

CONTENDERS = {"copydesk": contenders.copydesk, "plain": contenders.plain_prompt}


async def main(names: list[str], only: str | None, writing: Writing) -> None:
    lines = Path(__file__).with_name("briefs.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if not names or case["name"] in names]
    # The stand-in has no answer to the plain prompt.
    playing = ["copydesk"] if writing == "stand-in" else [only] if only else list(CONTENDERS)
    totals: dict[str, dict[str, list[int]]] = defaultdict(lambda: {who: [0, 0] for who in playing})
    seconds = dict.fromkeys(playing, 0)
    settings = load_settings().or_local_model()
    async with chosen_model(settings, fall_back=False) as model, routed(writing):
        new_tally()
        for case in cases:
            for name in playing:
                started = monotonic()
                posts = await CONTENDERS[name](case, model.settings)
                took, scores = round(monotonic() - started), score(case, posts)
                seconds[name] += took
                for measure, counts in scores.items():
                    totals[measure][name] = [
                        a + b for a, b in zip(totals[measure][name], counts, strict=True)
                    ]
                shown = [[p.network, p.time, p.copy.whole, p.marked] for p in posts]
                detail = {
                    "brief": case["name"],
                    "by": name,
                    "seconds": took,
                    "posts": shown,
                    "scores": scores,
                }
                print(json.dumps(detail, ensure_ascii=False), file=sys.stderr, flush=True)
    print(f"| {model.label} | {' | '.join(playing)} |\n|---|{'---|' * len(playing)}")
    for measure, row in sorted(totals.items()):
        print(f"| {measure} | {' | '.join(f'{hits} of {n}' for hits, n in row.values())} |")
    print(f"| Seconds in all | {' | '.join(map(str, seconds.values()))} |")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*")
parser.add_argument("--only", choices=CONTENDERS)
parser.add_argument(
    "--writing",
    choices=get_args(Writing),
    default="model",
    help="with stand-in, the model only reads each brief, which settles counts, networks and times",
)
team.PATIENCE = 1800
configure_logs(load_settings(), quiet=True)
asyncio.run(main(**vars(parser.parse_args())))
