"""Reads a calendar of posts from CSV or a workbook. Blocking, and touches nothing else."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from copydesk.calendar.layout import UNUSED
from copydesk.documents.delimited import Line
from copydesk.documents.grids import read_grids
from copydesk.documents.refusals import SEND_LESS, Unreadable
from copydesk.errors import Refused
from copydesk.text.wording import listed, shortened
from scheduler.files.own_csv import EXTRAS, STAMP
from scheduler.files.parsing.cells import networks_in, read_networks
from scheduler.files.parsing.columns import ROWS_ABOVE_HEADER, is_wordy, laid_out, written
from scheduler.files.parsing.names import says_post
from scheduler.files.parsing.rows import RowReader
from scheduler.files.parsing.sheet import (
    AmbiguousDates,
    BadCell,
    BadRow,
    DateOrder,
    MissingColumn,
    Row,
    Sheet,
    post_key,
)
from scheduler.files.parsing.table import SAMPLE, Table
from scheduler.files.parsing.zones import official_zones

__all__ = [
    "AmbiguousDates", "BadRow", "DateOrder", "MissingColumn", "Row", "Sheet", "Table",
    "looks_like_calendar", "open_calendar", "post_key", "read_calendar",
]  # fmt: skip

MAX_ROWS = 10_000
_GLANCE = ROWS_ABOVE_HEADER + SAMPLE


def open_calendar(data: bytes, name: str, header_row: int | None = None) -> Table:
    """The file's rows, with the layout that its names and cells suggest."""
    try:
        top, rest = _first_rows(data, header_row)
        lines = [*top.lines, *islice(rest, 2 * MAX_ROWS)]
        table = laid_out(lines, top.layout.header_row)
        if len(table.body) > MAX_ROWS or next(rest, None):
            raise Unreadable(f"has more than {MAX_ROWS:,} rows", SEND_LESS)
    except Unreadable as error:
        raise Refused(f"{name} {error.cause}. {error.advice}") from error
    if header_row and not table.header:
        raise Refused(f"Row {header_row} of {name} is empty, so it cannot be the header.")
    return table.but(sheet=top.sheet, other_sheets=top.other_sheets, is_a_guess=top.is_a_guess)


def read_calendar(
    table: Table,
    *,
    zone: str,
    date_order: DateOrder | None,
    today: date,
    network: str | None = None,
) -> Sheet:
    """`zone` and `network` serve the rows that name none."""
    if zone not in official_zones():
        raise Refused(f"“{zone}” is not a time zone. Please use a name such as Europe/London.")
    try:
        networks = read_networks(network) if network else []
    except BadCell as error:
        raise Refused(str(error)) from None
    layout = table.layout
    if layout.fault:
        raise MissingColumn("text", f"I cannot read its posts, because {layout.fault}.")
    if not (networks or "network" in layout.roles or any(":" in role for role in layout.roles)):
        raise MissingColumn("network", "It has no network column. Which network is it for?")
    sheet = RowReader(table, zone, networks, today).read(date_order)
    notes = [] if table.body else ["There are no rows below the header."]
    if table.other_sheets:
        notes.append(f"Only the sheet “{table.sheet}” is read, not {_quoted(table.other_sheets)}.")
    if table.is_a_guess:
        notes.append(
            "It is not saved as UTF-8, so I had to guess some of its letters. If any look wrong, "
            "save it as “CSV UTF-8” or .xlsx, and import that."
        )
    columns = zip(table.names(), layout.roles, table.samples(), strict=True)
    unused = (name for name, role, cells in columns if role == UNUSED and cells)
    read_anyway = (*EXTRAS, STAMP) if table.is_ours else ()
    if ignored := tuple(name for name in unused if name.lower() not in read_anyway):
        notes.append(f"Ignored columns: {_quoted(ignored)}.")
    return sheet.but(notes=(*notes, *sheet.notes))


def looks_like_calendar(data: bytes, name: str) -> bool:
    """Judges by the first rows. Facts can have a date, a platform or a description too."""
    if name.strip().lower().endswith((".md", ".markdown", ".docx", ".pdf")):
        return False
    try:
        table, _ = _first_rows(data, None)
    except Unreadable:
        return False
    return _signs(table) >= 2


def _first_rows(data: bytes, header_row: int | None) -> tuple[Table, Iterator[Line]]:
    """The top of the first sheet of those that look most like a calendar, and its other lines."""
    grids = read_grids(data)
    tops = [(laid_out(list(islice(g.lines, _GLANCE)), header_row), g) for g in grids]
    if not (tops := [(table, grid) for table, grid in tops if table.lines]):
        raise Unreadable("is empty", "Please check that it was saved with its rows.")
    table, grid = max(tops, key=lambda top: (_signs(top[0]), not top[0].layout.fault))
    others = [other.sheet for _, other in tops if other is not grid]
    return table.but(sheet=grid.sheet, other_sheets=others, is_a_guess=grid.is_a_guess), grid.lines


def _signs(table: Table) -> int:
    """How many signs of a calendar of posts it shows, out of three."""
    layout, samples = table.layout, table.samples()
    if not (layout.has("text") or any(map(is_wordy, samples))):
        return 0
    names = dict(zip(layout.roles, table.header, strict=False))
    cells = dict(zip(layout.roles, samples, strict=True))
    times = [written(cell) for role in ("date", "time") for cell in cells.get(role, ())]
    about_posts = any(says_post(names.get(role, "")) for role in ("text", "date", "time"))
    has_networks = any(networks_in(cell)[0] for cell in cells.get("network", ()))
    return (
        (about_posts or any(each.at for each in times))
        + (has_networks or any(":" in role for role in layout.roles))
        + layout.has("date", "time")
    )


def _quoted(names: tuple[str, ...]) -> str:
    more = [f"{len(names) - 10:,} more"] if len(names) > 10 else []
    return listed([*(f"“{shortened(name, 40)}”" for name in names[:10]), *more])
