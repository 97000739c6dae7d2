"""Caches web searches for a few minutes."""

import asyncio
import time
from collections.abc import Callable

from cachetools import TTLCache

from graph.web.contracts import Hit, Search

MAX_QUERIES = 256


def cached(
    search: Search, seconds: float = 300, clock: Callable[[], float] = time.monotonic
) -> Search:
    """Remember answers, but not failures. A query that is under way is joined, not repeated."""
    answers = TTLCache[str, list[Hit], float](MAX_QUERIES, seconds, clock)
    running: dict[str, asyncio.Task[list[Hit]]] = {}

    async def ask(key: str, query: str) -> list[Hit]:
        try:
            hits = answers[key] = await search(query)
            return hits
        finally:
            del running[key]

    async def cached_search(query: str) -> list[Hit]:
        key = " ".join(query.casefold().split())
        if (hits := answers.get(key)) is None:
            if key not in running:
                running[key] = asyncio.create_task(ask(key, query))
            # Unlike a plain await, waiting leaves the task running if this caller is cancelled.
            task = running[key]
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.wait([task])
            hits = task.result()
        return list(hits)

    return cached_search
