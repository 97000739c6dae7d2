"""Turns a table's lines into posts."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date
from itertools import zip_longest

from copydesk.calendar.layout import UNUSED
from copydesk.documents.delimited import Line
from copydesk.networks import NETWORKS
from copydesk.text.wording import listed, shortened
from scheduler.files.own_csv import STAMP, extras_in, unescaped
from scheduler.files.parsing import cells as says
from scheduler.files.parsing.cells import BLANK, YES, tidy
from scheduler.files.parsing.sheet import (
    AmbiguousDates,
    BadCell,
    BadRow,
    DateOrder,
    Mark,
    Row,
    Sheet,
    post_key,
)
from scheduler.files.parsing.table import Table
from scheduler.files.parsing.times import Times

Cells = dict[str, str]
_LEFT_OUT: dict[Mark, str] = {
    "posted": "left out, being marked as posted",
    "cancelled": "left out, being marked as cancelled or not to be posted",
    "on hold": "left out, being on hold",
}
_AFTER_A_MARK = re.compile(r"\W*$| ?[-–—:(\]]| (?:yet|until|pending)\b", re.I)


class RowReader:
    def __init__(self, table: Table, zone: str, networks: list[str], today: date) -> None:
        self._table, self._zone, self._networks, self._today = table, zone, networks, today
        self._is_ours, self._width = table.is_ours, len(table.header)
        self._noted: dict[str, list[int]] = defaultdict(list)

    def read(self, order: DateOrder | None) -> Sheet:
        lines = self._table.body
        cells = {line.number: self._cells(line) for line in lines}
        times = Times(self._table, cells, self._zone, order, self._today, self._note)
        rows: dict[tuple[str, str | None], Row] = {}
        bad, marked, marks = [], [], {}
        for line in lines:
            number, its = line.number, cells[line.number]
            if mark := self._mark(its):
                marks[number] = mark
                # It may stand for a post that an earlier version of the file brought.
                with suppress(BadCell, AmbiguousDates):
                    marked += [row.but(mark=mark) for row in self._rows(line, its, times)]
                continue
            try:
                for row in self._rows(line, its, times):
                    if rows.setdefault((row.key, row.id), row) is not row:
                        self._note(number, "left out, as a repeat of an earlier row")
            except BadCell as error:
                bad.append(BadRow(number=number, reason=str(error)))
        keys = {key for key, _ in rows}
        marked = [row for row in marked if row.key not in keys]
        unread = {*marks, *(row.number for row in bad)}
        noted = {note: [n for n in at if n not in unread] for note, at in self._noted.items()}
        noted |= {note: [n for n in marks if marks[n] == mark] for mark, note in _LEFT_OUT.items()}
        notes = [times.days.note, *(f"{_named(at)}: {note}." for note, at in noted.items() if at)]
        return Sheet(rows=[*rows.values()], marked=marked, bad=bad, notes=[*filter(None, notes)])

    def _cells(self, line: Line) -> Cells:
        exact = ("id", "text", "title", "account") if self._is_ours else ()
        cells = self._table.cells(line).items()
        found = {role: unescaped(cell) if role in exact else tidy(cell) for role, cell in cells}
        return found | {role: "" for role in ("date", "time") if _is_blank(found.get(role, ""))}

    def _by_name(self, line: Line) -> Cells:
        names = (cell.strip().lower() for cell in self._table.header)
        return dict(zip_longest(names, line.cells[: self._width], fillvalue=""))

    def _mark(self, cells: Cells) -> Mark | None:
        """Whether the row says that it is not to go out."""
        status, posted = cells.get("status", ""), cells.get("posted", "")
        if self._is_ours and status in ("posted", "skipped"):
            return None  # such a post is restored as it was
        remarks = [posted, cells.get("text", ""), *cells.get(UNUSED, "").split("\n")]

        def is_marked(mark: re.Pattern[str]) -> bool:
            return bool(mark.match(status)) or any(_is_only(mark, remark) for remark in remarks)

        if says.POSTED.match(status) or says.POSTED.match(posted) or YES.fullmatch(posted):
            return "posted"
        if says.CANCELLED.match(status) or is_marked(says.DO_NOT_POST):
            return "cancelled"
        if says.PAUSED.match(status) or is_marked(says.ON_HOLD):
            return "on hold"
        return "cancelled" if YES.fullmatch(cells.get("skip", "")) else None

    def _rows(self, line: Line, cells: Cells, times: Times) -> list[Row]:
        number, ours = line.number, self._is_ours
        cells = {role: cell for role, cell in cells.items() if role != UNUSED}
        if line.has_open_quote:
            raise BadCell("It has a quotation mark that is never closed.")
        if self._width and not self._table.sheet and "".join(line.cells[self._width :]).strip():
            raise BadCell("It has more cells than the header. Put its text in quotation marks.")
        has_an_id = ours and cells.get("id")
        texts = {
            role.partition(":")[2]: cell
            for role, cell in cells.items()
            if role.startswith("text") and (has_an_id or not _is_blank(cell))
        }
        filled = [
            c for role, c in cells.items() if not _is_blank(c) and says.ticked(c) is not False
        ]
        # With no header to stand above, a title is a row whose text has no date beside it.
        if len(filled) < 2 and (not texts or (not self._width and self._table.layout.has("date"))):
            self._note(number, "left out, with no post")
            return []
        if not has_an_id:
            says.refuse_errors(cells)
            if not texts:
                raise BadCell("It has no text.")
        networks = self._networks_of(number, cells, texts)
        at, zone = times.read(number, cells)
        own = {"id": cells.get("id") or None, "state": cells.get("status") or None} if ours else {}
        by_name = self._by_name(line) if ours else {}
        extras, stamp = extras_in(by_name), by_name.get(STAMP, "").strip()
        is_thread = bool(YES.fullmatch(cells.get("thread", "")))
        rows = []
        for id, account in _with_accounts(networks, cells):
            network = NETWORKS[id]
            text = self._whole(number, texts.get(network.id, texts.get("", "")), cells)
            title = cells.get("title", "")
            if title and not (ours or network.title_limit):  # a planner's label, not copy
                self._note(number, "the title is left out where the network has none")
                title = ""
            rows.append(
                Row(
                    number=number, network=network.id, text=text, title=title, at=at, zone=zone,
                    is_thread=is_thread and (ours or network.has_threads), account=account,
                    key=post_key(network.id, title, text, at, account), extras=extras,
                    stamp=stamp, **own,
                )
            )  # fmt: skip
        return rows

    def _networks_of(self, number: int, cells: Cells, texts: Cells) -> list[str]:
        """Those that it names or ticks. Else those with a text of their own, and the file's."""
        if self._is_ours and cells.get("network") in NETWORKS:
            return [cells["network"]]
        named, unknown = says.networks_in(cells.get("network", ""))
        # Sorted, so that the posts' numbers do not depend on the order of the columns.
        for role, cell in sorted(cells.items()):
            if role.startswith("tick:") and (is_ticked := says.ticked(cell)) is not False:
                if is_ticked is None:
                    raise BadCell(f"“{shortened(cell, 40)}” is not a tick, such as yes or TRUE.")
                named.append(role.removeprefix("tick:"))
        if unknown and not named:
            raise says.unknown_network(cells["network"])
        for name in unknown:
            self._note(number, f"“{shortened(name, 40)}” is left out, as it is no network I know")
        networks = named or [*filter(texts.__contains__, NETWORKS), *self._networks * ("" in texts)]
        if not networks:
            raise BadCell("It names no network that Copydesk knows.")
        for id in sorted(texts.keys() - {"", *networks}):
            self._note(number, f"the text for {NETWORKS[id].name} is left out, as it is not chosen")
        if missing := [NETWORKS[id].name for id in networks if not texts.keys() & {id, ""}]:
            if len(missing) == len(networks):
                raise BadCell(f"It has no text for {listed(missing)}.")
            self._note(number, f"there is no text for {listed(missing)}")
        return [id for id in dict.fromkeys(networks) if texts.keys() & {id, ""}]

    def _whole(self, number: int, text: str, cells: Cells) -> str:
        """With the row's links and hashtags, unless the text has them already."""
        for role, find in (("link", says.links_in), ("hashtags", says.hashtags_in)):
            parts = [part for part in cells.get(role, "").split("\n") if not _is_blank(part)]
            found = dict.fromkeys(item for part in parts for item in find(part))
            if parts and not found:
                self._note(number, f"its {role} cell is left out, as it holds no {role}")
            words = {word.rstrip(".,;:!?)").lstrip("(").lower() for word in text.split()}
            if new := [item for item in found if item.lower() not in words]:
                text = f"{text}\n\n{' '.join(new)}"
        return text

    def _note(self, number: int, note: str) -> None:
        if self._noted[note][-1:] != [number]:
            self._noted[note].append(number)


def _with_accounts(networks: list[str], cells: Cells) -> list[tuple[str, str]]:
    places, _ = says.places_in(cells.get("network", ""))
    column = "" if _is_blank(cells.get("account", "")) else cells["account"]
    return [
        (id, account or column)
        for id in networks
        for account in [account for network, account in places if network == id] or [""]
    ]


def _is_only(mark: re.Pattern[str], remark: str) -> bool:
    """Outside a status, “Don't post every day” is copy, and “Don't post before 9” says when."""
    found = mark.match(remark)
    return bool(found and _AFTER_A_MARK.match(remark, found.end()))


def _is_blank(cell: str) -> bool:
    return bool(BLANK.fullmatch(cell.strip().strip(":")))


def _named(numbers: list[int]) -> str:
    more = [f"{len(numbers) - 5:,} more"] if len(numbers) > 5 else []
    return f"Row{'s' * (len(numbers) > 1)} {listed([*map(str, numbers[:5]), *more])}"
