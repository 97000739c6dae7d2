"""What a page says of itself for a link's preview: its title, description and picture."""

import asyncio
from contextlib import suppress
from urllib.parse import urljoin

from charset_normalizer.utils import any_specified_encoding
from lxml import etree, html

from copydesk.documents.decoding import cleaned, decode
from copydesk.documents.refusals import Unreadable
from copydesk.text.wording import shortened
from graph.web.contracts import WebFailure
from graph.web.fetcher import Download, Fetcher
from graph.web.readable import HTML

# A post that is due waits for this, once for the page and once for its picture.
SECONDS = 4


async def preview(fetcher: Fetcher, url: str) -> tuple[str, str, bytes | None] | None:
    """None if the page cannot be read in time, or has no title."""
    if not (page := await _download(fetcher, url, *HTML)):
        return None
    title, description, address = await asyncio.to_thread(_described, page)
    if not title:
        return None
    picture = await _download(fetcher, address, "image/") if address else None
    return title, description, picture.body if picture else None


async def _download(fetcher: Fetcher, url: str, *kinds: str) -> Download | None:
    def check(content_type: str) -> None:
        if not content_type.startswith(kinds):
            raise WebFailure("It is another kind of file.")

    with suppress(WebFailure, TimeoutError):
        async with asyncio.timeout(SECONDS):
            return await fetcher.download(url, check)
    return None


def _described(page: Download) -> tuple[str, str, str]:
    try:
        markup = decode(page.body, page.charset or any_specified_encoding(page.body))
        tree = html.document_fromstring(markup.encode(), html.HTMLParser(encoding="utf-8"))
    except (Unreadable, etree.ParserError):
        return "", "", ""
    tags = {
        (tag.get("property") or tag.get("name") or "").lower(): tag.get("content", "").strip()
        for tag in reversed(list(tree.iter("meta")))
    }

    def said(name: str, or_else: str = "") -> str:
        words = tags.get(f"og:{name}") or tags.get(f"twitter:{name}") or tags.get(name) or or_else
        return " ".join(cleaned(words).split())

    address = ""
    with suppress(ValueError):
        address = said("image") and urljoin(page.url, said("image"))
    title = said("title", tree.findtext("head/title") or "")
    return shortened(title, 300), shortened(said("description"), 1000), address
