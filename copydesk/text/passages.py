"""Cuts a person's own words out of their message. A model only says where they are."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import regex
from pydantic import Field

from copydesk.store import Value

_WRAPPERS = (("```", "```"), ("“", "”"), ('"', '"'), ("「", "」"), ("„", "“"), ("«", "»"))
# Between two of these, a word goes on. Chinese and Japanese put no spaces between words.
_IN_A_WORD = regex.compile(r"[[\w]--[_\p{Han}\p{Hiragana}\p{Katakana}]]{2}", regex.V1)
_CHARACTER = regex.compile(r"\X")


class Passage(Value):
    """Some of the author's own words. Code cuts them from the message, so copy them exactly."""

    begins: str = Field(description="Its first few words, enough to tell them from earlier ones.")
    ends: str = Field("", description="Its last few words. Empty if it runs to the message's end.")

    def cut(self, messages: Iterable[str], *, longest: bool = False) -> str | None:
        """From the first message that has it. `longest` ends at the last place that could."""
        for message in messages:
            if not (openings := _find(self.begins, message)):
                continue
            (start, opened), end = openings[0], len(message)
            if self.ends:
                if not (closings := _find(self.ends, message, reaching=opened)):
                    continue
                end = closings[-1 if longest else 0][1]
            return _unwrapped(message[:start], message[start:end]) or None
        return None


def quoted_from(words: str, messages: Iterable[str]) -> str | None:
    """The words as their author typed them."""
    return next(
        (text[slice(*found[0])] for text in messages if (found := _find(words, text))), None
    )


def _find(words: str, text: str, *, reaching: int = 0) -> list[tuple[int, int]]:
    """Models change spaces and apostrophes as they copy, and sometimes capitals.

    Whole words are preferred, so that "$4" is not found in "$49" while "$4" is there too.
    """
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    if not pattern:
        return []
    exact, loose = (
        # A lookahead finds those that overlap, such as both "ha ha" in "ha ha ha".
        [m.span(1) for m in re.finditer(f"(?=({pattern}))", text, flags) if m.end(1) >= reaching]
        for flags in (re.NOFLAG, re.IGNORECASE)
    )
    whole = _whole_words(exact, text) or _whole_words(loose, text)
    # An emoji can be several code points, and a model may copy only the first.
    edges = [0, *(found.end() for found in _CHARACTER.finditer(text))]
    return [
        (edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, end)])
        for start, end in whole or exact or loose
    ]


def _whole_words(spans: Iterable[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    return [s for s in spans if not any(at and _IN_A_WORD.match(text, at - 1) for at in s)]


def _unwrapped(before: str, words: str) -> str:
    """Marks that open just before the words close them too, and are not part of them."""
    words = words.strip()
    for opens, closes in _WRAPPERS:
        is_open = before.rstrip().endswith(opens) and (opens != closes or before.count(opens) % 2)
        if is_open and words.endswith(closes):
            return words.removesuffix(closes).strip()
    if words.startswith("```") and words.endswith("```") and "```" not in words[3:-3]:
        return words[3:-3].strip()
    return words
