"""Runs campaigns under kills and faults, and reconciles what went out with what was approved."""

import argparse
import asyncio
import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.chaos.run import run
from tests.redis_server import PROGRAM


def main(stores, **options):
    columns, failed = [], False
    for store in stores:
        folder = Path(mkdtemp(prefix=f"copydesk-chaos-{store}-"))
        print(f"Running on {store}. If it fails, its logs stay in {folder}", file=sys.stderr)
        figures, violations = asyncio.run(run(store, folder, **options))
        columns.append(figures | {"Violations": len(violations)})
        for violation in violations:
            print(f"VIOLATION on {store}: {violation}", flush=True)
            failed = True
        if not violations:
            shutil.rmtree(folder)
    print(f"| Seed {options['seed']} | {' | '.join(stores)} |\n|---|{'---|' * len(stores)}")
    for name in dict.fromkeys(name for column in reversed(columns) for name in column):
        print(f"| {name} | {' | '.join(str(column.get(name, 0)) for column in columns)} |")
    return failed


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--stores", nargs="+", choices=["sqlite", "redis"], default=["sqlite", "redis"])
parser.add_argument("--campaigns", type=int, default=100)
parser.add_argument("--standing", type=int, help="series and feeds: a fifth as many, unless given")
parser.add_argument("--kills", type=int, default=100)
parser.add_argument("--seed", type=int, default=1)
for control, does in {
    "no-look-up": "resend blindly",
    "no-brakes": "send while a Skip or a pause waits to be handled",
    "no-holds": "say that a post is on hold, and let it go",
    "no-walls": "show anything anywhere",
}.items():
    parser.add_argument(
        f"--{control}",
        dest="controls",
        action="append_const",
        const=control,
        default=[],
        help=f"{does}, which must fail",
    )
arguments = parser.parse_args()
if "redis" in arguments.stores and not PROGRAM:
    parser.error("install redis-server, name it in TEST_REDIS_SERVER, or pass --stores sqlite")
if arguments.standing is None:
    arguments.standing = arguments.campaigns // 5
sys.exit(main(**vars(arguments)))
