"""How a loop works on many things at once, and on each in order."""

import asyncio
from collections.abc import Awaitable, Callable


class KeyedTasks:
    """Runs `work(key)` side by side for different keys, and never twice at once for one."""

    def __init__(self, group: asyncio.TaskGroup, work: Callable[[str], Awaitable[object]]) -> None:
        self._group = group
        self._work = work
        self._asked_again: dict[str, bool] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._asked_again)

    def start(self, key: str) -> None:
        if key not in self._asked_again:
            self._group.create_task(self._run(key))
        self._asked_again[key] = True

    async def _run(self, key: str) -> None:
        try:
            while self._asked_again[key]:
                self._asked_again[key] = False
                await self._work(key)
        finally:
            del self._asked_again[key]
