"""From a downloaded body to the text that a visitor would read. Blocking."""

import re

from charset_normalizer.utils import any_specified_encoding

from copydesk.documents.decoding import cleaned, decode
from copydesk.documents.pdf import is_pdf, read_pdf
from copydesk.documents.refusals import Unreadable
from copydesk.text.wording import shortened
from graph.web.contracts import Page, WebFailure

MAX_TEXT = 20_000
UNLABELLED = ("application/octet-stream", "binary/octet-stream")
HTML = ("text/html", "application/xhtml+xml")
READABLE = (*UNLABELLED, *HTML, "text/plain", "text/markdown", "text/csv", "application/pdf")


def check_type(content_type: str) -> None:
    if content_type not in READABLE:
        raise WebFailure("The link leads to a file that is not a web page, text or PDF.")


def read_page(url: str, body: bytes, content_type: str, charset: str | None) -> Page:
    looks_like_html = re.search(rb"(?i)<!doctype html|<html", body[:1024])
    title = ""
    try:
        if is_pdf(body) or content_type == "application/pdf":
            text = read_pdf(body, enough=MAX_TEXT)
        elif content_type in HTML or (content_type in UNLABELLED and looks_like_html):
            from graph.web.html import read_html  # slow to import

            title, text = read_html(decode(body, charset or any_specified_encoding(body)))
        else:
            text = decode(body, charset)
    except Unreadable as error:
        raise WebFailure(f"The page {error.cause}.") from None
    if not (text := cleaned(text).strip()):
        raise WebFailure("The page has no readable text, perhaps because it needs JavaScript.")
    if len(text) > MAX_TEXT:
        # Half a number would read as another number.
        text = re.sub(r"[\dA-Za-z.,]{1,40}$", "", text[: MAX_TEXT - 1]) + "…"
    return Page(url, shortened(cleaned(title).strip() or url, 200), text)
