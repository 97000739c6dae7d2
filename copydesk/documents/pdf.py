"""The text of a PDF."""

import io
import re
import time
from collections.abc import Iterator

from copydesk.documents.decoding import cleaned
from copydesk.documents.prose import read_prose
from copydesk.documents.refusals import MAX_CHARACTERS, SEND_LESS, Unreadable, locked, or_damaged

SECONDS = 30
MAX_PAGE_BYTES = 5_000_000


def is_pdf(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def read_pdf(content: bytes, enough: int = 2 * MAX_CHARACTERS) -> str:
    """Stops at the end of the page on which it has `enough` characters."""
    with or_damaged():
        text = read_prose(cleaned("\n".join(_pages(content, enough))))
    if not text:
        raise Unreadable(
            "is a scan or has no text", "Please send the original, or run text recognition on it."
        )
    return text


def _pages(content: bytes, enough: int) -> Iterator[str]:
    from pypdf import PdfReader  # slow to load

    reader = PdfReader(io.BytesIO(content))
    # A PDF that only restricts printing or editing opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise locked()
    deadline = time.monotonic() + SECONDS
    for number, page in enumerate(reader.pages, 1):
        drawing = page.get_contents()
        size = 0 if drawing is None else len(drawing.get_data())
        if size > MAX_PAGE_BYTES or time.monotonic() > deadline:
            raise Unreadable("is too complex to read", SEND_LESS)
        text = page.extract_text().strip()
        # A page's number would join the sentence that runs over to the next page.
        yield re.sub(rf"(?i)\n(?:page )?{number}(?: of \d+)?\Z", "", text)
        if (enough := enough - len(text)) < 0:
            return
