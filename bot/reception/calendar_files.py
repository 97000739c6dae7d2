"""Reads a calendar that was dropped in Slack, with any hints in the message beside it."""

import re
from contextlib import suppress
from functools import partial
from zoneinfo import ZoneInfo

from copydesk.campaigns import Turn
from copydesk.errors import Refused
from graph.reading.dates import read_zone
from graph.reading.lineup import read_networks
from graph.reading.manners import POLITELY
from graph.reading.moves import is_a_brief
from scheduler.importing import AmbiguousDates, DateOrder, looks_like_calendar, read_calendar
from scheduler.imports import Import

_ORDERS: dict[DateOrder, str] = {"dmy": r"\bdmy\b|day first", "mdy": r"\bmdy\b|month first"}
ASKS_TO_IMPORT = re.compile(r"\bimport\b|导入", re.I)
_CALENDAR = re.compile(r"\b(?:calendar|schedule)\b|日历|排期", re.I)
_TEACHES = re.compile(r"\b(?:remember|brand kit|examples?|facts)\b|记住", re.I)


def _is_to_import(text: str, name: str, content: bytes) -> bool:
    """A table that comes with a request, or is for the kit, is a document instead."""
    if not re.match(rf"{POLITELY}(?:import\b|导入)", text, re.I) and (
        _TEACHES.search(text) or is_a_brief(text)
    ):
        return False
    if name.lower().endswith((".xlsx", ".xls")):
        return True
    is_a_table = name.lower().endswith((".csv", ".tsv"))
    if ASKS_TO_IMPORT.search(text):
        return is_a_table or looks_like_calendar(content, name)
    return bool(len(text.split()) < 6 or _CALENDAR.search(text)) and looks_like_calendar(
        content, name
    )


def read_dropped(turn: Turn, name: str, content: bytes) -> Import | None:
    if not _is_to_import(turn.text, name, content):
        return None
    zone = read_zone(turn.text) or turn.by.zone
    read = partial(
        read_calendar,
        content,
        name,
        zone=zone,
        today=turn.at.astimezone(ZoneInfo(zone)).date(),
        network=next(iter(read_networks(turn.text)[0]), None),
    )
    file = Import(id=turn.id, thread=turn.thread, name=name)
    said = (order for order, words in _ORDERS.items() if re.search(words, turn.text, re.I))
    try:
        return file.but(sheet=read(date_order=next(said, None)))
    except AmbiguousDates as doubt:
        readings = {}
        for order in _ORDERS:
            with suppress(Refused):
                readings[order] = read(date_order=order)
        question = (
            f"“{doubt.cell}” in row {doubt.row} is ambiguous. Is the day first, or the month?"
        )
        return file.but(readings=readings, question=question)
