"""A short `make chaos`."""

import asyncio
import re
import sys

import pytest

from tests.conftest import ROOT
from tests.processes import start
from tests.redis_server import PROGRAM

PLAYED = ("Pauses by the command", "Outages of users.info", "Skips with a call under way")


async def chaos(options, folder):
    """The exit code and all that it said."""
    arguments = ("-m", "benchmarks.chaos", "--seed", "1", *options.split())
    process = await start(*arguments, cwd=ROOT, env={"TMPDIR": str(folder)}, command=sys.executable)
    try:
        said = b"".join(await process.communicate()).decode()
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, said


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.skipif(not PROGRAM, reason="no Redis was found")
async def test_the_promises_hold_on_both_stores_but_not_without_a_safeguard(tmp_path):
    # Side by side, because each spends much of its time waiting.
    *sound, blind, unbraked = await asyncio.gather(
        chaos("--stores sqlite --campaigns 5 --kills 5", tmp_path),
        chaos("--stores redis --campaigns 4 --kills 4", tmp_path),
        chaos("--stores sqlite --campaigns 1 --kills 0 --no-look-up", tmp_path),
        chaos("--stores sqlite --campaigns 2 --kills 0 --no-brakes", tmp_path),
    )
    for code, said in sound:
        assert code == 0, said
        for played in PLAYED:
            assert re.search(rf"\| {played} \| [1-9]", said), said
    for (code, said), faults in (
        (blind, ["doubled message", "doubled publication"]),
        (unbraked, ["after a Skip: a reminder", "after a pause: a publication"]),
    ):
        assert code == 1, said
        assert all(fault in said for fault in faults), said
