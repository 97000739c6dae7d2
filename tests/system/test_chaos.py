"""A short `make chaos`."""

import asyncio
import sys

import pytest

from tests.conftest import ROOT
from tests.processes import start
from tests.redis_server import PROGRAM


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
async def test_the_promises_hold_on_both_stores_but_not_without_the_look_up(tmp_path):
    # Side by side, because each spends much of its time waiting.
    *sound, (code, said) = await asyncio.gather(
        chaos("--stores sqlite --campaigns 5 --kills 5", tmp_path),
        chaos("--stores redis --campaigns 4 --kills 4", tmp_path),
        chaos("--stores sqlite --campaigns 1 --kills 0 --no-look-up", tmp_path),
    )
    for its_code, it_said in sound:
        assert its_code == 0, it_said
    assert code == 1, said
    assert "doubled message" in said
    assert "doubled publication" in said
