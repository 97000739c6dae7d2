"""Prints the visible sheets of an xlsx, xls or ods file as JSON, or why it cannot.

It runs as a process of its own, with limited memory. calamine fills the whole rectangle around a
sheet's cells, so a file of 5 kB could otherwise take gigabytes from the bot.
"""

import io
import json
import sys
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import cache

import python_calamine as calamine
from lxml import etree

MAX_MEMORY = 1_000_000_000
MAX_COLUMNS = 200
Rows = list[tuple[int, list[str]]]
# The row and column of each range's first and last cell.
Ranges = list[tuple[tuple[int, int], tuple[int, int]]]
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read(data: bytes, cells_left: int, characters_left: int) -> dict[str, Rows] | str:
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets: dict[str, Rows] = {}
    for about in book.sheets_metadata:
        is_cells = about.typ == calamine.SheetTypeEnum.WorkSheet
        if not is_cells or about.visible != calamine.SheetVisibleEnum.Visible:
            continue
        try:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:  # ods
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            merged = _merged_in_ods(data)[about.name]
        rows = {}
        if not sheet.start:
            continue
        all_rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, row in enumerate(all_rows):
            if filled := len(row) - row.count(""):
                rows[number] = [_text(cell) for cell in row[:MAX_COLUMNS]]
                cells_left -= filled
                characters_left -= sum(map(len, rows[number]))
                if min(cells_left, characters_left) < 0:
                    return "too large"
        # A cell that is merged downwards belongs to each of its rows.
        for (top, left), (bottom, _) in merged:
            column = left - sheet.start[1]
            if top in rows and 0 <= column < len(rows[top]):
                for below in filter(rows.__contains__, range(top + 1, min(bottom, number) + 1)):
                    rows[below][column] = rows[top][column]
                    characters_left -= len(rows[top][column])
        if characters_left < 0:
            return "too large"
        sheets[about.name] = [(n + 1, row) for n, row in rows.items() if "".join(row).strip()]
    return sheets


@cache
def _merged_in_ods(data: bytes) -> defaultdict[str, Ranges]:
    """By sheet, the first column of each range. calamine does not give them for ods."""
    merged, tops = defaultdict[str, Ranges](list), Counter[str]()
    content = io.BytesIO(zipfile.ZipFile(io.BytesIO(data)).read("content.xml"))
    for _, row in etree.iterparse(content, tag=f"{_ODS}table-row", resolve_entities=False):
        sheet = next(row.iterancestors(f"{_ODS}table")).get(f"{_ODS}name")
        top, left = tops[sheet], 0
        for cell in row.iterchildren(f"{_ODS}table-cell", f"{_ODS}covered-table-cell"):
            if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                merged[sheet].append(((top, left), (top + height - 1, left)))
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        tops[sheet] += int(row.get(f"{_ODS}number-rows-repeated", 1))
        row.clear()
    return merged


def _text(cell: object) -> str:
    match cell:
        case calamine.CellError():
            return cell.value
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"
        case datetime():  # a computed 10:00 can be stored as 09:59:59.999
            return f"{cell + timedelta(seconds=0.5):%Y-%m-%d %H:%M:%S}"
        case time():
            return _text(datetime.combine(datetime.min, cell))[-8:]  # noqa: DTZ901
    return str(cell)


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    try:
        print(json.dumps(read(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))))
    except calamine.PasswordError:
        print('"locked"')
    except (calamine.CalamineError, MemoryError) as error:
        is_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        print('"too large"' if is_large else '"damaged"')
