"""Settles what a date leaves open: its year, and the order of day and month."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta

from scheduler.files.parsing.dates import Day
from scheduler.files.parsing.sheet import AmbiguousDates, BadCell, DateOrder

ORDERS: dict[DateOrder, str] = {"dmy": "day/month", "mdy": "month/day"}
YEARS = range(1990, 2200)
# With no year, last week's date means last week, and not a year from then.
LOOK_BACK = timedelta(days=60)


class Days:
    """The dates of one file, which share one order."""

    def __init__(
        self, days: Mapping[int, Day], given: DateOrder | None, hint: DateOrder | None, today: date
    ) -> None:
        self._today = today
        # For each order, the first row that can be read only in it.
        proofs: dict[DateOrder, int] = {}
        for number, day in days.items():
            if day.may_swap and len(readings := self._readings(day)) == 1:
                proofs.setdefault(next(iter(readings)), number)
        self._order = given or (None if len(proofs) > 1 else next(iter(proofs), hint))
        shown = [f"row {n} (“{days[n].cell}”) is {ORDERS[order]}" for order, n in proofs.items()]
        self._proofs = " but ".join(shown)
        self.note = ""
        if self._order and not given and any(day.may_swap for day in days.values()):
            reason = self._proofs or "the header says so"
            self.note = f"Dates are read as {ORDERS[self._order]}, because {reason}."

    def read(self, day: Day, number: int) -> date:
        readings = self._readings(day)
        if not readings:
            if self._readings(day._replace(weekday=None)):
                raise BadCell(f"The weekday in “{day.cell}” does not match its date.")
            raise BadCell(f"“{day.cell}” is not a possible date.")
        if len(readings) == len(ORDERS) and readings["dmy"] == readings["mdy"]:
            return readings["dmy"]
        if self._order in readings:
            return readings[self._order]
        if self._order:
            raise BadCell(f"“{day.cell}” is not a date in {ORDERS[self._order]} order.")
        if self._proofs:
            raise BadCell(f"The dates disagree: {self._proofs}. Fix one, or give the date order.")
        raise AmbiguousDates(day.cell, number)

    def _readings(self, day: Day) -> dict[DateOrder, date]:
        swapped = day._replace(day=day.month, month=day.day) if day.may_swap else day
        both = zip(ORDERS, (_date(day, self._today), _date(swapped, self._today)), strict=True)
        return {order: found for order, found in both if found}


def _date(day: Day, today: date) -> date | None:
    earliest = today - LOOK_BACK
    for year in [earliest.year, earliest.year + 1] if day.year is None else [day.year]:
        with suppress(ValueError):
            found = date(year, day.month, day.day)
            if year in YEARS and (day.year or found >= earliest):
                return found if day.weekday in (None, found.weekday()) else None
    return None
