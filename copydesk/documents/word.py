"""Word files. The XML is walked here because python-docx skips insertions and content controls."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from copydesk.documents.markdown import with_target
from copydesk.documents.prose import unmarked
from copydesk.documents.refusals import SEND_LESS, Unreadable, damaged
from copydesk.documents.tables import table_lines

MAX_UNPACKED_BYTES = 30_000_000
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
ON = '[not(@w:val="0" or @w:val="false")]'
# A text box is stored twice, the second time as a fallback.
UNSEEN = (
    './/w:tr[w:trPr/w:del] | .//w:del | .//w:moveFrom | .//*[local-name()="Fallback"]'
    f" | .//w:r[w:rPr/w:vanish{ON} or w:rPr/w:strike{ON}] | .//w:pPr/w:tabs | .//w:pPrChange"
    " | .//w:sdt[w:sdtPr/w:showingPlcHdr]//w:r"
)
CHARACTERS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}


def read_word(content: bytes) -> str:
    import docx

    try:
        document = docx.Document(_unpacked(content))
        for element in document.element.xpath(UNSEEN):
            element.getparent().remove(element)
        return "\n".join(_Reader(document).lines(document.element.body))
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can fail anywhere, in any way
        raise damaged() from error


def _unpacked(content: bytes) -> io.BytesIO:
    """An uncompressed copy, read with limits, because an archive can lie about its sizes."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        members = {member.filename: member for member in source.infolist()}
        if "xl/workbook.xml" in members:
            raise Unreadable("is an Excel workbook", "Please save the sheet as CSV.")
        if not any(name.startswith("word/") for name in members):
            raise Unreadable("is an archive, not a Word document")
        if sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB", SEND_LESS)
        for name, member in members.items():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise damaged()
            with source.open(member) as part:
                target.writestr(name, part.read(member.file_size))
    return copy


class _Reader:
    def __init__(self, document: Any) -> None:
        self._styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        self._links = {key: r.target_ref for key, r in document.part.rels.items() if r.is_external}

    def lines(self, parent: Any) -> Iterator[str]:
        in_list = False
        for block in _nearest(parent, "p", "tbl"):
            style = self._styles.get(_setting(block, "pPr", "pStyle"), "")
            is_heading = style.startswith(("heading", "title"))
            is_item = style.startswith("list") or _setting(block, "pPr", "numPr") is not None
            if not (in_list and is_item):
                yield ""
            in_list = is_item and not is_heading
            if block.tag == f"{W}tbl":
                marked = _setting(block, "tr", "trPr", "tblHeader") is not None
                yield from table_lines(self._rows(block), has_header=marked)
            elif is_heading and (title := " ".join(self._text(block).split())):
                yield f"# {title}"
            else:
                yield from (unmarked(line.strip()) for line in self._text(block).split("\n"))
            for box in _nearest(block, "txbxContent") if block.tag == f"{W}p" else ():
                yield from self.lines(box)

    def _text(self, element: Any) -> str:
        if element.tag == f"{W}t":
            return element.text or ""
        if element.tag == f"{W}txbxContent":
            return ""
        text = CHARACTERS.get(element.tag) or "".join(map(self._text, element))
        return with_target(text, self._links.get(element.get(LINK_ID), ""))

    def _rows(self, table: Any) -> Iterator[list[str]]:
        above: list[str] = []
        for row in _nearest(table, "tr"):
            cells = [""] * _columns(_setting(row, "trPr", "gridBefore") or 0)
            for cell in _nearest(row, "tc"):
                if _setting(cell, "tcPr", "vMerge") in ("", "continue") and len(cells) < len(above):
                    cells.append(above[len(cells)])
                else:
                    cells.append(" ".join(line.removeprefix("# ") for line in self.lines(cell)))
                cells += [""] * (_columns(_setting(cell, "tcPr", "gridSpan") or 1) - 1)
            yield (above := cells)


def _columns(setting: str | int) -> int:
    return min(int(setting), 63)  # the most that Word allows


def _nearest(parent: Any, *names: str) -> Iterator[Any]:
    """Descendants with these names, whatever wraps them, but not those inside one another."""
    for child in parent:
        if str(child.tag).removeprefix(W) in names:
            yield child
        else:
            yield from _nearest(child, *names)


def _setting(element: Any, *path: str) -> str | None:
    found = element.find("/".join(W + name for name in path))
    return None if found is None else str(found.get(f"{W}val", ""))
