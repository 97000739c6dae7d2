"""Finds a banned word however it is set: styled, split by odd characters, or inside a hashtag."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from copydesk.text.wording import lowered

_ENDINGS = ("ing", "est", "es", "ed", "ly", "er", "s", "d", "")
# Invisible characters, and the marks that underline, strike out or ring a letter.
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Me}\u0332-\u0338\u035f]")
_SEPARATOR = regex.compile(r"[\s\p{Dash}\p{Pc}\u2043\u02d7\u2800\u30fb]")
# Small capitals and boxed letters, which Unicode does not map to plain ones.
_STYLED = regex.compile(
    r"(?:LETTER SMALL CAPITAL|(?:CIRCLED|SQUARED) LATIN \w+ LETTER|INDICATOR SYMBOL LETTER) (\w)$"
)
_IN_A_WORD = regex.compile(r"[\p{Latin}\p{Mn}0-9]")
_TAG = regex.compile(r"(?<![A-Za-z0-9])[#@]([\w']+)")
_HUMP = regex.compile(
    r"(?<=\p{Ll}\p{Mn}*)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\d)(?=\D)|(?<=\D)(?=\d)"
)
_NEGATIONS = ("un", "im", "in", "ir", "il", "dis", "non")
# A hashtag in one case does not show where its words end, and short words turn up inside others
# by chance. These lengths are enough to suspect a word anywhere in one, and at either end.
_LIKELY_ANYWHERE = 7
_LIKELY_AT_AN_END = 5


class Found(NamedTuple):
    start: int
    end: int
    # Only a reader can tell #dirtcheap from #supermarket.
    is_doubtful: bool


def banned_spans(text: str, banned: Sequence[str]) -> list[Found]:
    """Where the words are, in any case and usual ending, spaced, hyphenated or run together."""
    if not banned:
        return []
    plain = _PlainText(text)
    found = [span for word in banned for span in plain.find(word)]
    spans: list[Found] = []
    taken: set[int] = set()
    for span in sorted(found, key=lambda s: (s.is_doubtful, s.start, -s.end)):
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            spans.append(span)
    return sorted(spans)


class _PlainText:
    """A text in plain lower-case letters, which knows where each of them came from."""

    def __init__(self, text: str) -> None:
        self._origins: list[int] = []
        # Where one word may end and the next begin, though no space shows it.
        self._breaks: set[int] = set()
        cased, was_a_sign = [], False
        for position, character in enumerate(text):
            # Flags and boxed letters can spell a word, but are no part of the one beside them.
            letters, is_a_sign = _plain(character), unicodedata.category(character) == "So"
            if not letters or is_a_sign != was_a_sign:
                self._breaks.add(len(self._origins))
            was_a_sign = is_a_sign
            self._origins += [position] * len(letters)
            cased.append(letters)
        with_case = "".join(cased)
        self._text = lowered(with_case)
        self._words = set(regex.findall(r"(?<![#@\w])\w{3,}", self._text))
        # For each place in a tag, the run of letters that holds it and whether that is all of it.
        self._runs: dict[int, tuple[int, int, bool]] = {}
        for tag in _TAG.finditer(with_case):
            runs, start = _HUMP.split(tag[1]), tag.start(1)
            is_whole = sum(not run.isdigit() for run in runs) == 1
            for run in runs:
                end = start + len(run)
                self._breaks.add(start)
                self._runs |= dict.fromkeys(range(start, end), (start, end, is_whole))
                start = end

    def find(self, word: str) -> Iterator[Found]:
        if not (pattern := _spellings(word)):
            return
        for found in pattern.finditer(self._text, overlapped=True):
            start, stem = found.span()
            ends = [stem + len(each) for each in _ENDINGS if self._text.startswith(each, stem)]
            is_doubtful = False
            if not _IN_A_WORD.match(found[0]):
                end = stem  # Chinese has no spaces to look for.
            elif self._is_an_edge(start) and (whole := list(filter(self._is_an_edge, ends))):
                end = whole[0]
            elif self._is_run_together(start, stem, ends):
                end, is_doubtful = stem, True
            else:
                continue
            yield Found(self._origins[start], self._origins[end - 1] + 1, is_doubtful)

    def _is_an_edge(self, at: int) -> bool:
        around = self._text[max(at - 1, 0) : at + 1]
        return at in self._breaks or len(_IN_A_WORD.findall(around)) < 2

    def _is_run_together(self, start: int, stem: int, ends: Sequence[int]) -> bool:
        """As in #revolutionarykettle, and not as in #shack or #imperfect."""
        if start not in self._runs:
            return False
        first, last, is_whole = self._runs[start]
        before = self._text[first:start]
        if stem > last or before in _NEGATIONS or (len(before) == 1 and before not in "ai"):
            return False
        if stem - start >= _LIKELY_ANYWHERE:
            return True
        afters = [self._text[end:last] for end in ends]
        if is_whole and stem - start >= _LIKELY_AT_AN_END:
            return len(afters[-1]) >= 3 if not before else ("" in afters and len(before) >= 2)
        known = self._words | {""}
        return before in known and not known.isdisjoint(afters)


@lru_cache(maxsize=4096)
def _spellings(word: str) -> regex.Pattern[str] | None:
    parts = lowered("".join(map(_plain, word))).split()
    body = " *".join(regex.escape(part).replace("'", "'?") for part in parts)
    return regex.compile(body) if body.replace("'?", "").strip(" *") else None


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """Keeps the case, but only where lowering it later leaves the length as it is."""
    if _UNSEEN.match(character):
        return ""
    if _SEPARATOR.match(character):
        return " "
    if character in "‘’ʼ＇`´":
        return "'"
    if styled := _STYLED.search(unicodedata.name(character, "")):
        return styled[1].lower()
    # ™ and ² follow a word without joining it.
    is_a_sign = unicodedata.category(character) in ("So", "No")
    letters = unicodedata.normalize("NFD" if is_a_sign else "NFKD", character.replace("İ", "I"))
    return letters if len(lowered(letters)) == len(letters) else lowered(letters)
