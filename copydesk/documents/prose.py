"""Reads plain text, where a line break may end a fact or may only be word wrap."""

import re
from collections.abc import Sequence
from itertools import pairwise
from unicodedata import east_asian_width

# Word's bullets reach a PDF as private-use characters.
MARKER = re.compile(
    r"(?:[•◦▪▫‣⁃●○■□·✓✔☐☑➢►\uf000-\uf0ff]\s*|[-*+–—]\s+|\(?(?:\d{1,2}|[a-z])[.)]\s+"
    r"|\d{1,2}、|（\d{1,2}）)(?:\[[ xX]\]\s+)?"
)
LABEL = re.compile(r"[^\s:：,.]+(?: [^\s:：,.]+){0,2}(?:: |：)")
SENTENCE_END = re.compile(r"""[.!?:。！？：…]["'”’)）」]*$""")
RULE = re.compile(r"[-=_*~ ]{3,}")
NARROWEST_MARGIN = 45


def read_prose(text: str) -> str:
    blocks: list[list[str]] = [[]]
    for line in map(str.strip, text.split("\n")):
        if line and not RULE.fullmatch(line):
            blocks[-1].append(line)
        else:
            blocks.append([])
    return "\n\n".join("\n".join(unwrapped(block)) for block in blocks if block)


def unmarked(line: str) -> str:
    marker = MARKER.match(line)
    return line[marker.end() :] if marker else line


def unwrapped(lines: Sequence[str]) -> list[str]:
    """Join the lines that the margin broke. Lines that each hold a fact stay apart."""
    margin = max([NARROWEST_MARGIN, *map(_width, lines)])
    last_stop = max((n for n, line in enumerate(lines) if SENTENCE_END.search(line)), default=-1)
    breaks = list(pairwise(lines))
    mid_sentence = [
        _is_mid_sentence(above, below, margin, ends_later=n < last_stop)
        for n, (above, below) in enumerate(breaks)
    ]
    facts = [[unmarked(line)] for line in lines[:1]]
    for n, (above, below) in enumerate(breaks):
        # A full stop may happen to fall at the margin of a wrapped paragraph.
        in_paragraph = any(mid_sentence[max(n - 1, 0) : n + 2]) and _is_full(above, below, margin)
        if mid_sentence[n] or (in_paragraph and not _starts_item(below)):
            facts[-1] += [_glue(above, below), below]
        else:
            facts.append([unmarked(below)])
    return ["".join(parts) for parts in facts]


def _is_mid_sentence(above: str, below: str, margin: int, *, ends_later: bool) -> bool:
    if SENTENCE_END.search(above) or MARKER.match(below):
        return False
    if above.endswith((",", "，", "、")):
        return True
    full = _is_full(above, below, margin)
    lower = below[:1].islower() and below[:2].islower()  # "iPhone" may open a sentence
    if LABEL.match(below):
        return full and lower and ends_later
    return full + lower + ends_later >= 2  # any one sign alone also fits a list of facts


def _starts_item(line: str) -> bool:
    return bool(MARKER.match(line) or LABEL.match(line))


def _is_full(above: str, below: str, margin: int) -> bool:
    next_word = re.match(r"[!-~]*", below)
    return _width(above) + 1 + len(next_word[0] if next_word else "") >= 0.85 * margin


def _glue(above: str, below: str) -> str:
    hyphenated = re.fullmatch(r"\w-", above[-2:])
    return "" if hyphenated or _width(above[-1:] + below[:1]) == 4 else " "


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
