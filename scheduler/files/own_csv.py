"""What the writer and the reader of Copydesk's own CSV agree on."""

import re
from collections.abc import Mapping

from copydesk.text.extras import PART_BREAK, Extras, parts_of

HEADER = ("id", "network", "text", "at", "timezone", "state", "title", "is_thread")
# The public name of each of a post's extras. A CSV has their columns if any post has one.
NAMES = {"preview": "preview", "slides": "slides", "script": "script", "comment": "first_comment"}
EXTRAS = tuple(NAMES.values())
# The last column. It tells what was edited in the file from what has changed in Slack since.
STAMP = "as_exported"
_FORMULA = re.compile(r"[\s\0\ufeff]*+[-=+@－＝＋＠﹣﹦﹢﹫−]| *+[\t\r\n]")


def cells_of(extras: Extras) -> tuple[str, ...]:
    return extras.preview, PART_BREAK.join(extras.slides), extras.script, extras.comment


def extras_in(row: Mapping[str, str]) -> Extras | None:
    """From cells by their column's name. None if the file has no such columns."""
    if not set(EXTRAS) <= set(row):
        return None
    cells = {field: unescaped(row[name]).replace("\r\n", "\n") for field, name in NAMES.items()}
    return Extras(
        cells["preview"], tuple(parts_of(cells["slides"])), cells["script"], cells["comment"]
    )


def could_run(cell: str) -> bool:
    """Whether some spreadsheet might take the cell for a formula."""
    return bool(_FORMULA.match(cell))


def escaped(cell: str) -> str:
    """A real apostrophe gets one too, or reading could not tell it from ours."""
    return f"'{cell}" if cell.startswith("'") or could_run(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if escaped(cell[1:]) == cell else cell
