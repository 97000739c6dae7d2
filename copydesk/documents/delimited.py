"""The one reader of CSV and its relatives, for fact sheets and calendars alike."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.documents.refusals import MAX_CELLS, Unreadable, too_many_cells
from copydesk.documents.tables import COLUMN_NAME, table_lines

SEPARATORS = "\t;|,；，"  # in a tie, the one that sentences use least wins
ONE_COLUMN = "\x1f"
SEP_LINE = re.compile(r'\s*"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
# Left by copying the table from a chat.
FENCE = re.compile(r"\A\s*```(?:\w*(?=[\r\n]))?((?s:.*))```\s*\Z")
SAMPLE = 50_000


class Line(NamedTuple):
    """A row that is not empty, with the number that a spreadsheet shows."""

    number: int
    cells: list[str]
    has_open_quote: bool = False


def delimited_lines(text: str, *, may_be_prose: bool = False) -> Iterator[Line]:
    text = FENCE.sub(r"\1", text)
    if declared := SEP_LINE.match(text):  # Excel hides this line, so it has no number
        return _split(text[declared.end() :], declared[1])
    return _split(text, _separator(text, may_be_prose))


def is_delimited(text: str) -> bool:
    """Whether a file that is not named as a table is plainly one."""
    if SEP_LINE.match(text):
        return True
    separator = _separator(text, may_be_prose=True)
    widths = [len(row) for row in _sample_rows(text, separator) if any(row[:-1]) and any(row[1:])]
    lines = [line for line in text[:SAMPLE].split("\n") if line.strip()]
    is_list = any(re.match(r"\s*(?:[^\w\s]|\w{1,2}[.)])\t", line) for line in lines)
    is_even = len(widths) > max(1, 0.7 * len(lines)) and len(set(widths)) == 1
    if separator == "\t":
        return is_even and not is_list
    return is_even and separator in ",;" and not re.search(r"[,;] |\d,\d{3}", lines[0])


def read_delimited(text: str) -> str:
    lines = list(delimited_lines(text, may_be_prose=True))
    if number := next((line.number for line in lines if line.has_open_quote), None):
        raise Unreadable(
            f"has a quotation mark in row {number} that is never closed",
            "Please close or remove it.",
        )
    return "\n".join(table_lines(line.cells for line in lines))


def _split(text: str, separator: str) -> Iterator[Line]:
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


def _sample_rows(text: str, separator: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.cells] for line in _split(text[:SAMPLE], separator)]


def _separator(text: str, may_be_prose: bool) -> str:
    """The one that splits most rows alike. csv.Sniffer is misled by titles and by prose."""

    def evenness(separator: str) -> float:
        rows = _sample_rows(text, separator)
        split = [row for row in rows if len(row) > 1]
        if not split or (may_be_prose and _is_punctuation(separator, text[:SAMPLE], rows)):
            return 0
        alike = max(Counter(map(len, split)).values())
        return (alike + len(split)) / (2 * len(rows))

    best = max(SEPARATORS, key=evenness)
    return ONE_COLUMN if may_be_prose and evenness(best) <= 0.3 else best


def _is_punctuation(separator: str, sample: str, rows: list[list[str]]) -> bool:
    """Whether the separator only ever stands where a sentence or a number would put it."""
    if separator in "\t|" or any(map(COLUMN_NAME.fullmatch, rows[0][1:])):
        return False
    if separator in ",;" and re.search(rf"{separator}(?! |(?<=\d,)\d{{3}}\b)", sample):
        return False
    widths = {len(row) for row in rows[len(rows) // 3 :]}  # below any titles
    return len(widths) > 1 or max(widths) < 3 or len(rows) < 2
