"""Dropped files as plain text: one fact a line, and headings as `# Heading` or `## Heading`."""

import re
from pathlib import PurePath

from copydesk.documents.archives import OLD_OFFICE, ZIP, is_locked
from copydesk.documents.decoding import cleaned, decode
from copydesk.documents.delimited import is_delimited, read_delimited
from copydesk.documents.markdown import is_markdown, read_markdown
from copydesk.documents.pdf import is_pdf, read_pdf
from copydesk.documents.prose import read_prose
from copydesk.documents.refusals import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    SEND_LESS,
    Unreadable,
    damaged,
    locked,
    too_much_text,
)
from copydesk.errors import Refused

__all__ = ["MAX_CHARACTERS", "MAX_FILE_BYTES", "read_document"]

MARKDOWN = (".md", ".markdown")
DELIMITED = (".csv", ".tsv")


def read_document(name: str, content: bytes) -> str:
    """Blocking. The content decides the format, and the name only breaks ties."""
    try:
        if len(content) > MAX_FILE_BYTES:
            raise Unreadable(f"is larger than {MAX_FILE_BYTES // 1_000_000} MB", SEND_LESS)
        lines = cleaned(_read(_suffix(name), content)).split("\n")
        text = re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines))
        if not (text := text.strip()):
            raise Unreadable("is empty", "Please check that it was saved with its text.")
        if len(text) > MAX_CHARACTERS:
            raise too_much_text()
    except Unreadable as error:
        raise Refused(f"{name} {error.cause}. {error.advice}") from error
    return text


def _suffix(name: str) -> str:
    return PurePath(name.strip()).suffix.lower()


def _read(suffix: str, content: bytes) -> str:
    if is_pdf(content):
        return read_pdf(content)
    if content.startswith(ZIP):
        from copydesk.documents.word import read_word  # slow to load for `copydesk check`

        return read_word(content)
    if content.startswith(OLD_OFFICE):
        raise (
            locked()
            if is_locked(content)
            else Unreadable("is in an old Office format, such as .doc")
        )
    try:
        text = decode(content)
    except Unreadable as error:
        raise damaged() if suffix in (".pdf", ".docx") else error from None
    return _read_text(suffix, _without_padding(cleaned(text)))


def _without_padding(text: str) -> str:
    """Bulk that holds no facts: pictures embedded in Markdown, and a spreadsheet's unused rows."""
    # A pattern that begins with fixed characters is found many times as fast.
    text = re.sub(r";base64,[\w+/=]+", ";base64,", text)
    return re.sub(r"(?m)\n[,;]+$", "\n", f"\n{text}")[1:]


def _read_text(suffix: str, text: str) -> str:
    if len(text) > 5 * MAX_CHARACTERS:  # more than markup could account for, and slow to parse
        raise too_much_text()
    if text.startswith("{\\rtf"):
        raise Unreadable("is in Rich Text Format")
    if text.lstrip().lower().startswith(("<!doctype html", "<html")):
        raise Unreadable("is a web page")
    if suffix in MARKDOWN:
        return read_markdown(text)
    if suffix in DELIMITED or is_delimited(text):
        return read_delimited(text)
    return read_markdown(text) if is_markdown(text) else read_prose(text)
