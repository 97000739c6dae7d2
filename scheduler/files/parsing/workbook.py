"""Excel files. openpyxl's fast mode shows neither merged cells nor formulas with no value."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import lru_cache
from typing import Any

from lxml import etree

from copydesk.documents.refusals import SEND_LESS, Unreadable, damaged
from copydesk.text.wording import well_formed
from scheduler.files.parsing.dates import from_serial
from scheduler.files.parsing.grids import EPOCH, MAX_CELLS, SAVE_AS, Grid, Line, too_many_cells

MAX_UNPACKED_BYTES = 60_000_000
MAX_COLUMNS = 200
NO_VALUE = "#UNCALCULATED!"
MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)""")
# The built-in formats that show a date or a time, East Asian ones included.
FORMATS = {str(n): "d" for n in (*range(14, 18), *range(27, 32), 36, *range(50, 59))} | {
    str(n): "h" for n in (*range(18, 23), *range(32, 36), 45, 46, 47)
}


def workbook_grids(data: bytes) -> list[Grid]:
    with _or_damaged():
        return _Workbook(data).grids


@contextmanager
def _or_damaged() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can fail anywhere, in any way
        raise damaged() from error


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._bytes_left, self._cells_left = MAX_UNPACKED_BYTES, MAX_CELLS
        if "xl/workbook.xml" not in self._archive.namelist():
            raise Unreadable("is not an Excel workbook (.xlsx)", SAVE_AS)
        paths, kinds = {}, {}
        for link in _each(self._part("xl/_rels/workbook.xml.rels"), "Relationship"):
            path = posixpath.normpath(posixpath.join("/xl", link.get("Target")))[1:]
            paths[link.get("Id")] = kinds[posixpath.basename(link.get("Type"))] = path
        strings = _each(self._part(kinds.get("sharedStrings")), "si")
        self._strings = [_string(string) for string in strings]
        self._formats = _formats(self._part(kinds.get("styles")))
        book = self._part("xl/workbook.xml")
        is_1904 = any(p.get("date1904") in ("1", "true") for p in _each(book, "workbookPr"))
        self._epoch = date(1904, 1, 1) if is_1904 else EPOCH
        self.grids = [
            Grid(self._lines(paths[link]), sheet.get("name"), self._epoch)
            for sheet in _each(book, "sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and sheet.get("state", "visible") == "visible"
        ]

    def _part(self, path: str | None) -> bytes:
        if path is None:
            return b"<none/>"
        member = self._archive.getinfo(path)
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            raise Unreadable(f"unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB", SEND_LESS)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged()
        with self._archive.open(member) as part:
            return part.read(member.file_size)  # an archive can lie about its sizes

    def _lines(self, path: str) -> Iterator[Line]:
        with _or_damaged():
            xml = self._part(path)
            merged = {(_column(c.decode()), int(a)): int(b) for c, a, b in MERGED.findall(xml)}
            above: dict[int, tuple[str, int]] = {}
            number = 0
            for row in _each(xml, "row"):
                number, column, cells = int(row.get("r", number + 1)), -1, {}
                self._cells_left -= len(row) or 1
                if self._cells_left < 0:
                    raise too_many_cells()
                for cell in row:
                    letters = cell.get("r", "").rstrip("0123456789")
                    column = _column(letters) if letters else column + 1
                    if len(cell) and column < MAX_COLUMNS and (value := self._value(cell)).strip():
                        cells[column] = value
                        if last := merged.get((column, number)):
                            above[column] = (value, last)
                if cells:
                    cells |= {n: value for n, (value, last) in above.items() if number <= last}
                    yield Line(number, [cells.get(n, "") for n in range(max(cells) + 1)])

    def _value(self, cell: Any) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return _string(cell)
        value: str = cell.findtext("{*}v") or ""
        if not value:
            return NO_VALUE if kind != "str" and cell.find("{*}f") is not None else ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if kind == "n" and (shown := self._formats.get(cell.get("s", "0"))):
            with suppress(OverflowError, ValueError):
                return from_serial(float(value), self._epoch, has_time=shown == "h")
        return _unescaped(value)


def _each(xml: bytes, name: str) -> Iterator[Any]:
    found = etree.iterparse(io.BytesIO(xml), tag=f"{{*}}{name}", resolve_entities=False)
    for _, element in found:
        yield element
        element.clear()


def _formats(styles: bytes) -> dict[str, str]:
    """For each style, "h" if it shows a time of day, or "d" if it shows only a date."""
    known = dict(FORMATS)
    for custom in _each(styles, "numFmt"):
        code = re.sub(r'"[^"]*"|\[(?!h)[^]]*]|\\.', "", custom.get("formatCode")[:255].lower())
        known[custom.get("numFmtId")] = next((letter for letter in "hdy" if letter in code), "")
    ids = [style.get("numFmtId") for group in _each(styles, "cellXfs") for style in group]
    return {str(n): known.get(format_id, "") for n, format_id in enumerate(ids)}


def _string(element: Any) -> str:
    runs = (t for t in element.iter("{*}t") if not t.getparent().tag.endswith("rPh"))  # phonetics
    return _unescaped("".join(run.text or "" for run in runs))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return well_formed(re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text))


@lru_cache(MAX_COLUMNS)
def _column(letters: str) -> int:
    return int(sum((ord(c) - 64) * 26**n for n, c in enumerate(letters[:3][::-1]))) - 1
