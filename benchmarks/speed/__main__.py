"""Measures speed, cost and scale. docs/performance.md has the method."""

import argparse
import asyncio
import sys
import time
import traceback

from benchmarks.speed import blocks, brakes, campaign, facts, follow_ups, idle, load, scheduled
from benchmarks.speed.report import HEADING

MEASURES = {
    "campaign": campaign.campaign,
    "defaults": campaign.defaults,
    "tokens": campaign.tokens,
    "crowd": load.crowd,
    "reply": idle.reply,
    "follow-up": follow_ups.follow_up,
    "reminders": scheduled.reminders,
    "startup": scheduled.startup,
    "pause": brakes.pause,
    "facts": facts.facts,
    "blocks": blocks.blocks,
    "overdue": brakes.overdue,
    "flood": load.flood,
    "cli": idle.cli,
}


class Options(argparse.Namespace):
    def scaled(self, count):
        return max(2, round(count * self.scale))


async def main(options):
    failures = 0
    print(HEADING, flush=True)
    for name in options.measures or MEASURES:
        began = time.time()
        try:
            async for row in MEASURES[name](options):
                print(row, flush=True)
        except Exception:
            traceback.print_exc()
            print(f"| `{name}` | failed | | | **no** |", flush=True)
            failures += 1
        print(f"{name} took {time.time() - began:.0f} s", file=sys.stderr)
    return failures


parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--scale", type=float, default=1, help="a share of each count, for a trial")
parser.add_argument("--no-peers", action="store_true", help="measure only Copydesk in campaign")
options = parser.parse_args(namespace=Options())
if unknown := set(options.measures) - set(MEASURES):
    parser.error(f"no such measure: {', '.join(unknown)}")
if options.runs < 1 or not 0 < options.scale <= 1:
    parser.error("--runs must be above 0, and --scale above 0 and at most 1")
sys.exit(asyncio.run(main(options)))
