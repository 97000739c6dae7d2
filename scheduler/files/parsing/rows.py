"""Turns a table's lines into posts."""

from collections import defaultdict
from datetime import date

from copydesk.documents.delimited import Line
from copydesk.networks import NETWORKS
from copydesk.text.wording import listed
from scheduler.files.own_csv import unescaped
from scheduler.files.parsing.cells import YES, is_closed, read_networks, refuse_errors, tidy
from scheduler.files.parsing.columns import Table
from scheduler.files.parsing.sheet import BadCell, BadRow, DateOrder, Row, Sheet, post_key
from scheduler.files.parsing.times import Times


class RowReader:
    def __init__(self, table: Table, zone: str, network: str | None, today: date) -> None:
        self._table, self._zone, self._network, self._today = table, zone, network, today
        self._is_ours = table.is_ours
        self._noted: dict[str, list[int]] = defaultdict(list)

    def read(self, lines: list[Line], order: DateOrder | None) -> Sheet:
        cells = {line.number: self._cells(line) for line in lines}
        times = Times(self._table, cells, self._zone, order, self._today, self._note)
        rows: dict[tuple[str, str | None], Row] = {}
        bad = []
        for line in lines:
            try:
                found = self._rows(line, cells[line.number], times)
            except BadCell as error:
                bad.append(BadRow(number=line.number, reason=str(error)))
                continue
            for row in found:
                if rows.setdefault((row.key, row.id), row) is not row:
                    self._note(row.number, "left out, as a repeat of an earlier row")
        failed = {row.number for row in bad}
        noted = {note: [n for n in at if n not in failed] for note, at in self._noted.items()}
        notes = [times.days.note, *(f"{_named(at)}: {note}." for note, at in noted.items() if at)]
        return Sheet(rows=tuple(rows.values()), bad=tuple(bad), notes=tuple(filter(None, notes)))

    def _cells(self, line: Line) -> dict[str, str]:
        exact = ("id", "text", "title") if self._is_ours else ()
        cells = self._table.cells(line).items()
        return {role: unescaped(cell) if role in exact else tidy(cell) for role, cell in cells}

    def _rows(self, line: Line, cells: dict[str, str], times: Times) -> list[Row]:
        number, text, ours = line.number, cells.get("text", ""), self._is_ours
        if line.has_open_quote:
            raise BadCell("It has a quotation mark that is never closed.")
        if (
            not self._table.grid.sheet
            and "".join(line.cells[len(self._table.header.cells) :]).strip()
        ):
            raise BadCell("It has more cells than the header. Put its text in quotation marks.")
        if not text and sum(map(bool, cells.values())) < 2:
            self._note(number, "left out, with no post")
            return []
        if not ours and is_closed(cells):
            self._note(number, "left out, being marked as posted or cancelled")
            return []
        if not (ours and cells.get("id")):
            refuse_errors(cells)
            if not text.strip():
                raise BadCell("It has no text.")
        if not (named := cells.get("network") or self._network):
            raise BadCell("It names no network.")
        networks = read_networks(named)
        at, zone = times.read(number, cells)
        own = {role: cells.get(role) or None for role in ("id", "state") if ours}
        is_thread = bool(YES.fullmatch(cells.get("thread", "")))
        rows = []
        for network in map(NETWORKS.__getitem__, networks):
            title = cells.get("title", "")
            if title and not (ours or network.title_limit):  # a planner's label, not copy
                self._note(number, "the title is left out where the network has none")
                title = ""
            rows.append(
                Row(
                    number=number, network=network.id, text=text, title=title, at=at, zone=zone,
                    is_thread=is_thread and (ours or network.has_threads),
                    key=post_key(network.id, title, text, at), **own,
                )
            )  # fmt: skip
        return rows

    def _note(self, number: int, note: str) -> None:
        if self._noted[note][-1:] != [number]:
            self._noted[note].append(number)


def _named(numbers: list[int]) -> str:
    more = [f"{len(numbers) - 5:,} more"] if len(numbers) > 5 else []
    return f"Row{'s' * (len(numbers) > 1)} {listed([*map(str, numbers[:5]), *more])}"
