"""Keeps the garbage collector's pauses short and rare, because Slack's acks wait for them."""

import asyncio
import gc
import sys

# Few objects in a young pass, and few young passes to each middle one, keep both short.
_YOUNG_OBJECTS, _YOUNG_PASSES, _NEVER = 4000, 1, 2**30
# In Python's memory blocks. It is about 50 MB, which is more than the largest kit takes.
GROWTH = 500_000
# An import's records are gone again before then.
LASTING_MINUTES = 3
# A few blocks can hold a large file, so growth alone would not find all garbage.
LONGEST_MINUTES = 60


class FullPasses:
    """Says when one is worth its pause, which is 0.1 s beside the largest kit.

    Python's own rule counts objects that have since been freed, so it picks the busiest moments.
    """

    def __init__(self, blocks: int) -> None:
        self._blocks_before = blocks
        self._minutes = self._minutes_grown = 0

    def is_due(self, blocks: int) -> bool:
        """Ask once a minute."""
        self._minutes += 1
        has_grown = blocks > self._blocks_before + GROWTH
        self._minutes_grown = self._minutes_grown + 1 if has_grown else 0
        return self._minutes_grown >= LASTING_MINUTES or self._minutes >= LONGEST_MINUTES


def pace_the_collector() -> None:
    """Call it once, on the event loop, when start-up is over."""
    # A full pass over all that was imported would take 0.3 s.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, _YOUNG_PASSES, _NEVER)
    loop = asyncio.get_running_loop()

    def look(passes: FullPasses) -> None:
        if passes.is_due(sys.getallocatedblocks()):
            gc.collect()
            passes = FullPasses(sys.getallocatedblocks())
        loop.call_later(60, look, passes)

    loop.call_later(60, look, FullPasses(sys.getallocatedblocks()))
