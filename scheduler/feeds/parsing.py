"""From a downloaded RSS or Atom file to its entries. Blocking."""

import re
from calendar import timegm
from collections import Counter
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

import feedparser
import lxml.html
from lxml.etree import LxmlError
from yarl import URL

from copydesk.series.polling import UnreadableFeed
from copydesk.series.records import Article
from copydesk.text.wording import shortened, well_formed

_TEXT = 6000
# Before the first element. A few lines of them can expand to gigabytes.
_OWN_ENTITIES = re.compile(rb"(?:[^<]|<(?![\w]|!ENTITY))*+<!ENTITY")
_LONGEST_LINK = 1000
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_BREAKS = ("p", "br", "div", "li", "tr", "td", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")


class Entry(NamedTuple):
    # It is the same entry as an earlier one if they share any of these.
    keys: tuple[str, ...]
    published: float | None
    raw: Any

    def article(self) -> Article:
        raw = self.raw
        bodies = [*raw.get("content", ()), raw.get("summary_detail")]
        text = max(map(_text_of, bodies), key=len)
        if len(text) > _TEXT:
            # Half a number would read as another number.
            text = text[:_TEXT].rstrip("0123456789.,") + "…"
        title = shortened(_text_of(raw.get("title_detail")) or text, 150) or "Untitled"
        return Article(key=self.keys[0], title=title, link=raw["link"], text=text)


class Parsed(NamedTuple):
    title: str
    # Newest first.
    entries: list[Entry]


def parse(body: bytes, url: str, charset: str | None) -> Parsed | None:
    """None if it is no feed."""
    if _OWN_ENTITIES.match(body.replace(b"\0", b"")):
        raise UnreadableFeed("Its file defines XML entities, which I do not expand.")
    headers = {"content-type": "application/xml" + (f"; charset={charset}" if charset else "")}
    # Given anything but a stream, it would fetch an address or open a file by itself.
    found = feedparser.parse(
        BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not found.get("version"):
        return None
    marks = [_marks(raw, url) for raw in found.entries]
    distinct = {tuple(own): raw for own, raw in zip(marks, found.entries, strict=True)}
    uses = Counter(mark for own in distinct for mark in own)
    entries = [
        # What several entries share, such as a changelog's one link, tells none of them apart.
        Entry(tuple(map(_key, [m for m in own if uses[m] == 1] or [repr(own)])), _date(raw), raw)
        for own, raw in distinct.items()
        if own
    ]
    if all(entry.published is not None for entry in entries):
        entries.sort(key=lambda entry: -(entry.published or 0))
    return Parsed(shortened(_text_of(found.feed.get("title_detail")), 80), entries)


def feed_named_by(page: bytes, url: str) -> str:
    """The address of the first feed that a web page points to. Empty if there is none."""
    try:
        links = lxml.html.document_fromstring(page).iter("link")
        named = (each.get("href") for each in links if each.get("type") in _FEED_TYPES)
        return next((str(URL(url).join(URL(href))) for href in named if href), "")
    except (LxmlError, ValueError):
        return ""


def _marks(raw: Any, url: str) -> list[str]:
    """Sites change ids, links and titles, but seldom all of them at once."""
    raw["link"] = _absolute(raw.get("link", ""), url)
    title, published = raw.get("title", ""), raw.get("published_parsed")
    marks = [f"id {raw['id']}"] if raw.get("id") else []
    if raw["link"]:
        link = URL(raw["link"])
        query = [(name, value) for name, value in link.query.items() if not name.startswith("utm_")]
        host = (link.host or "").removeprefix("www.")
        marks.append(f"link {host} {link.path.rstrip('/')} {query} {link.fragment}")
    if title and published:
        marks.append(f"title {title} {timegm(published)}")
    if not (raw.get("id") or raw["link"]):
        # With nothing else to go by, an edit seldom changes both of these.
        marks += [f"{name} {raw[name]}" for name in ("title", "summary") if raw.get(name)]
    elif not raw.get("id"):
        marks.append(f"page {raw['link']} {title}")
    return marks


def _absolute(link: str, base: str) -> str:
    try:
        url = URL(base).join(URL(well_formed(link).strip()))
        is_on_the_web = link and url.scheme in ("http", "https") and url.host
    except ValueError:
        return ""
    return str(url) if is_on_the_web and len(str(url)) <= _LONGEST_LINK else ""


def _key(mark: str) -> str:
    return sha256(well_formed(mark).encode()).hexdigest()[:16]


def _date(raw: Any) -> float | None:
    # Asked for a missing `updated_parsed`, an entry gives the other one with a warning.
    parsed = raw.get("published_parsed") or dict(raw).get("updated_parsed")
    return timegm(parsed) if parsed else None


def _text_of(detail: Any) -> str:
    text = well_formed(detail["value"]) if detail else ""
    if text.strip() and "html" in detail["type"]:
        try:
            root = lxml.html.fragment_fromstring(text, create_parent=True)
            for hidden in list(root.iter("script", "style")):
                hidden.drop_tree()
            for element in root.iter(*_BREAKS):
                element.tail = f"\n{element.tail or ''}"
            text = root.text_content()
        except (LxmlError, ValueError, AssertionError):
            pass  # Markup and all, it is still only data.
    return "\n".join(" ".join(row.split()) for row in text.splitlines() if row.strip())
