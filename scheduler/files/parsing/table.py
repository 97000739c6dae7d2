"""A calendar file's rows, with the layout by which they are read."""

import re
from collections.abc import Mapping
from itertools import dropwhile, islice
from typing import Self

from copydesk.calendar.layout import MAY_REPEAT, ROLES, UNUSED, Layout, letter
from copydesk.documents.delimited import Line
from copydesk.errors import Refused
from copydesk.store import Value
from copydesk.text.wording import listed, shortened
from scheduler.files.own_csv import HEADER
from scheduler.files.parsing.cells import tidy
from scheduler.files.parsing.names import REMARK, plain

# How many rows below the header are looked at to tell what a column holds.
SAMPLE = 30


class Table(Value):
    lines: tuple[Line, ...]
    layout: Layout
    # Its name in a workbook, and those of the sheets that are not read.
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    # Whether its encoding had to be guessed.
    is_a_guess: bool = False

    @property
    def header(self) -> list[str]:
        row = self.layout.header_row
        return next((line.cells for line in self.lines if line.number == row), []) if row else []

    @property
    def body(self) -> list[Line]:
        """A printed table repeats its header."""
        row, header = self.layout.header_row, self.header
        return [line for line in self.lines if line.number > row and line.cells != header]

    @property
    def is_ours(self) -> bool:
        return set(HEADER) <= {cell.strip().lower() for cell in self.header}

    @property
    def remarks(self) -> list[str]:
        """What stands beside the names of the date and time, as in "Time (UTC)"."""
        names = dict(zip(self.layout.roles, self.header, strict=False))
        both = (plain(names.get(role, "")) for role in ("time", "date"))
        return ["".join(found) for name in both for found in REMARK.findall(name)]

    def samples(self) -> list[list[str]]:
        """The first cells of each column that are not empty."""
        body = self.body
        if not self.layout.header_row:  # any titles are then in the body
            body = list(dropwhile(lambda line: filled(line) < 2, body)) or body
        columns = (
            (line.cells[n] for line in body[:500] if n < len(line.cells))
            for n in range(len(self.layout.roles))
        )
        return [[*map(tidy, islice(filter(str.strip, cells), SAMPLE))] for cells in columns]

    def names(self) -> list[str]:
        """What to call each column."""
        header = [shortened(tidy(cell), 40) for cell in self.header]
        header += [""] * len(self.layout.roles)
        return [header[n] or f"Column {letter(n)}" for n in range(len(self.layout.roles))]

    def cells(self, line: Line) -> dict[str, str]:
        """By role. Columns that share one are joined by line breaks."""
        found: dict[str, str] = {}
        for role, cell in zip(self.layout.roles, line.cells, strict=False):
            found[role] = f"{found[role]}\n{cell}" if found.get(role) else cell
        return found

    def with_columns(self, chosen: Mapping[str, str]) -> Self:
        """Roles by a column's name or letter. A column that had such a role gives it up."""
        wanted = {self._position(name): _role(role) for name, role in chosen.items()}
        taken = set(wanted.values()) - set(MAY_REPEAT)
        kept = (UNUSED if role in taken else role for role in self.layout.roles)
        roles = [wanted.get(n, role) for n, role in enumerate(kept)]
        return self.but(layout=self.layout.but(roles=roles))

    def _position(self, name: str) -> int:
        letters = [letter(n) for n in range(len(self.layout.roles))]
        for names in (self.header[: len(letters)], letters):
            for position, each in enumerate(names):
                if plain(each).casefold() == plain(name).casefold():
                    return position
        raise Refused(f"There is no column “{name}”. There are {listed(self.names()[:30])}.")


def filled(line: Line) -> int:
    return sum(bool(cell.strip()) for cell in line.cells)


def _role(name: str) -> str:
    if (role := re.sub(r"[ -]", "_", name.strip().lower())) not in ROLES:
        known = [each for each in ROLES if ":" not in each or each.endswith(":x")]
        raise Refused(f"“{name}” is not what a column can hold. Use {listed(known, 'or')}.")
    return role
