"""APScheduler timers for the next few minutes. They are refilled from the store after a restart."""

import asyncio
from datetime import UTC, datetime, timedelta
from weakref import WeakValueDictionary

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from copydesk.clock import system_clock
from copydesk.posts.post import Post
from copydesk.store import Store, Transaction
from scheduler.delivery import handle_alarm
from scheduler.follow_ups.digests import MorningDigests
from scheduler.moves.spacing import retire_previews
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

HORIZON = timedelta(minutes=5)
ARMED_AT_ONCE = 200


class Timers:
    def __init__(self, store: Store, digests: MorningDigests, sweep_seconds: float) -> None:
        self._store = store
        self._digests = digests
        self._sweep_seconds = sweep_seconds
        # By default a job that is one second late is dropped.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._armed: dict[str, datetime] = {}
        self._ringing: set[str] = set()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self) -> None:
        self._armed.clear()
        self._scheduler.start()
        try:
            async for _ in self._store.changes(Post, every=self._sweep_seconds):
                while await self._store.run_now(_hold_overdue):
                    pass
                await self._arm()
                await announce(self._store)
                await self._store.run_now(tell_other_channels)
                await self._store.run_now(retire_previews)
                await self._digests.look(self._store)
        finally:
            self._scheduler.shutdown(wait=False)

    async def _arm(self) -> None:
        soon = (self._store.clock() + HORIZON).timestamp()
        posts = await self._store.scan(Post, "alarm", up_to=soon, limit=ARMED_AT_ONCE)
        wanted = {post.id: post.alarm for post in posts if post.alarm}
        threads, now = {post.id: post.thread for post in posts}, self._store.clock()
        for post_id, at in wanted.items():
            # An overdue post is armed again: its timer failed, or the machine was asleep.
            if post_id not in self._ringing and (self._armed.get(post_id) != at or at <= now):
                self._scheduler.add_job(
                    self._ring,
                    "date",
                    run_date=system_clock() + (at - now),
                    args=(post_id, threads[post_id]),
                    id=post_id,
                    replace_existing=True,
                )
        self._armed = {id: at for id, at in wanted.items() if id not in self._ringing}

    async def _ring(self, post_id: str, thread: str) -> None:
        self._ringing.add(post_id)
        try:
            # The first alarm of a thread often answers the others too.
            async with self._turns.setdefault(thread, asyncio.Lock()):
                await self._store.run_now(handle_alarm, post_id)
        finally:
            self._ringing.discard(post_id)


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
