"""Reads a calendar that was dropped in Slack."""

from contextlib import suppress
from functools import partial
from zoneinfo import ZoneInfo

from copydesk.calendar.when import known_zone
from copydesk.conversations.history import Said
from copydesk.errors import Refused
from copydesk.requests import ImportCalendar
from scheduler.files.imports import Import
from scheduler.files.parsing import AmbiguousDates, DateOrder, read_calendar

_ORDERS: dict[str | None, DateOrder] = {"day first": "dmy", "month first": "mdy"}


def read_dropped(said: Said, request: ImportCalendar, name: str, content: bytes) -> Import:
    zone = known_zone(request.zone) or said.by.zone
    read = partial(
        read_calendar,
        content,
        name,
        zone=zone,
        today=said.at.astimezone(ZoneInfo(zone)).date(),
        network=request.network,
    )
    file = Import(id="", thread="", name=name)
    try:
        return file.but(sheet=read(date_order=_ORDERS.get(request.date_order)))
    except AmbiguousDates as doubt:
        readings = {}
        for order in _ORDERS.values():
            with suppress(Refused):
                readings[order] = read(date_order=order)
        question = (
            f"“{doubt.cell}” in row {doubt.row} is ambiguous. Is the day first, or the month?"
        )
        return file.but(readings=readings, question=question)
