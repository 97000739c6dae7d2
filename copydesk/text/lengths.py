"""How each network counts a post."""

import unicodedata
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import regex

LINK_COST = 23
_LIGHT_ON_X = ((0, 4351), (8192, 8205), (8208, 8223), (8242, 8247))
# Emoji, arrows and typographic marks touch a link without being part of it.
_NEVER_IN_A_LINK = regex.compile(
    r"[\p{Cf}\p{So}\p{Me}\p{Pi}\p{Pf}\p{Extended_Pictographic}\p{Emoji_Modifier}"
    r"\u2014\u2026\u2190-\u21ff\u27f0-\u27ff\u3000-\u303f\ufe0f\uff00-\uff65]"
    r"|[~\P{ASCII}](?=https?://)"
)
# Chinese and Japanese put no space around a link, so their letters end an ASCII one.
_CJK = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_CJK_BESIDE_LINK = regex.compile(rf"{_CJK}(?=[A-Za-z0-9])|(?<=[A-Za-z0-9]){_CJK}")

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")


def word_count(text: str) -> int:
    """In Chinese and Japanese, each character is one."""
    return sum(any(map(str.isalnum, word)) for word in _WORD.findall(text))


def graphemes(text: str) -> int:
    return len(regex.findall(r"\X", text))


def utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def ascii_as_half(text: str) -> int:
    return (sum(1 if char.isascii() else 2 * utf16_units(char) for char in text) + 1) // 2


def on_x(text: str) -> int:
    rest, count = _without_links(unicodedata.normalize("NFC", text))
    return count * LINK_COST + sum(_weight_on_x(part) for part in regex.findall(r"\X", rest))


def on_mastodon(text: str) -> int:
    rest, count = _without_links(text, bare=False)
    return count * LINK_COST + graphemes(regex.sub(r"(?<![\w/])(@\w+)@[\w.-]*\w", r"\1", rest))


def on_threads(text: str) -> int:
    parts = regex.findall(r"\X", text)
    return sum(len(part.encode()) if _is_emoji(part) else len(part) for part in parts)


def links(text: str, *, bare: bool = True) -> list[tuple[int, int]]:
    """The spans of web addresses; with `bare`, also those like example.com."""
    if not regex.search(r"://|\.\S", text):
        return []
    spaced = _CJK_BESIDE_LINK.sub(" ", _NEVER_IN_A_LINK.sub(" ", text))
    schemes = ("http:", "https:", "") if bare else ("http:", "https:")
    from linkify_it.tlds import TLDS

    # Patterns for every domain ending take a tenth of a second to compile, and few are needed.
    endings = frozenset(regex.findall(r"\.([A-Z]+)", text.upper())).intersection(TLDS) | {"COM"}
    return [
        (match.index, match.last_index)
        for match in _linkifier(endings, sees_emails="@" in text).match(spaced) or []
        if match.schema in schemes and _has_valid_host(match.url)
    ]


@lru_cache(maxsize=64)
def _linkifier(endings: frozenset[str], *, sees_emails: bool) -> Any:
    from linkify_it import LinkifyIt

    return LinkifyIt(options={"fuzzy_email": sees_emails}).tlds(sorted(endings))


def _has_valid_host(url: str) -> bool:
    try:
        return b"." in (urlsplit(url).hostname or "").encode("idna")
    except ValueError:
        return False


def _without_links(text: str, *, bare: bool = True) -> tuple[str, int]:
    spans = links(text, bare=bare)
    for start, end in reversed(spans):
        text = text[:start] + text[end:]
    return text, len(spans)


def _weight_on_x(grapheme: str) -> int:
    if len(grapheme) > 1 and _is_emoji(grapheme):
        return 2
    return sum(1 if any(a <= ord(c) <= b for a, b in _LIGHT_ON_X) else 2 for c in grapheme)


def _is_emoji(grapheme: str) -> bool:
    if grapheme.isascii():
        return False
    # Its table is slow to load.
    from emoji import is_emoji

    return is_emoji(grapheme)
