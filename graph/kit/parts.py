"""Cuts a long text into pieces that one model call can sort."""

import re
from collections.abc import Iterator

from copydesk.kit.sheets import with_headings

# The best place first: at a heading or a rule, then between paragraphs, lines, sentences and words.
_BREAKS = (r"\n(?=#{1,6} |---)", r"\n\n", r"\n", r"[.!?] |[。！？]", r"\s")


def pieces(text: str, size: int) -> Iterator[tuple[str, str]]:
    """Each with the headings above it, so that a list of don'ts is still known for one."""
    start, outline = 0, ""
    while start < len(text):
        end = _end(text, start, size)
        if piece := text[start:end].strip():
            yield outline, piece
        # The last line stands for the next piece's first.
        above = [*with_headings(f"{outline}\n{text[start:end]}\n…")][-1][1]
        outline = "\n".join(
            f"{'#' * h.level} {h.words[:100]}" if h.is_marked else f"{h.words[:100]}:"
            for h in above
        )
        start = end


def _end(text: str, start: int, size: int) -> int:
    if len(text) - start <= size:
        return len(text)
    earliest = start + size // 3
    for pattern in _BREAKS:
        if found := list(re.finditer(pattern, text[earliest : start + size])):
            return earliest + found[-1].end()
    return start + size
