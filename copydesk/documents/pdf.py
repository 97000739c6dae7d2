"""PDFs hold only placed lines, so headings and paragraphs are told by size and spacing."""

import io
import math
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from copydesk.documents.decoding import cleaned
from copydesk.documents.prose import SOFT_HYPHEN, unwrapped
from copydesk.documents.refusals import MAX_CHARACTERS, SEND_LESS, Unreadable, damaged

SECONDS = 30
MAX_PAGE_BYTES = 5_000_000
PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page |第 ?)?(\d+)(?: ?(?:of|/) ?\d+| ?页)?[-– ]*")
BROKEN_WORD = re.compile(r"\b([^\W\d]+)-\n([a-zß-ÿ]+)(-?)")
# First halves that usually keep their hyphen.
COMPOUNDS = {"self", "well", "real", "high", "low", "long", "full", "third", "open", "cross", "e"}


@dataclass
class _Line:
    text: str = ""
    size: float = 0
    y: float = 0


def is_pdf(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def read_pdf(content: bytes, enough: int = 2 * MAX_CHARACTERS) -> str:
    """Stops at the end of the page on which it has `enough` characters."""
    try:
        lines = list(_lines(content, enough))
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can fail anywhere, in any way
        raise damaged() from error
    if not lines:
        raise Unreadable(
            "is a scan or has no text", "Please send the original, or run text recognition on it."
        )
    text = _dehyphenated(_laid_out(lines))
    return "\n\n".join("\n".join(unwrapped(block.split("\n"))) for block in text.split("\n\n"))


def _lines(content: bytes, enough: int) -> Iterator[_Line]:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(content))
    # A PDF that only restricts printing or editing opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("is protected by a password", "Please save a copy without one.")
    deadline = time.monotonic() + SECONDS
    for number, page in enumerate(reader.pages, 1):
        drawing = page.get_contents()
        size = 0 if drawing is None else len(drawing.get_data())
        if size > MAX_PAGE_BYTES or time.monotonic() > deadline:
            raise Unreadable("is too complex to read", SEND_LESS)
        lines = _page_lines(page)
        for n, line in enumerate(lines):
            folio = PAGE_NUMBER.fullmatch(line.text) if n in (0, len(lines) - 1) else None
            if not (folio and abs(int(folio[1][:9]) - number) <= 2):
                enough -= len(line.text)
                yield line
        if enough < 0:
            return


def _page_lines(page: Any) -> list[_Line]:
    lines = [_Line()]

    def visit(text: str, cm: list[float], tm: list[float], _font: object, size: float) -> None:
        for n, part in enumerate(text.split("\n")):
            if n:
                lines.append(_Line())
            line = lines[-1]
            if part.strip():
                # A line is as large as its smallest type, so a drop capital makes no heading.
                scaled = size * math.hypot(tm[2], tm[3]) * math.hypot(cm[2], cm[3])
                line.size = min(line.size or scaled, round(scaled, 1))
                line.y = line.y or tm[4] * cm[1] + tm[5] * cm[3] + cm[5]
            line.text += part

    page.extract_text(visitor_text=visit)
    for line in lines:
        line.text = " ".join(cleaned(re.sub(r"\xad\s*$", "-", line.text)).split())
    return [line for line in lines if line.text]


def _laid_out(lines: list[_Line]) -> str:
    """The lines, with headings marked and a blank line wherever the page leaves a gap."""
    sizes = Counter[float]()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    body = sizes.most_common(1)[0][0]
    drops = sorted(a.y - b.y for a, b in pairwise(lines) if a.y - b.y > 0.8 * body)
    leading = min(drops[len(drops) // 8], 2.4 * body) if drops else body
    blocks = [[lines[0]]]
    for above, below in pairwise(lines):
        gap = above.y - below.y > 1.25 * max(leading, 1.2 * below.size)
        if gap or abs(above.size - below.size) > 0.12 * body:
            blocks.append([])
        blocks[-1].append(below)
    texts = []
    for block in blocks:
        title = " ".join(line.text for line in block)
        is_heading = block[0].size > 1.15 * body and len(title) < 100 and title[-1] not in ".。"
        texts.append(f"# {title}" if is_heading else "\n".join(line.text for line in block))
    return "\n\n".join(texts)


def _dehyphenated(text: str) -> str:
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mended(word: re.Match[str]) -> str:
        head, tail, more = word.groups()
        in_compound = more or text[word.start() - 1] in "-/"
        if in_compound or head.lower() in COMPOUNDS or f"{head}-{tail}".lower() in compounds:
            return word[0]
        return f"{head}{SOFT_HYPHEN}\n{tail}"

    return BROKEN_WORD.sub(mended, text)
