"""The loop that sets a timer for each post that soon needs attention."""

import asyncio
from functools import partial
from weakref import WeakValueDictionary

from copydesk.outbox.previews import retire_previews
from copydesk.posts.post import Post
from copydesk.store import Store, Transaction
from scheduler.alarms import ARMED_AT_ONCE, Alarms
from scheduler.delivery import handle_alarm
from scheduler.follow_ups.digests import MorningDigests
from scheduler.pauses.backlog import hold_overdue
from scheduler.pauses.pausing import (
    announce,
    ask_about_held,
    brand_pauses,
    current_pause,
    ending_pauses,
    hold_passed,
)
from scheduler.pauses.restoring import tell_other_channels


class Timers:
    def __init__(self, store: Store, digests: MorningDigests, sweep_seconds: float) -> None:
        self._store = store
        self._digests = digests
        self._sweep_seconds = sweep_seconds
        self._alarms = Alarms(store.clock)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self) -> None:
        with self._alarms.running():
            async for _ in self._store.changes(Post, every=self._sweep_seconds):
                while await self._store.run_now(_hold_overdue):
                    pass
                await self._arm()
                await announce(self._store)
                await self._store.run_now(tell_other_channels)
                await self._store.run_now(retire_previews)
                await self._digests.look(self._store)

    async def _arm(self) -> None:
        soon = await self._store.scan(
            Post, "alarm", up_to=self._alarms.horizon, limit=ARMED_AT_ONCE
        )
        self._alarms.arm(
            {p.id: (p.alarm, partial(self._ring, p.id, p.thread)) for p in soon if p.alarm}
        )

    async def _ring(self, post_id: str, thread: str) -> None:
        # The first alarm of a thread often answers the others too.
        async with self._turns.setdefault(thread, asyncio.Lock()):
            await self._store.run_now(handle_alarm, post_id)


async def _hold_overdue(tx: Transaction) -> bool:
    """Holds back a batch of overdue posts, for a pause or for downtime. False when none is left."""
    if ending := await ending_pauses(tx):
        await ask_about_held(tx, ending[0])
        return True
    if everything := await current_pause(tx):
        return await hold_passed(tx, everything)
    for pause in await brand_pauses(tx):
        if await hold_passed(tx, pause):
            return True
    return await hold_overdue(tx)
