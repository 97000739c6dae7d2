"""Finds a model's quotation in its source. What is kept is then the source's own words."""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

TextRange = tuple[int, int]

# Models straighten these as they copy. Each stands for one character, so positions stay.
_PLAIN = str.maketrans("“”„«»‘’–—‑", '"""""\'\'---')
_WRAPPERS = ('""', "''", "「」", "``")
_BLOCK_QUOTE = re.compile(r"^>(?: |$)", re.M)
_GAP = re.compile(r"(?:\s|(?<=\n)>)+")
# Chinese and Japanese put no spaces between words.
_LETTER = r"[[\w]--[_\p{Han}\p{Hiragana}\p{Katakana}]]"
# So "$4" is not found in "$49" or "$4.99", nor "go" in "good".
_EDGE = regex.compile(
    rf"(?<={_LETTER}){_LETTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=\w)'t\b|\p{{M}}", regex.V1
)


def spans_of(quote: str, text: str) -> list[TextRange]:
    """Wherever it stands as whole words, without the quotation marks around it."""
    return list(_spans_of(quote, text))


# Sorting a document looks for each quotation several times, beside the event loop and on it.
@lru_cache(maxsize=2048)
def _spans_of(quote: str, text: str) -> list[TextRange]:
    words = _unwrapped(_BLOCK_QUOTE.sub("", quote.translate(_PLAIN)).strip()).split()
    if not words:
        return []
    plain = _straightened(text)
    for case in (str, _lowered):
        found = _places([case(word) for word in words], case(plain))
        if whole := [span for span in found if not any(_EDGE.match(plain, at) for at in span)]:
            return whole
    return []


@lru_cache(maxsize=16)
def _straightened(text: str) -> str:
    return text.translate(_PLAIN)


def _lowered(text: str) -> str:
    """Each character keeps its position."""
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("ı", "i")


def _places(words: list[str], text: str) -> Iterator[TextRange]:
    """A pattern for each quotation would be slow to compile, and evict those of the checks."""
    start = text.find(words[0])
    while start >= 0:
        end = start + len(words[0])
        for word in words[1:]:
            gap = _GAP.match(text, end)
            # The gap may have taken the word's own ">".
            at = text.find(word, max(end + 1, gap.end() - 1), gap.end() + len(word)) if gap else -1
            if at < 0:
                end = start + 1
                break
            end = at + len(word)
        else:
            yield start, end
        start = text.find(words[0], end)


def cut(quote: str, text: str) -> str | None:
    found = (text[slice(*span)] for span in spans_of(quote, text))
    return next((_BLOCK_QUOTE.sub("", words) for words in found), None)


def spliced(text: str, words: str, instead: str = "") -> str | None:
    """None unless the words stand there exactly once."""
    if len(spans := spans_of(words, text)) != 1:
        return None
    before, after = text[: spans[0][0]], text[spans[0][1] :]
    if instead:
        return before + instead + after
    glue = " " * (before.endswith(" ") and after.lstrip()[:1] not in tuple(".,;!?)"))
    return re.sub(r"[,;，；]([.。]?)$", r"\1", before.rstrip() + glue + after.lstrip()).strip(
        " ,;，；"
    )


def _unwrapped(words: str) -> str:
    for opens, closes in (tuple(pair) for pair in _WRAPPERS):
        if words[:1] == opens and words[-1:] == closes and closes not in words[1:-1]:
            return words[1:-1]
    return words
