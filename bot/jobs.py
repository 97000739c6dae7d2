"""Runs turns on Docket, one thread's at a time. The store is the queue's truth, and refills it."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any
from uuid import uuid4

from docket import ConcurrencyLimit, Docket, Worker

from copydesk.campaigns import Turn
from copydesk.store import Store

THREADS_AT_ONCE = 200
LEASE = timedelta(seconds=30)
SWEEP_SECONDS = 5


async def run_turns(store: Store, take_turns: Callable[[str], Awaitable[None]]) -> None:
    running: set[asyncio.Task[Any]] = set()
    one_at_a_time = ConcurrencyLimit("thread", max_concurrent=1)

    async def drain(thread: str, _limit: ConcurrencyLimit = one_at_a_time) -> None:
        if task := asyncio.current_task():
            running.add(task)
            task.add_done_callback(running.discard)
        await take_turns(thread)

    docket = Docket(f"copydesk-{uuid4().hex}", url="memory://", execution_ttl=timedelta(0))
    async with (
        docket,
        Worker(docket, concurrency=THREADS_AT_ONCE, redelivery_timeout=LEASE) as worker,
    ):
        docket.register(drain)
        async with asyncio.TaskGroup() as group:
            group.create_task(worker.run_forever())
            try:
                async for _ in store.changes(Turn, every=SWEEP_SECONDS):
                    for turn in await store.scan(Turn, "open"):
                        await docket.add(drain, key=f"{turn.id}:{turn.attempt}")(turn.thread)
            finally:
                # The worker would wait for them. They carry on from their checkpoints next time.
                for task in running:
                    task.cancel()
