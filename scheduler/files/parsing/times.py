"""Each row's instant and zone."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timezone
from zoneinfo import ZoneInfo

from copydesk.calendar.slots import USUAL_TIME, instant
from scheduler.files.parsing.dates import Written, read_cell
from scheduler.files.parsing.days import Days
from scheduler.files.parsing.sheet import BadCell, DateOrder
from scheduler.files.parsing.table import Table
from scheduler.files.parsing.zones import official_zones, read_zone

CLOCK_CHANGE = "the clocks change, so a skipped time moves forward and a repeated one is the first"
HINTS: dict[DateOrder, str] = {"dmy": r"\bdd?\Wm", "mdy": r"(?<!y\W)\bmm?\Wd"}


class Times:
    def __init__(
        self,
        table: Table,
        rows: Mapping[int, dict[str, str]],
        zone: str,
        order: DateOrder | None,
        today: date,
        note: Callable[[int, str], None],
    ) -> None:
        self._zone, self._note = zone, note
        self._is_ours, self._has_dates = table.is_ours, table.layout.has("date")
        self._header_zone = next(filter(_means_a_zone, table.remarks), "")
        self._parsed = {}
        for number, cells in rows.items():
            with suppress(BadCell):  # raised again when its row is read
                self._parsed[number] = self._written(cells)
        remarks = " ".join(table.remarks).lower()
        hint = next((name for name, shape in HINTS.items() if re.search(shape, remarks)), None)
        dated = {number: when.day for number, when in self._parsed.items() if when.day}
        self.days = Days(dated, order, hint, today)

    def read(self, number: int, cells: dict[str, str]) -> tuple[datetime | None, str]:
        written = self._parsed.get(number) or self._written(cells)
        column = cells.get("zone", "")
        # The nearest to the time comes first. An offset fixes the instant but names no zone.
        zones = [
            name if self._is_ours and name in official_zones() else read_zone(name)
            for name in (written.zone, column or self._header_zone)
            if name
        ]
        zone = next((name for name in zones if isinstance(name, str)), self._zone)
        if not written.day:
            if self._has_dates and (cells.get("date") or cells.get("time")):
                raise BadCell("It has a time or a weekday, but no date.")
            self._note(number, "no date is given")
            return None, zone
        day, at = self.days.read(written.day, number), written.at or USUAL_TIME
        if written.at is None:
            self._note(number, f"no time is given, so it is {USUAL_TIME:%H:%M}")
        if written.day.year is None:
            self._note(number, f"no year is given, so it is {day.year}")
        if zones and isinstance(zones[0], timezone):
            return datetime.combine(day, at, zones[0]).astimezone(UTC), zone
        local = datetime.combine(day, at, ZoneInfo(zone))
        if local.utcoffset() != local.replace(fold=1).utcoffset():
            self._note(number, CLOCK_CHANGE)
        return instant(day, at, zone), zone

    def _written(self, cells: dict[str, str]) -> Written:
        first = read_cell(cells.get("date", ""))
        clock = f"{cells.get('time', '')} {cells.get('am_pm', '')}".strip()
        second = read_cell(clock, is_time=True)
        return Written(first.day or second.day, second.at or first.at, second.zone or first.zone)


def _means_a_zone(remark: str) -> bool:
    try:
        return bool(read_zone(remark))
    except BadCell:  # "(IST)" must not pass as a mere remark, as "(24h)" does
        return bool(re.fullmatch("[A-Z]{1,3}T", remark))
