"""The `copydesk` command with the tests' fetcher, because the real one refuses loopback pages.

If BENCH_BLOCKS names a file, each time that the event loop is blocked is written there.
"""

import asyncio
import os
import time

import bot.app
from bot.cli import main
from tests.web import LocalWeb

BEAT_SECONDS = 0.005
run_bot = bot.app.run_bot


async def note_blocks(path):
    with open(path, "w", buffering=1) as notes:  # noqa: ASYNC230, PTH123
        while True:
            due = time.time() + BEAT_SECONDS
            await asyncio.sleep(BEAT_SECONDS)
            if (late := time.time() - due) > BEAT_SECONDS:
                print(due, late, file=notes)


async def launched(*args):
    path = os.environ.get("BENCH_BLOCKS")
    watching = path and asyncio.create_task(note_blocks(path))
    await run_bot(*args, fetcher=LocalWeb().fetcher())
    if watching:
        watching.cancel()


if __name__ == "__main__":
    bot.app.run_bot = launched
    main()
