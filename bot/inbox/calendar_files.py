"""Reads the calendars that come with a message: dropped files, and pasted tables."""

import asyncio
import re
from zoneinfo import ZoneInfo

import structlog

from bot.inbox.arrivals import Arrival
from bot.inbox.attached import Attached
from copydesk.access.rate_limit import count_reading
from copydesk.calendar.layout import Layout
from copydesk.calendar.when import known_zone
from copydesk.campaigns.campaign import charge_tokens
from copydesk.conversations.history import Said
from copydesk.errors import Refused
from copydesk.requests import Hold, ImportCalendar, Pause, Reading
from copydesk.settings import CoreSettings
from copydesk.store import Store
from graph.columns import propose_layout
from graph.model.client import Model
from graph.model.failures import ModelFailure
from scheduler.files.dropped import Import, Source
from scheduler.files.parsing import DateOrder, Table, looks_like_calendar, open_calendar
from scheduler.files.parsing.columns import contradiction, is_plain

PASTED = "the pasted table"
_ORDERS: dict[str | None, DateOrder] = {"day first": "dmy", "month first": "mdy"}

log = structlog.get_logger()


async def add_pasted_table(attached: Attached, arrival: Arrival, said: Said) -> None:
    """Slack makes a table of pasted cells. One copied from a chat stays in the text."""
    fenced = re.search(r"(?s)```(?:\w*\n)?(.*)```", said.text)
    typed = fenced[1] if fenced else "\n".join(re.findall(r"(?m)^.*[|\t].*$", said.text))
    content = (arrival.pasted or typed).encode()
    if content and await asyncio.to_thread(looks_like_calendar, content, PASTED):
        attached.tables[PASTED] = content
    elif arrival.pasted:
        attached.files[PASTED] = content


class CalendarFiles:
    def __init__(self, store: Store, model: Model, settings: CoreSettings, per_hour: int) -> None:
        self._store = store
        self._model = model
        self._settings = settings
        self._per_hour = per_hour

    async def read(
        self, thread: str, said: Said, reading: Reading, attached: Attached
    ) -> tuple[list[Import], list[str]]:
        """The calendars, and why any file could not be read.

        Only with the message's reading is it known whether a table is a calendar or a document.
        """
        calendars, failures, unread = [], list(attached.failures), dict(attached.unread)
        if asked := next((r for r in reading.requests if isinstance(r, ImportCalendar)), None):
            # A message that also stops posts waits for no second model call.
            may_wait = not any(isinstance(request, Pause | Hold) for request in reading.requests)
            for name, content in (attached.tables or attached.files).items():
                unread.pop(name, None)
                try:
                    table = await asyncio.to_thread(open_calendar, content, name)
                    if (
                        may_wait
                        and said.by.is_full
                        and await asyncio.to_thread(self._needs_a_model, table)
                    ):
                        table = table.but(layout=await self._proposed(thread, said, table))
                    calendars.append(await asyncio.to_thread(_read, name, table, said, asked))
                except Refused as refusal:
                    failures.append(str(refusal))
        return calendars, [*failures, *unread.values()]

    def _needs_a_model(self, table: Table) -> bool:
        """Whether to ask the model. A small one is asked only when the names give no text."""
        if self._settings.has_a_small_model:
            return bool(table.layout.fault)
        return not (table.is_ours or is_plain(table)) and bool(table.body)

    async def _proposed(self, thread: str, said: Said, table: Table) -> Layout:
        """With no usable answer the names decide, and the preview shows what they gave."""

        def against_the_cells(layout: Layout) -> str:
            return contradiction(table.but(layout=layout))

        spent: list[int] = []
        try:
            if not said.text:  # a message with words was counted when it was read
                await self._store.run(count_reading, said.by, self._per_hour)
            async with asyncio.timeout(self._settings.copydesk_reader_timeout):
                return await propose_layout(
                    self._model, thread, table.lines, table.layout, said.text,
                    contradiction=against_the_cells, on_spent=spent.append,
                )  # fmt: skip
        except (ModelFailure, Refused, TimeoutError) as failure:
            log.warning("reading a calendar's columns by their names", reason=repr(failure))
            return table.layout
        finally:
            if spent:
                await self._store.run(charge_tokens, thread, sum(spent))


def _read(name: str, table: Table, said: Said, asked: ImportCalendar) -> Import:
    zone = known_zone(asked.zone) or said.by.zone
    source = Source(
        table=table,
        zone=zone,
        today=said.at.astimezone(ZoneInfo(zone)).date(),
        network=asked.network,
        date_order=_ORDERS.get(asked.date_order),
    )
    return Import(id="", thread="", name=name).read_from(source)
