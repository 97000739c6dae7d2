"""Slack's rate limits as token buckets: a burst passes, a sustained excess does not."""

import math
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Limit:
    per_minute: int
    burst: int
    per_channel: bool = False


TIER_2 = Limit(per_minute=20, burst=20)
TIER_3 = Limit(per_minute=50, burst=50)
TIER_4 = Limit(per_minute=100, burst=100)
GENEROUS = Limit(per_minute=600, burst=600)
ONE_A_SECOND = Limit(per_minute=60, burst=10, per_channel=True)


class RateLimits:
    def __init__(self) -> None:
        self._buckets: dict[tuple[str, str], tuple[float, float]] = {}

    def retry_after(self, method: str, limit: Limit, channel: str) -> int:
        """Count one call and return 0, or return the seconds until there is room for it."""
        key = (method, channel if limit.per_channel else "")
        now, per_second = time.monotonic(), limit.per_minute / 60
        tokens, then = self._buckets.get(key, (limit.burst, now))
        tokens = min(limit.burst, tokens + (now - then) * per_second)
        if tokens < 1:
            return math.ceil((1 - tokens) / per_second)
        self._buckets[key] = (tokens - 1, now)
        return 0
