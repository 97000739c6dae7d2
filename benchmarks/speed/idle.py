"""How soon an idle bot answers, and the command line."""

import asyncio
import subprocess
import time
from functools import partial

from benchmarks.speed import work
from benchmarks.speed.report import Row
from benchmarks.speed.rig import CHANNELS, COPYDESK, ROOT, open_rig


async def reply(options):
    waits = []
    async with open_rig() as rig, rig.serving():
        for n in range(options.runs):
            thread = await rig.mention(work.brief(3), CHANNELS[n % len(CHANNELS)])
            waits.append((float((await thread.card()).ts) - float(thread.ts)) * 1000)
            await thread.plan()
            await asyncio.sleep(1)
    yield Row("Mention to first visible reply, idle", waits, "{:.0f} ms", "under", 300)
    yield Row("… the first after a start", waits[:1], "{:.0f} ms")


async def cli(options):
    async with open_rig() as rig:
        post = "It keeps drinks cold for 24 hours."
        (rig.folder / "facts.md").write_text(f"{post} See example.com")
        run = partial(subprocess.run, capture_output=True, check=True, cwd=rig.folder)
        for words, link in (
            ("--help", ""),
            ("check --network x", ""),
            ("check --network x", " example.com"),
            ("check --network x --facts facts.md", ""),
            ("check --network x --facts facts.md", " example.com"),
        ):
            seconds, typed = [], (post + link).encode()
            for _ in range(options.runs + 1):
                began = time.time()
                run([COPYDESK, *words.split()], input=typed, env={"PYTHONPATH": str(ROOT)})
                seconds.append(time.time() - began)
            # The first run may have had to compile the code.
            name = f"`copydesk {words}`{link and ', on a post with a link'}"
            yield Row(name, seconds[1:], "{:.2f} s", "under", 0.5)
