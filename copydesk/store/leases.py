"""Leases give a job to one process at a time. No two machines' clocks are compared."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from time import monotonic

from copydesk.store.backend import Key
from copydesk.store.fence import FENCE, Fence, LeaseLost
from copydesk.store.records import Record
from copydesk.store.transactions import Store, Transaction

_BEATS_A_LEASE = 5


class Lease(Record):
    """Only its revision matters. It is never deleted, so that no revision comes round again."""

    table = "lease"


class Heartbeat(Record):
    """Renews a lease. It is a separate record, so that renewing keeps the fencing token."""

    table = "pulse"
    holder: int
    beat: int = 0


@asynccontextmanager
async def seize_lease(store: Store, name: str) -> AsyncIterator[None]:
    """Takes the lease at once, for a job that Docket handed out. An earlier holder cannot write."""
    token = FENCE.set(await store.run(_take, name))
    try:
        yield
    finally:
        FENCE.reset(token)


async def hold_lease(
    store: Store, name: str, seconds: float, duty: Callable[[], Awaitable[None]]
) -> None:
    """Waits for the lease, and does the duty until it is lost."""
    fence = await _wait_for(store, name, seconds)
    token = FENCE.set(fence)
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(_keep_beating(store, name, seconds))
            await duty()
    except* LeaseLost:
        pass
    finally:
        # So that a successor need not wait out the lease.
        with suppress(LeaseLost, TimeoutError):
            async with asyncio.timeout(2):
                await store.run(_release, name)
        FENCE.reset(token)


async def _wait_for(store: Store, name: str, seconds: float) -> Fence:
    last, since = None, monotonic()

    async def take_if_still(tx: Transaction, seen: Heartbeat | None) -> Fence | None:
        if await tx.find(Heartbeat, name) != seen:
            return None
        fence = await _take(tx, name)
        tx.put(Heartbeat(id=name, holder=fence.revision))
        return fence

    async for _ in store.changes(Heartbeat, every=seconds / _BEATS_A_LEASE):
        if (heartbeat := await store.find(Heartbeat, name)) != last:
            last, since = heartbeat, monotonic()
        is_free = heartbeat is None or monotonic() - since > seconds
        if is_free and (fence := await store.run(take_if_still, heartbeat)):
            return fence
    raise AssertionError("unreachable")


async def _take(tx: Transaction, name: str) -> Fence:
    await tx.find(Lease, name)
    tx.put(Lease(id=name))
    key = Key(Lease.table, name)
    return Fence(key, tx.expected.revisions[key] + 1)


async def _keep_beating(store: Store, name: str, seconds: float) -> None:
    async def beat(tx: Transaction) -> None:
        heartbeat = await tx.find(Heartbeat, name)
        if heartbeat is None:
            # It has not been taken over if the whole store has gone.
            await own.require_lease()
            raise LeaseLost(name)
        tx.put(heartbeat.but(beat=heartbeat.beat + 1))

    # A store of its own, so that a long transaction does not hold up the heartbeat.
    own = Store(store.backend)
    while True:
        await asyncio.sleep(seconds / _BEATS_A_LEASE)
        await own.run(beat)


async def _release(tx: Transaction, name: str) -> None:
    if heartbeat := await tx.find(Heartbeat, name):
        tx.delete(heartbeat)
