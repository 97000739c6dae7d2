"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter

from copydesk.documents.refusals import SEND_LESS, Unreadable
from copydesk.documents.tables import COLUMN_NAME, table_lines

SEPARATORS = "\t;|,；，"  # in a tie, the one that sentences use least wins
ONE_COLUMN = "\x1f"
SEP_LINE = re.compile(r'\s*"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
SAMPLE = 50_000


def is_delimited(text: str) -> bool:
    """Whether a file that is not named as a table is plainly one."""
    if SEP_LINE.match(text):
        return True
    separator = _separator(text)
    widths = [len(row) for row in _sample_rows(text, separator) if any(row[:-1]) and any(row[1:])]
    lines = [line for line in text[:SAMPLE].split("\n") if line.strip()]
    is_list = any(re.match(r"\s*(?:[^\w\s]|\w{1,2}[.)])\t", line) for line in lines)
    is_even = len(widths) > max(1, 0.7 * len(lines)) and len(set(widths)) == 1
    if separator == "\t":
        return is_even and not is_list
    return is_even and separator in ",;" and not re.search(r"[,;] |\d,\d{3}", lines[0])


def read_delimited(text: str) -> str:
    text = re.sub(r"(?m)^```\w*$", "", text)  # left by copying the table from a chat
    declared = SEP_LINE.match(text)
    body = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text)
    # An unclosed quotation mark swallows all that follows it, this last row included.
    try:
        *rows, last = _rows(f"{body}\n\0", separator)
    except csv.Error:
        raise Unreadable("has a cell that is too long", SEND_LESS) from None
    if last != ["\0"]:
        line = text.count("\n") - last[-1].count("\n") + 2
        raise Unreadable(
            f"has a quotation mark on line {line} that is never closed",
            "Please close or remove it.",
        )
    return "\n".join(table_lines(rows))


def _rows(text: str, separator: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))


def _sample_rows(text: str, separator: str) -> list[list[str]]:
    return [row for row in _rows(text[:SAMPLE], separator) if any(map(str.strip, row))]


def _separator(text: str) -> str:
    """The one that splits most rows alike. csv.Sniffer is misled by titles and by prose."""

    def evenness(separator: str) -> float:
        rows = _sample_rows(text, separator)
        split = [row for row in rows if len(row) > 1]
        if not split or _is_punctuation(separator, text[:SAMPLE], rows):
            return 0
        alike = max(Counter(map(len, split)).values())
        return (alike + len(split)) / (2 * len(rows))

    best = max(SEPARATORS, key=evenness)
    return best if evenness(best) > 0.3 else ONE_COLUMN


def _is_punctuation(separator: str, sample: str, rows: list[list[str]]) -> bool:
    """Whether the separator only ever stands where a sentence or a number would put it."""
    if separator in "\t|" or any(map(COLUMN_NAME.fullmatch, rows[0][1:])):
        return False
    if separator in ",;" and re.search(rf"{separator}(?! |(?<=\d,)\d{{3}}\b)", sample):
        return False
    widths = {len(row) for row in rows[len(rows) // 3 :]}  # below any titles
    return len(widths) > 1 or max(widths) < 3 or len(rows) < 2
