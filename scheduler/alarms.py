"""APScheduler timers for the next few minutes. They are refilled from the store after a restart."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from copydesk.clock import Clock, system_clock

HORIZON = timedelta(minutes=5)
ARMED_AT_ONCE = 200

Ring = Callable[[], Awaitable[None]]


class Alarms:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # By default a job that is one second late is dropped.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._armed: dict[str, datetime] = {}
        self._ringing: set[str] = set()

    @property
    def horizon(self) -> float:
        return (self._clock() + HORIZON).timestamp()

    @contextmanager
    def running(self) -> Iterator[None]:
        self._armed.clear()
        self._scheduler.start()
        try:
            yield
        finally:
            self._scheduler.shutdown(wait=False)

    def arm(self, wanted: Mapping[str, tuple[datetime, Ring]]) -> None:
        """By the id of what each is for."""
        now = self._clock()
        for id, (at, ring) in wanted.items():
            # An overdue one is armed again: its timer failed, or the machine was asleep.
            if id not in self._ringing and (self._armed.get(id) != at or at <= now):
                self._scheduler.add_job(
                    self._ring,
                    "date",
                    run_date=system_clock() + (at - now),
                    args=(id, ring),
                    id=id,
                    replace_existing=True,
                )
        self._armed = {id: at for id, (at, _) in wanted.items() if id not in self._ringing}

    async def _ring(self, id: str, ring: Ring) -> None:
        self._ringing.add(id)
        try:
            await ring()
        finally:
            self._ringing.discard(id)
