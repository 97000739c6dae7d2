"""Reads a calendar of posts from CSV or a workbook. Blocking, and touches nothing else."""

from datetime import date
from itertools import islice

from copydesk.documents.delimited import Line
from copydesk.documents.grids import Grid, read_grids
from copydesk.documents.refusals import SEND_LESS, Unreadable
from copydesk.errors import Refused
from copydesk.text.wording import listed, shortened
from scheduler.files.parsing.cells import NETWORK, read_networks
from scheduler.files.parsing.columns import POST_WORDS, Table, find_table, known_name
from scheduler.files.parsing.rows import RowReader
from scheduler.files.parsing.sheet import (
    AmbiguousDates,
    BadCell,
    BadRow,
    DateOrder,
    Row,
    Sheet,
    post_key,
)
from scheduler.files.parsing.zones import official_zones

__all__ = [
    "AmbiguousDates", "BadRow", "DateOrder", "Row", "Sheet",
    "looks_like_calendar", "post_key", "read_calendar",
]  # fmt: skip

MAX_ROWS = 10_000


def read_calendar(
    data: bytes,
    name: str,
    *,
    zone: str,
    date_order: DateOrder | None,
    today: date,
    network: str | None = None,
) -> Sheet:
    """`zone` and `network` serve the rows that name none. The content decides the format."""
    if zone not in official_zones():
        raise Refused(f"“{zone}” is not a time zone. Please use a name such as Europe/London.")
    try:
        if network:
            read_networks(network)
        grids = read_grids(data)
        table = _table(grids, network)
        lines = _body(table)
    except BadCell as error:
        raise Refused(str(error)) from None
    except Unreadable as error:
        raise Refused(f"{name} {error.cause}. {error.advice}") from error
    sheet = RowReader(table, zone, network, today).read(lines, date_order)
    notes = [] if lines else ["There are no rows below the header."]
    if others := [grid.sheet for grid in grids if grid.sheet != table.grid.sheet]:
        notes.append(f"Only the sheet “{table.grid.sheet}” is read, not {_quoted(others)}.")
    if table.ignored:
        notes.append(f"Ignored columns: {_quoted(table.ignored)}.")
    return sheet.but(notes=(*notes, *sheet.notes))


def looks_like_calendar(data: bytes, name: str) -> bool:
    """Judges by the first rows. Facts can have a date, a platform or a description too."""
    if name.strip().lower().endswith((".md", ".markdown", ".docx", ".pdf")):
        return False
    try:
        table = find_table(read_grids(data))
        if not table:
            return False
        rows = [table.cells(line) for line in islice(table.grid.lines, 20)]
    except Unreadable:
        return False
    names = table.cells(table.header)
    header = f"{names['text']} {names.get('date')} {names.get('time')}".lower()
    says_post = "post" in header or known_name(names["text"]) in POST_WORDS.split()
    has_networks = any(NETWORK.match(row.get("network", "").strip().lower()) for row in rows)
    return says_post + has_networks + table.has_dates >= 2


def _table(grids: list[Grid], network: str | None) -> Table:
    if not (table := find_table(grids)):
        raise Unreadable(
            "has no header row that names a column of text",
            "Please name the columns, for example Date, Time, Network and Text.",
        )
    if "network" not in table.columns and not network:
        raise Unreadable(
            "has no network column",
            "Please add one, named Network, or say which network all its posts are for.",
        )
    return table


def _body(table: Table) -> list[Line]:
    # A printed table repeats its header.
    below = (line for line in table.grid.lines if line.cells != table.header.cells)
    lines = list(islice(below, MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise Unreadable(f"has more than {MAX_ROWS:,} rows", SEND_LESS)
    return lines


def _quoted(names: list[str]) -> str:
    more = [f"{len(names) - 10:,} more"] if len(names) > 10 else []
    return listed([*(f"“{shortened(name, 40)}”" for name in names[:10]), *more])
