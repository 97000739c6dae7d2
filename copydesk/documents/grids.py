"""A spreadsheet as numbered rows of text, whatever its format."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from copydesk.documents.archives import OLD_OFFICE, ZIP, is_locked, unpacked
from copydesk.documents.decoding import best_match
from copydesk.documents.delimited import Line, delimited_lines
from copydesk.documents.pdf import is_pdf
from copydesk.documents.refusals import (
    MAX_CELLS,
    MAX_FILE_BYTES,
    SEND_LESS,
    Unreadable,
    locked,
    or_damaged,
    too_many_cells,
)

SAVE_AS = "Please save it as .xlsx or CSV."
MAX_UNPACKED_BYTES = 60_000_000
SECONDS = 30
_WORKBOOK_READER = Path(__file__).with_name("workbook.py")


class Grid(NamedTuple):
    lines: Iterator[Line]
    # Its name in a workbook.
    sheet: str = ""
    # Text that is not Unicode does not say which code page it is in.
    is_a_guess: bool = False


def read_grids(data: bytes) -> list[Grid]:
    """Blocking. The content decides the format."""
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"is larger than {MAX_FILE_BYTES // 10**6} MB", SEND_LESS)
    if not data.strip():
        raise Unreadable("is empty", "Please check that it was saved with its rows.")
    if is_locked(data):
        raise locked()
    if is_pdf(data):
        raise Unreadable("is a PDF, not a spreadsheet", SAVE_AS)
    if data.startswith((ZIP, OLD_OFFICE)):
        with or_damaged():
            return _sheets(unpacked(data, MAX_UNPACKED_BYTES) if data.startswith(ZIP) else data)
    match = best_match(data)
    text = str(match).rstrip("\0\x1a").lstrip("\ufeff")
    if re.match(r"\s*<(?:!doctype|html|\?xml|table)", text, re.I):
        raise Unreadable("is a web page or XML, not a spreadsheet", SAVE_AS)
    is_certain = match.encoding.startswith("utf") or text.isascii()
    return [Grid(delimited_lines(text), is_a_guess=not is_certain)]


def _sheets(data: bytes) -> list[Grid]:
    limits = map(str, (MAX_CELLS, MAX_UNPACKED_BYTES))
    command = [sys.executable, "-P", str(_WORKBOOK_READER), *limits]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable("is too complex to read", SEND_LESS) from None
    # A negative code means that it was killed for running out of memory.
    match "too large" if child.returncode < 0 else json.loads(child.stdout):
        case dict(sheets):
            return [Grid((Line(*row) for row in rows), name) for name, rows in sheets.items()]
        case "too large":
            raise too_many_cells()
        case "locked":
            raise locked()
    raise Unreadable("is damaged, or is not a workbook", SAVE_AS)
