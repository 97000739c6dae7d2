"""A calendar file that was uploaded to a thread, until someone imports or cancels it."""

from contextlib import suppress
from datetime import date
from typing import Self, get_args

from pydantic import Field

from copydesk.errors import Refused
from copydesk.posts.post import Post
from copydesk.store import Record, Value
from scheduler.files.parsing import (
    AmbiguousDates,
    BadRow,
    DateOrder,
    MissingColumn,
    Sheet,
    Table,
    read_calendar,
)


class Source(Value):
    """All that is needed to read the file again with other columns."""

    table: Table
    zone: str
    today: date
    network: str | None = None
    date_order: DateOrder | None = None

    def read(self) -> Sheet:
        return read_calendar(
            self.table,
            zone=self.zone,
            date_order=self.date_order,
            today=self.today,
            network=self.network,
        )


class Preview(Value):
    new: int
    known: int
    first_rows: tuple[Post, ...]
    bad: int
    first_bad: tuple[BadRow, ...]
    notes: tuple[str, ...]
    updates: int = 0
    # Each row's number, and what it does to its post.
    first_updates: tuple[tuple[int, str], ...] = ()
    has_guesses: bool = False
    # Its button carries this, so that a click does only what was on show.
    digest: str = ""


class Import(Record):
    """Its view has the same id."""

    table = "import"
    thread: str
    name: str
    source: Source | None = None
    # Each role that is in use, with the name of its column.
    columns: tuple[tuple[str, str], ...] = ()
    # With ambiguous dates, a reading for each order.
    readings: dict[DateOrder, Sheet] = Field(default_factory=dict)
    # What must be settled before there is a sheet.
    question: str = ""
    needs_a_network: bool = False
    sheet: Sheet | None = None
    # No row is to be taken for a correction of a post that it only resembles.
    as_new: bool = False
    # How often a person has changed the way in which it is read.
    revision: int = 0
    preview: Preview | None = None
    added: int | None = None
    updated: int = 0
    decided_by: str | None = None
    # As stored, a long file has only its first rows here, and the rest in this many `ImportPart`s.
    more_parts: int = 0

    def indexes(self) -> dict[str, float]:
        return {f"thread:{self.thread}": 0}

    def read_from(self, source: Source) -> Self:
        """Blocking."""
        table = source.table
        columns = zip(table.layout.roles, table.names(), strict=True)
        file = self.but(
            source=source, columns=[column for column in columns if column[0] != "unused"],
            readings={}, question="", needs_a_network=False, sheet=None, preview=None,
        )  # fmt: skip
        try:
            return file.but(sheet=source.read())
        except MissingColumn as missing:
            return file.but(question=str(missing), needs_a_network=missing.role == "network")
        except AmbiguousDates as doubt:
            readings = {}
            for order in get_args(DateOrder):
                with suppress(Refused):
                    readings[order] = source.but(date_order=order).read()
            ask = f"“{doubt.cell}” in row {doubt.row} is ambiguous. Is the day first, or the month?"
            return file.but(readings=readings, question=ask)
