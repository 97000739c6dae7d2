"""What the writer and the reader of Copydesk's own CSV agree on."""

import re

HEADER = ("id", "network", "text", "at", "timezone", "state", "title", "is_thread")
_FORMULA = re.compile(r"[\s\0\ufeff]*+[-=+@－＝＋＠﹣﹦﹢﹫−]| *+[\t\r\n]")


def could_run(cell: str) -> bool:
    """Whether some spreadsheet might take the cell for a formula."""
    return bool(_FORMULA.match(cell))


def escaped(cell: str) -> str:
    """A real apostrophe gets one too, or reading could not tell it from ours."""
    return f"'{cell}" if cell.startswith("'") or could_run(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if escaped(cell[1:]) == cell else cell
