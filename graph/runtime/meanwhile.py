"""Does slow work while a model answers, when the processor is free."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

# A plan's steps reach the same point together, and all of their calls should go out first.
_HEAD_START_SECONDS = 0.3


async def meanwhile(calls: Awaitable[T], work: Callable[[], Awaitable[U]]) -> tuple[T, U]:
    asking = asyncio.ensure_future(calls)
    try:
        await asyncio.wait([asking], timeout=_HEAD_START_SECONDS)
        done = await work()
        return await asking, done
    finally:
        asking.cancel()
