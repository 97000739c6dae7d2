"""Bluesky shows links, mentions and hashtags as plain text unless a facet marks them."""

from collections.abc import Awaitable, Callable
from typing import Any

import regex

from copydesk.text import lengths

MAX_TAG = 64
_EMOJI = regex.compile(r"[\p{So}\p{Emoji_Modifier}\ufe0f]")
_MENTION = regex.compile(r"(?<![A-Za-z0-9_@/.])@((?:[A-Za-z0-9-]+\.)+[A-Za-z][A-Za-z0-9-]*)")
_HASHTAG = regex.compile(r"(?<![A-Za-z0-9&/])[#＃](?!\d+\b|\ufe0f|\u20e3)(\w+)")


async def facets(text: str, did_of: Callable[[str], Awaitable[str | None]]) -> list[dict[str, Any]]:
    spans: dict[tuple[int, int], dict[str, str]] = {}

    def mark(start: int, end: int, kind: str, **feature: str) -> None:
        if all(end <= left or right <= start for left, right in spans):
            spans[start, end] = {"$type": f"app.bsky.richtext.facet#{kind}", **feature}

    # An emoji that touches a link would hide it.
    for start, end in lengths.links(_EMOJI.sub(" ", text)):
        link = text[start:end]
        if link.lower().startswith(("http://", "https://")):
            mark(start, end, "link", uri=link)
        elif not text.endswith("@", 0, start):
            mark(start, end, "link", uri=f"https://{link}")
    for mention in _MENTION.finditer(text):
        if did := await did_of(mention[1].lower()):
            mark(*mention.span(), "mention", did=did)
    for hashtag in _HASHTAG.finditer(text):
        if lengths.graphemes(hashtag[1]) <= MAX_TAG:
            mark(*hashtag.span(), "tag", tag=hashtag[1])
    return [
        {
            "index": {"byteStart": len(text[:start].encode()), "byteEnd": len(text[:end].encode())},
            "features": [feature],
        }
        for (start, end), feature in sorted(spans.items())
    ]
