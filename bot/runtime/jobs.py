"""Runs turns as Docket jobs, one at a time in each thread. Docket is refilled from the store."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from datetime import timedelta
from time import time
from typing import Any
from uuid import uuid4

import structlog
from docket import ConcurrencyLimit, Docket, Worker
from redis.exceptions import RedisError

from bot.runtime.redis_docket import RedisDocket
from bot.settings import Settings
from copydesk.campaigns.campaign import Turn
from copydesk.store import Store
from copydesk.store.fence import LeaseLost
from copydesk.store.leases import seize_lease

THREADS_AT_ONCE = 200
SWEEP_SECONDS = 2
_LEASES_A_KEY = 10

log = structlog.get_logger()


class Jobs:
    def __init__(
        self, settings: Settings, store: Store, take_turns: Callable[[str], Awaitable[None]]
    ) -> None:
        self._redis_url = settings.redis_url
        self._lease = timedelta(seconds=settings.copydesk_lease_seconds)
        self._store = store
        self._take_turns = take_turns
        self._running: dict[str, asyncio.Task[Any]] = {}
        self.takes_more = True

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    async def run(self) -> None:
        one_at_a_time = ConcurrencyLimit("thread", max_concurrent=1)

        async def work_on(thread: str, _limit: ConcurrencyLimit = one_at_a_time) -> None:
            await self._work_on(thread)

        async with (
            self._docket() as docket,
            Worker(
                docket,
                name=uuid4().hex,
                concurrency=THREADS_AT_ONCE,
                redelivery_timeout=self._lease,
                reconnection_delay=timedelta(seconds=1),
            ) as worker,
            asyncio.TaskGroup() as group,
        ):
            docket.register(work_on)
            group.create_task(worker.run_forever())
            try:
                await self._keep_filling(docket, work_on)
            finally:
                # The worker would wait for them. They carry on from their checkpoints next time.
                for task in self._running.values():
                    task.cancel()

    async def _keep_filling(self, docket: Docket, job: Callable[[str], Awaitable[None]]) -> None:
        async for turns in self._store.queue(Turn, "open", every=SWEEP_SECONDS):
            for turn in turns if self.takes_more else ():
                if turn.thread in self._running:
                    continue
                try:
                    await docket.add(job, key=self._key_of(turn))(turn.thread)
                except RedisError as error:
                    log.warning("could not queue a turn; will retry", reason=type(error).__name__)
                    break

    def _key_of(self, turn: Turn) -> str:
        """Docket ignores a key that it knows, even if it has mislaid the job. So keys run out.

        A spare job waits for the thread's running one, and then finds nothing to do.
        """
        period = time() // (_LEASES_A_KEY * self._lease.total_seconds())
        return f"{turn.id}:{turn.attempt}:{period:.0f}"

    async def _work_on(self, thread: str) -> None:
        """A turn that is left open here is queued again by some process's sweep."""
        task = asyncio.current_task()
        if not (task and self.takes_more) or thread in self._running:
            return
        self._running[thread] = task
        try:
            # Docket gives a frozen worker's job to another, but does not stop the first.
            async with seize_lease(self._store, thread) if self._redis_url else nullcontext():
                await self._take_turns(thread)
        except LeaseLost:
            log.warning("another process has taken over this thread", thread=thread)
        finally:
            del self._running[thread]

    def _docket(self) -> Docket:
        if self._redis_url:
            return RedisDocket(self._redis_url.get_secret_value())
        return Docket(f"copydesk-{uuid4().hex}", url="memory://", execution_ttl=timedelta(0))
