"""Finds superlatives and absolute claims."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.claims import phrases
from copydesk.claims.text import blank, has_chinese, is_denied


class Boast(NamedTuple):
    start: int
    end: int
    name: str
    wide: bool  # said of the world or the whole market


def boasts(text: str) -> Iterator[Boast]:
    languages = (0, 1) if has_chinese(text) else (0,)
    rest = blank(text, (match.span() for match in re.finditer(phrases.IDIOMS, text)))
    for name, patterns in [*phrases.ABSOLUTES.items(), ("", phrases.SUPERLATIVE)]:
        for language in languages:
            matches = list(re.finditer(patterns[language], rest))
            for match in matches:
                start, end = match.span()
                plain_word = not name and re.fullmatch(phrases.NOT_SUPERLATIVES, match[0])
                if plain_word or is_denied(text, start):
                    continue
                wide = re.search(phrases.WIDE, text[max(0, start - 15) : end + 35])
                yield Boast(start, end, name or match[0].replace("-", " "), bool(wide))
            if matches:
                rest = blank(rest, (match.span() for match in matches))


def implied(text: str) -> Iterator[Boast]:
    for pattern in phrases.ABSOLUTES["free delivery"]:  # which makes nothing else free
        text = blank(text, (match.span() for match in re.finditer(pattern, text)))
    for name, pattern in phrases.IMPLIED.items():
        match = re.search(pattern, text)
        if match and not is_denied(text, match.start()):
            yield Boast(*match.span(), name, wide=False)
