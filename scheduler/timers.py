"""APScheduler timers for the near future. The store owns the calendar; these are disposable."""

from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from copydesk.clock import system_clock
from copydesk.posts import Post
from copydesk.store import Store
from scheduler.delivery import deliver

HORIZON = timedelta(minutes=5)
SWEEP_SECONDS = 2


class Timers:
    def __init__(self, store: Store) -> None:
        self._store = store
        # By default a job that is one second late is dropped.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._armed: dict[str, datetime] = {}

    async def run(self) -> None:
        self._scheduler.start()
        try:
            async for _ in self._store.changes(Post, every=SWEEP_SECONDS):
                await self.arm()
        finally:
            self._scheduler.shutdown(wait=False)

    async def arm(self) -> None:
        soon = (self._store.clock() + HORIZON).timestamp()
        posts = await self._store.scan(Post, "scheduled", up_to=soon)
        wanted = {post.id: post.at for post in posts if post.at}
        now = self._store.clock()
        for post_id, at in wanted.items():
            # An overdue post is armed again: its timer failed, or the machine was asleep.
            if self._armed.get(post_id) != at or at <= now:
                self._scheduler.add_job(
                    self._store.run,
                    "date",
                    run_date=system_clock() + (at - now),
                    args=(deliver, post_id),
                    id=post_id,
                    replace_existing=True,
                )
        self._armed = wanted
