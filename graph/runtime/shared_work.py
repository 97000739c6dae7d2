"""Work that several steps need, and that the first of them does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary


@dataclass
class _Result:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    text: str | None = None


class SharedWork:
    """Nothing is stored: after a crash, or once no step holds a result, the work is done again."""

    def __init__(self) -> None:
        self._results: WeakValueDictionary[str, _Result] = WeakValueDictionary()

    @asynccontextmanager
    async def held(self, key: str, work: Callable[[], Awaitable[str]]) -> AsyncIterator[str]:
        result = self._results.setdefault(key, _Result())
        async with result.lock:
            if result.text is None:
                result.text = await work()
        yield result.text
