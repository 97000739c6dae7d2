"""A table's rows as lines that each make sense alone."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from copydesk.documents.prose import LABEL, SENTENCE_END, unmarked
from copydesk.documents.refusals import MAX_CHARACTERS, too_much_text

# A narrow table often has no header, so its first row is dropped only if it plainly is one.
COLUMN_NAME = re.compile(
    r"(?:fact|value|detail|description|answer|text|note|content|definition|meaning|price|cost)s?"
    r"|内容|值|说明|详情|事实|答案|价格",
    re.IGNORECASE,
)
ROW_NAME = re.compile(
    r"(?:spec(?:ification)?|item|feature|topic|name|field|question|attribute|property|product|key"
    r"|fact)s?|项目|参数|名称|问题|",
    re.IGNORECASE,
)
AMOUNT = re.compile(r"[$€£¥]\s?\d[\d.,]*|(?!(?:19|20)\d\d$)\d[\d.,]*\s?[%€元]?")  # not a year
UNIT = re.compile(r"[$€£¥%元]|USD|EUR|GBP|CNY|[(\[]\D{1,12}[)\]]|")


def table_lines(cells: Iterable[Iterable[str]], *, has_header: bool = False) -> list[str]:
    rows = _trimmed(cells)
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    if not widths:
        facts = [unmarked(row[-1]) for row in rows]
        return facts[1:] if len(facts) > 1 and COLUMN_NAME.fullmatch(facts[0]) else facts
    usual = max(widths, key=lambda width: (widths[width], width))
    start = next(n for n, row in enumerate(rows) if len(row) >= usual and sum(map(bool, row)) > 1)
    first, *body = rows[start:]
    lines = [_title(row) for row in rows[:start]]
    if not _is_header(first, has_header):
        return lines + [_unlabelled(row) for row in rows[start:]]
    if body and len(first) > 2:
        first, body = _whole_header(first, body)
    if not body and len(first) > 2:  # cells side by side, as in a page's layout
        return lines + first
    # "Say" and "Instead of" give their rows a meaning, where "Spec" and "Value" add none.
    is_labelled = len(first) > 2 or not ROW_NAME.fullmatch(first[0])
    size = 0
    for row in body:
        if row != first:  # printed tables repeat their header
            lines.append(_labelled(first, row) if is_labelled else _unlabelled(row))
            if (size := size + len(lines[-1])) > MAX_CHARACTERS:
                raise too_much_text()
    return lines


def _trimmed(cells: Iterable[Iterable[str]]) -> list[list[str]]:
    """Without empty rows, empty columns and empty cells at a row's end."""
    rows = [[" ".join(cell.split()) for cell in row] for row in cells]
    used = {n for row in rows for n, cell in enumerate(row) if cell}
    rows = [[cell for n, cell in enumerate(row) if n in used] for row in rows if any(row)]
    for row in rows:
        while not row[-1]:
            row.pop()
    return rows


def _is_header(row: list[str], marked: bool) -> bool:
    if len(row) > 2:
        return marked or not any(AMOUNT.fullmatch(cell) for cell in row)
    return bool(COLUMN_NAME.fullmatch(row[1])) or (marked and not re.search(r"\d", row[1]))


def _whole_header(first: list[str], body: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """The row under a header may hold its units, or the names under its merged cells."""
    second, *rest = body
    pairs = zip_longest(first, second, fillvalue="")
    if all(map(UNIT.fullmatch, second)):
        return [f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in pairs], rest
    if not all(first[1:]) and all(second[1:]) and not re.search(r"\d", "".join(second)) and rest:
        return [f"{group} {name}".strip() for group, name in pairs], rest
    return first, body


def _title(row: list[str]) -> str:
    line = _unlabelled(row)
    is_title = sum(map(bool, row)) == 1 and not (SENTENCE_END.search(line) or LABEL.match(line))
    return f"# {line.lstrip('# ')}" if is_title else line


def _unlabelled(row: list[str]) -> str:
    name, *values = filter(None, row)
    return _pair(name, "; ".join(values)) if values else name


def _labelled(header: list[str], row: list[str]) -> str:
    if len(row) == 1:  # a note or a subtitle
        return row[0]
    pairs = zip_longest(header[: len(row)], row, fillvalue="")
    return "; ".join(_pair(name, value) for name, value in pairs if value)


def _pair(name: str, value: str) -> str:
    return f"{name.rstrip(':： ')}: {value}" if name else value
