"""The text of a Word file, as it reads with its tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.table import Table
from lxml import etree

from copydesk.documents.archives import unpacked
from copydesk.documents.markdown import with_target
from copydesk.documents.prose import unmarked
from copydesk.documents.refusals import Unreadable, or_damaged
from copydesk.documents.tables import table_lines

MAX_UNPACKED_BYTES = 30_000_000
ON = '[not(@w:val="0" or @w:val="false")]'
# A text box is stored twice, the second time as a fallback. Word allows 63 columns.
UNSEEN = (
    './/w:tr[w:trPr/w:del] | .//w:del | .//w:moveFrom | .//*[local-name()="Fallback"]'
    f" | .//w:r[w:rPr/w:vanish{ON} or w:rPr/w:strike{ON}] | .//w:sdt[w:sdtPr/w:showingPlcHdr]//w:r"
    " | .//w:gridSpan[@w:val > 63] | .//w:gridBefore[@w:val > 63]"
)
# python-docx skips what stands inside these.
WRAPPERS = ("ins", "moveTo", "sdt", "sdtContent", "smartTag", "fldSimple", "txbxContent")


def read_word(content: bytes) -> str:
    with or_damaged():
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
        if "xl/workbook.xml" in names:
            raise Unreadable("is an Excel workbook", "Please save the sheet as CSV.")
        if not any(name.startswith("word/") for name in names):
            raise Unreadable("is an archive, not a Word document")
        document = docx.Document(io.BytesIO(unpacked(content, MAX_UNPACKED_BYTES)))
        for element in document.element.xpath(UNSEEN):
            element.getparent().remove(element)
        _put_notes_in_place(document)
        for box in reversed(document.element.xpath(".//w:p//w:txbxContent")):
            next(box.iterancestors(qn("w:p"))).addnext(box)
        etree.strip_tags(document.element, *(qn(f"w:{name}") for name in WRAPPERS))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        return "\n".join(_lines(document, styles))


def _put_notes_in_place(document: Any) -> None:
    """A footnote often holds a claim's condition, so it goes in brackets where its mark was."""
    parts = {rel.reltype: rel for rel in document.part.rels.values() if not rel.is_external}
    for kind, relation in (("footnote", RELATION.FOOTNOTES), ("endnote", RELATION.ENDNOTES)):
        found = parse_xml(parts[relation].target_part.blob) if relation in parts else ()
        notes = {note.get(qn("w:id")): note for note in found}
        for mark in document.element.xpath(f".//w:{kind}Reference"):
            # Each is used once, so that a small file cannot grow into a huge text.
            note = notes.pop(mark.get(qn("w:id")), None)
            if note is not None and (words := _words_of(note)):
                mark.addnext(text := OxmlElement("w:t"))
                text.text = f" ({words})"


def _words_of(note: Any) -> str:
    paragraphs = list(note.iter(qn("w:p")))
    for paragraph in paragraphs:
        for element in paragraph.xpath(UNSEEN):
            element.getparent().remove(element)
    etree.strip_tags(note, *(qn(f"w:{name}") for name in WRAPPERS))
    return " ".join(word for paragraph in paragraphs for word in paragraph.text.split())


def _lines(parent: Any, styles: dict[str, str]) -> Iterator[str]:
    in_list = False
    for block in parent.iter_inner_content():
        if isinstance(block, Table):
            rows = (_cells(row, styles) for row in block.rows)
            is_marked = bool(block._element.xpath("w:tr/w:trPr/w:tblHeader"))
            yield from ("", *table_lines(rows, has_header=is_marked))
            in_list = False
            continue
        style = styles.get(block._element.style, "")
        is_item = style.startswith("list") or bool(block._element.xpath("w:pPr/w:numPr"))
        parts = block.iter_inner_content()
        text = "".join(with_target(part.text, getattr(part, "url", "")) for part in parts)
        if style.startswith(("heading", "title")) and text.strip():
            level = int(style[-1]) if style[-1] in "123456" else 1
            yield from ("", f"{'#' * level} {' '.join(text.split())}")
            is_item = False
        else:
            yield from [""] * (not (in_list and is_item))
            yield from (unmarked(line.strip()) for line in text.split("\n"))
        in_list = is_item


def _cells(row: Any, styles: dict[str, str]) -> Iterator[str]:
    yield from [""] * row.grid_cols_before
    previous = None
    for cell in row.cells:  # a cell that spans columns comes once for each
        lines = () if cell is previous else _lines(cell, styles)
        yield " ".join(re.sub("^#+ ", "", line) for line in lines)
        previous = cell
