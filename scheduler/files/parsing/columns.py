"""Finds a table's header and columns, by their names and by what their cells look like."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from copydesk.calendar.layout import MAY_REPEAT, ROLES, UNUSED, Layout, letter
from copydesk.documents.delimited import Line
from scheduler.files.parsing.cells import BLANK, FORMAT, URL, networks_in, ticked
from scheduler.files.parsing.dates import WEEKDAY, Written, read_cell
from scheduler.files.parsing.names import ASIDE, RANKS, Name, read_name
from scheduler.files.parsing.sheet import BadCell
from scheduler.files.parsing.table import Table, filled

ROWS_ABOVE_HEADER = 50
MAX_COLUMNS = 200


def laid_out(lines: Sequence[Line], header_row: int | None = None) -> Table:
    row = _header_row(lines) if header_row is None else header_row
    width = min(max((len(line.cells) for line in lines), default=0), MAX_COLUMNS)
    table = Table(lines=lines, layout=Layout(header_row=row, roles=[UNUSED] * width))
    return table.but(layout=table.layout.but(roles=_roles(table)))


def is_data(line: Line) -> bool:
    """A header names its columns, and holds no date, time or address."""
    cells = [cell.strip() for cell in line.cells[:MAX_COLUMNS]]
    return any(
        any(written(cell)) or WEEKDAY.fullmatch(cell.lower()) or cell.startswith("http")
        for cell in cells
    )


def is_plain(table: Table) -> bool:
    """Whether every column with cells has a name that leaves nothing to judge."""
    columns = zip(table.header, table.layout.roles, table.samples(), strict=False)
    names = [read_name(name) if role != UNUSED else None for name, role, cells in columns if cells]
    return bool(names) and all(name and name.is_exact for name in names) and not table.layout.fault


def contradiction(table: Table) -> str:
    """Why the cells show that a layout is wrong, as a clause. Empty if they do not."""
    row = table.layout.header_row
    above = [line for line in table.lines[: ROWS_ABOVE_HEADER + 1] if line.number <= row]
    if row and (above[-1:] == [] or above[-1].number != row or not _may_be_header(above, table)):
        return f"row {row} is not a header"
    for n, (role, cells) in enumerate(zip(table.layout.roles, table.samples(), strict=True)):
        if cells and not _fits(role, cells):
            return f"the cells of column {letter(n)} do not look like “{ROLES[role]}”"
    return table.layout.fault


def written(cell: str, *, is_time: bool = False) -> Written:
    with suppress(BadCell):
        return read_cell(cell, is_time=is_time)
    return Written()


def is_wordy(cells: Sequence[str]) -> bool:
    return _most(cells, lambda cell: len(cell) > 12 and _is_text(cell))


def _header_row(lines: Sequence[Line]) -> int:
    """The first of the rows that name most of what a calendar needs. 0 if data comes first."""
    top = lines[: ROWS_ABOVE_HEADER + 1]
    table = Table(lines=lines[: len(top) + 10], layout=Layout(header_row=0, roles=()))
    best, most = 0, (0, 0, 1)
    for n, line in enumerate(top, 1):
        kinds = _kinds(line)
        needed = [{"text"}, {"date", "time"}, {"network", "account"}]
        score = (sum(bool(kinds & each) for each in needed), len(kinds), filled(line))
        if score > most and _may_be_header(top[:n], table):
            best, most = line.number, score
    # Above data with no header, a title or a remark is narrower than the data.
    widest = max(map(filled, top), default=0)
    return best if most[0] or 2 * most[2] > widest else 0


def _may_be_header(top: Sequence[Line], table: Table) -> bool:
    """Whether the last of these first lines could be the header."""
    *above, line = top
    if is_data(line):
        return False
    # "Instagram" heads a column of ticks or captions, but not a column of networks.
    for n, cell in enumerate(line.cells[:MAX_COLUMNS]):
        if len(cell) > 1 and _is_network(cell) and not FORMAT.fullmatch(cell):
            others = [each.cells[n] for each in table.lines[:70] if n < len(each.cells)]
            if sum(_is_network(other) and ticked(other) is None for other in others) > 1:
                return False
    # Dates above it are a report's own ("Exported: …") only if it names the column of dates.
    kinds = _kinds(line)
    return bool(kinds & {"date", "time"} or {"text", "network"} <= kinds) or not any(
        is_data(each) and 2 * filled(each) > filled(line) for each in above
    )


def _roles(table: Table) -> list[str]:
    samples, header = table.samples(), table.header
    roles = [UNUSED] * len(samples)
    claims = []
    for n, cells in enumerate(samples):
        title = header[n] if n < len(header) else ""
        if name := _checked(read_name(title), title, cells):
            # A column that is empty, or holds something else, gives way to another.
            claims.append((not (cells and _fits(name.role, cells)), name.rank, n, name.role))
    for *_, n, role in sorted(claims):
        if role in MAY_REPEAT or role not in roles:
            roles[n] = role
    if "time" in roles and "date" not in roles and _fits("date", samples[roles.index("time")]):
        roles[roles.index("time")] = "date"
    if "id" in roles and not table.is_ours:
        roles[roles.index("id")] = UNUSED
    for role, looks_so in _LOOKS.items():
        if role not in roles and (not header or role in ("date", "network")):
            free = (n for n, each in enumerate(roles) if each == UNUSED)
            for n in free:
                is_aside = n < len(header) and ASIDE.search(header[n].lower())
                if _most(samples[n], looks_so) and not is_aside and not _has_its_place(role, roles):
                    roles[n] = role
                    break
    if not header:
        serials = (n for n, cells in enumerate(samples) if _most(cells, _is_a_recent_serial))
        if "date" not in roles and (n := next(serials, -1)) >= 0:
            roles[n] = "date"
        free = (n for n, role in enumerate(roles) if role == UNUSED and _fits("text", samples[n]))
        if (n := max(free, key=lambda n: len("".join(samples[n])), default=-1)) >= 0:
            roles[n] = "text"
    return roles


def _has_its_place(role: str, roles: list[str]) -> bool:
    return role == "network" and any(":" in each for each in roles)


def _checked(name: Name | None, title: str, cells: list[str]) -> Name | None:
    """A name, corrected by the cells under it."""
    if not name:
        is_tags = _most(cells, lambda cell: bool(re.fullmatch(r"(?:#[^\W\d]\w*[\s,]*)+", cell)))
        return Name("hashtags") if is_tags and "tag" in title.lower() else None
    if name.role.startswith("text:") and cells and _fits("tick", cells):
        return Name(name.role.replace("text", "tick"))
    if name.role == "account" and _most(cells, _is_network):
        return Name("network", 99)
    # "Day" often counts days or names weekdays, and "Content" or "Post" often names the format.
    is_vague = name.role == "text" and name.rank > RANKS["text"]["*"]
    is_doubtful = is_vague or title.strip().lower() == "day" or not name.is_exact
    return None if is_doubtful and cells and not _fits(name.role, cells) else name


def _fits(role: str, cells: Sequence[str]) -> bool:
    match role.partition(":")[0]:
        case "text":
            return any(map(_is_text, cells))
        case "tick" | "skip":
            return _most(cells, lambda cell: ticked(cell) is not None)
        case "date":
            return any(written(cell).day for cell in cells)
        case "time":
            return any(any(written(cell, is_time=True)) for cell in cells)
        case "network":
            return any(networks_in(cell)[0] for cell in cells)
    return True


def _is_text(cell: str) -> bool:
    is_a_label = FORMAT.fullmatch(cell[:40]) or BLANK.fullmatch(cell) or cell.isdecimal()
    return not (is_a_label or URL.fullmatch(cell) or (len(cell) < 40 and any(written(cell))))


def _is_network(cell: str) -> bool:
    known, unknown = networks_in(cell)
    return bool(known) and not unknown


def _is_date(cell: str) -> bool:
    """With no name to go by, 12345 and 3.5 are numbers."""
    return bool(written(cell).day) and not re.fullmatch(r"\d+(?:[.,]\d+)?", cell)


def _is_a_recent_serial(cell: str) -> bool:
    """A date as Excel stores it. A file with no header has no columns of figures to mistake."""
    day = written(cell).day
    return bool(day and day.year in range(2020, 2040))


def _kinds(line: Line) -> set[str]:
    names = filter(None, map(read_name, line.cells[:MAX_COLUMNS]))
    return {"network" if ":" in name.role else name.role for name in names}


def _most(cells: Sequence[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)


# For columns that no name explains.
_LOOKS: dict[str, Callable[[str], bool]] = {
    "date": _is_date,
    "time": lambda cell: bool(written(cell).at) and not written(cell).day,
    "network": lambda cell: _is_network(cell) and not FORMAT.fullmatch(cell),
    "link": lambda cell: bool(URL.fullmatch(cell)) and not re.search(_MEDIA, cell.lower()),
    "hashtags": lambda cell: all(word.startswith("#") for word in cell.split()),
}
_MEDIA = r"\.(?:jpe?g|png|gif|webp|mp4|mov)(?:\?|$)"
