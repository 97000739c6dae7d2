"""A file as numbered rows of text, whatever its format."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from copydesk.documents.decoding import decode
from copydesk.documents.delimited import SEP_LINE, SEPARATORS
from copydesk.documents.refusals import SEND_LESS, Unreadable
from scheduler.files.own_csv import HEADER

SAVE_AS = "Please save it as .xlsx or CSV."
MAX_CELLS = 1_000_000
EPOCH = date(1899, 12, 30)


class Line(NamedTuple):
    number: int
    cells: list[str]
    has_open_quote: bool = False


class Grid(NamedTuple):
    """A workbook's sheet, or one way to split a text. Lines are lazy, and none is empty."""

    lines: Iterator[Line]
    sheet: str = ""
    # The day that Excel's serial numbers count from.
    epoch: date = EPOCH


def too_many_cells() -> Unreadable:
    return Unreadable(f"has more than {MAX_CELLS:,} cells", SEND_LESS)


def text_grids(data: bytes) -> list[Grid]:
    """One for each separator. The right one is whichever shows a header."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("is protected by a password", "Please save a copy without one.")
        raise Unreadable("is in an old Office format, such as .xls", SAVE_AS)
    if data.startswith(b"%PDF"):
        raise Unreadable("is a PDF, not a spreadsheet", SAVE_AS)
    text = _decoded(data)
    if re.match(r"\s*<(?:!doctype|html|\?xml|table)", text, re.I):
        raise Unreadable("is a web page or XML, not a spreadsheet", SAVE_AS)
    if declared := SEP_LINE.match(text):  # Excel hides this line, so it has no number
        return [Grid(_lines(text[declared.end() :], declared[1]))]
    return [Grid(_lines(text, separator)) for separator in SEPARATORS]


def _decoded(data: bytes) -> str:
    try:
        if data.startswith(",".join(HEADER).encode("utf-8-sig")):  # ours may hold any character
            return data.decode("utf-8-sig", "replace")
        return decode(data).rstrip("\0\x1a").lstrip("\ufeff")
    except Unreadable as error:
        raise Unreadable(error.cause, "Please save it as .xlsx or as CSV in UTF-8.") from None


def _lines(text: str, separator: str) -> Iterator[Line]:
    """With the csv module, one stray quotation mark swallows the rows that follow it."""
    sep = re.escape(separator)
    empty_rows = re.compile(rf"[{sep} \r\n]*(?:[\r\n]|\Z)|")
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *|([^{sep}\r\n]*+))({sep}|\r\n?|\n|\Z)')
    position = number = seen = 0
    while (gap := empty_rows.match(text, position)) and gap.end() < len(text):
        number += 1 + gap[0].count("\n") + gap[0].count("\r") - gap[0].count("\r\n")
        cells, has_open_quote = [], False
        for match in cell.finditer(text, gap.end()):
            quoted, bare, end = match.groups("")
            cells.append(bare or quoted.replace('""', '"'))
            has_open_quote |= bare.lstrip().startswith('"') and bare.count('"') % 2 == 1
            if (seen := seen + 1) > MAX_CELLS:
                raise too_many_cells()
            if end != separator:
                position = match.end()
                break
        if any(map(str.strip, cells)):
            yield Line(number, cells, has_open_quote)
