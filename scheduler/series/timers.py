"""The loop that rings each series' alarm, and opens the threads of its instalments."""

from collections.abc import Awaitable, Callable
from functools import partial

import structlog

from copydesk.access.members import Member
from copydesk.series.records import Instalment, Series
from copydesk.store import Store
from scheduler.alarms import ARMED_AT_ONCE, Alarms
from scheduler.feeds.watching import FeedWatcher
from scheduler.series.advancing import advance
from scheduler.series.opening import open_thread

log = structlog.get_logger()


class SeriesTimers:
    def __init__(
        self,
        store: Store,
        feeds: FeedWatcher,
        look_up: Callable[[str], Awaitable[Member]],
        sweep_seconds: float,
    ) -> None:
        self._store = store
        self._feeds = feeds
        self._look_up = look_up
        self._sweep_seconds = sweep_seconds
        self._alarms = Alarms(store.clock)

    async def run(self) -> None:
        store = self._store
        with self._alarms.running():
            async for _ in store.changes(Series, every=self._sweep_seconds):
                soon = await store.scan(
                    Series, "alarm", up_to=self._alarms.horizon, limit=ARMED_AT_ONCE
                )
                self._alarms.arm(
                    {s.id: (s.alarm, partial(self._ring, s.id)) for s in soon if s.alarm}
                )
                for instalment in await store.scan(Instalment, "opening"):
                    await store.run(open_thread, instalment.id)

    async def _ring(self, series_id: str) -> None:
        series = await self._store.get(Series, series_id)
        await self._feeds.look_if_due(series)
        await self._store.run(advance, series_id, await self._as_of_now(series.owner))

    async def _as_of_now(self, owner: Member) -> Member:
        """Drafts do not wait until Slack can say who someone is."""
        try:
            return await self._look_up(owner.id)
        except Exception as error:
            log.warning("could not look up a series' owner", reason=repr(error))
            return owner
