"""The leader is the one `serve` process that runs the inbox, the sender, publishing and checks.

So one process counts Slack's rate limits, however many there are.
"""

import asyncio
from functools import partial

import structlog

from bot.inbox.arrivals import Arrival
from bot.inbox.reception import Reception
from bot.runtime.jobs import SWEEP_SECONDS
from bot.runtime.process import Part, running
from bot.sending.sender import Sender
from bot.settings import Settings
from copydesk.kit.recheck_queue import keep_sweeping
from copydesk.outbox.views import View
from copydesk.store import Store
from copydesk.store.leases import hold_lease
from graph.kit.keeper import KitKeeper
from scheduler.publishing.calls import Publishing

log = structlog.get_logger()


class Leader:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        reception: Reception,
        sender: Sender,
        publishing: Publishing,
        fetching: Part,
        verifying: Part,
        keeper: KitKeeper,
        series: Part,
        learning: Part,
    ) -> None:
        self._settings = settings
        self._store = store
        self._sender = sender
        self._publishing = publishing
        self._duties: list[Part] = [
            reception.run,
            sender.run,
            publishing.run,
            fetching,
            verifying,
            keeper.run,
            series,
            learning,
            partial(keep_sweeping, store, SWEEP_SECONDS),
        ]
        self._leads = False

    async def run(self) -> None:
        if not self._settings.redis_url:
            await self._lead()
        while True:
            await hold_lease(self._store, "lead", self._settings.copydesk_lease_seconds, self._lead)
            log.warning("another process has taken the lead")
            await self._sender.recheck_unconfirmed_sends()

    async def is_busy(self) -> bool:
        if not self._leads:
            return False
        waiting = await self._store.count(Arrival, "open") + await self._store.count(
            View, "changed"
        )
        return bool(waiting) or self._publishing.is_busy

    async def _lead(self) -> None:
        self._leads = True
        log.info("this process has the lead")
        try:
            async with running(self._duties):
                await asyncio.Event().wait()
        finally:
            self._leads = False
