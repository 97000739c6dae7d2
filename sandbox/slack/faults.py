"""Failures and delays that a test asks for."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from sandbox.slack.protocol import Json

When = Callable[[Json], object]


@dataclass(eq=False)
class _Trap:
    method: str
    when: When | None
    times: int


@dataclass(eq=False)
class Failure(_Trap):
    how: str


@dataclass(eq=False)
class Hold(_Trap):
    """Stops one call, before or after it takes effect."""

    _reached: asyncio.Event = field(default_factory=asyncio.Event)
    _released: asyncio.Event = field(default_factory=asyncio.Event)

    async def reached(self, timeout: float = 10) -> None:  # noqa: ASYNC109
        await asyncio.wait_for(self._reached.wait(), timeout)

    def release(self) -> None:
        self._released.set()

    async def withhold(self) -> None:
        self._reached.set()
        await self._released.wait()


T = TypeVar("T", bound=_Trap)


def spring(traps: list[T], method: str, args: Json) -> T | None:
    """The first trap that this call falls into, if any."""
    for trap in traps:
        if trap.times > 0 and trap.method == method and (trap.when is None or trap.when(args)):
            trap.times -= 1
            return trap
    return None
