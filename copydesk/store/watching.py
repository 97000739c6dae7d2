"""Lets loops sleep until the store changes."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from time import monotonic

from copydesk.store.records import Record

# A loop rests this many times as long as it worked, so a burst of writes cannot make it spin.
_REST_RATIO = 4
_MAX_REST_SECONDS = 0.2
# A busy loop would keep every record that is written meanwhile. Past this, it reads its index.
MOST_KEPT = 256


class Watcher:
    def __init__(self) -> None:
        self._changed = asyncio.Event()
        self._written: dict[str, Record | None] | None = None

    def wake(self, written: Mapping[str, Record | None] | None) -> None:
        """With None when what was written is not known."""
        if written is None or len(self._written or ()) + len(written) > MOST_KEPT:
            self._written = None
        elif self._written is not None:
            self._written.update(written)
        self._changed.set()

    async def rounds(self, every: float) -> AsyncIterator[list[Record] | None]:
        """What was put since the last round, or None when anything may have changed."""
        sweep_at = 0.0
        while True:
            self._changed.clear()
            began, written, self._written = monotonic(), self._written, {}
            if written is None or began >= sweep_at:
                sweep_at = began + every
                yield None
            else:
                yield [record for record in written.values() if record]
            await asyncio.sleep(min(_REST_RATIO * (monotonic() - began), _MAX_REST_SECONDS))
            with suppress(TimeoutError):
                async with asyncio.timeout(sweep_at - monotonic()):
                    await self._changed.wait()
