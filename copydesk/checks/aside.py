"""Runs a check away from the event loop."""

import asyncio
from contextlib import suppress

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process

from copydesk.checks import Checked, Copy, Rules, check

# More take so long that a thread, which shares the interpreter, would slow the acks to Slack.
MOST_SOURCES_ON_A_THREAD = 500
MOST_CHARACTERS_ON_A_THREAD = 50_000
# The process keeps the sources parsed, and a second one would have to parse them again.
_ONE_PROCESS = CapacityLimiter(1)


async def check_aside(copy: Copy, rules: Rules) -> Checked:
    sizes = [len(source.text) for source in rules.sources or ()]
    if len(sizes) > MOST_SOURCES_ON_A_THREAD or sum(sizes) > MOST_CHARACTERS_ON_A_THREAD:
        # A host's signal to stop ends that process at once, while this one finishes its work.
        with suppress(BrokenWorkerProcess):
            return await to_process.run_sync(check, copy, rules, limiter=_ONE_PROCESS)
    return await asyncio.to_thread(check, copy, rules)
