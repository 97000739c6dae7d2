"""Keeps to Slack's rate limits, and lets what matters most go first."""

import asyncio
import heapq
from itertools import count
from time import monotonic
from typing import NamedTuple


class Rate(NamedTuple):
    per_second: float
    burst: int


class Pace(NamedTuple):
    posts_per_channel: Rate = Rate(1, 3)
    # Tier 3 is 50 a minute: this rate and its burst stay within that in any minute.
    tier_3: Rate = Rate(44 / 60, 6)
    tier_4: Rate = Rate(90 / 60, 10)
    live_text_seconds: float = 1.4
    # How long a post whose answer was lost is given to show up, before it is looked for.
    settle_seconds: float = 2
    # And how long after that it might still land, beside the one that was sent in its place.
    lands_late_seconds: float = 45
    retry_seconds: float = 1
    # How soon timers notice what another process wrote.
    sweep_seconds: float = 2


class Budget:
    """A token bucket whose waiters leave in order of rank, lowest first."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._tokens = float(rate.burst)
        self._counted_at = monotonic()
        self._waiting: list[tuple[tuple[float, ...], int, bool, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._timer: asyncio.TimerHandle | None = None

    async def take(self, rank: tuple[float, ...], *, can_wait: bool = False) -> None:
        """While all who wait can wait, half of the burst is kept for whoever comes next."""
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (rank, next(self._arrivals), can_wait, granted))
        # Not at once: others who arrive in this same pass of the loop may outrank this one.
        self._grant_in(0)
        await granted

    def pause(self, seconds: float) -> None:
        self._refill()
        self._tokens = min(self._tokens, 1 - seconds * self._rate.per_second)

    def _grant(self) -> None:
        self._refill()
        while self._waiting and self._tokens >= self._needed():
            *_, granted = heapq.heappop(self._waiting)
            if not granted.done():
                self._tokens -= 1
                granted.set_result(None)
        if self._waiting:
            self._grant_in((self._needed() - self._tokens) / self._rate.per_second)

    def _needed(self) -> int:
        all_can_wait = all(can_wait for _, _, can_wait, _ in self._waiting)
        return 1 + self._rate.burst // 2 * all_can_wait

    def _grant_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._grant)

    def _refill(self) -> None:
        now = monotonic()
        earned = (now - self._counted_at) * self._rate.per_second
        self._tokens, self._counted_at = min(self._rate.burst, self._tokens + earned), now
