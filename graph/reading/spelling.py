"""Forgives slips in the words that code reads. The brief and exact words keep their spelling."""

import re
from functools import lru_cache

# How many slips each word can take and still be no other word.
_SLIPS = dict.fromkeys(
    re.findall(
        r"\w+",
        "linkedin instagram facebook twitter bluesky mastodon monday tuesday thursday friday "
        "saturday sunday january february september october november december tonight "
        "everything reschedule postpone campaign",
    ),
    1,
) | dict.fromkeys(("wednesday", "tomorrow", "xiaohongshu"), 2)
# Short words have too many neighbours, so only swapped letters count.
_SWAPPED = {
    word[:at] + word[at + 1] + word[at] + word[at + 2 :]: word
    for word in ("move", "post", "posts", "pause", "launch", "export", "assign", "today", "tiktok")
    for at in range(1, len(word) - 1)
}
_REAL_WORDS = re.compile(
    r"pots|posst|toady|sund(?:ae|ry)|sunray|frida|t(?:itter|wister|witted)|factbook|bluesy"
)
_WORD = re.compile(r"(?<![A-Za-z0-9#@./_-])[A-Za-z]{4,13}(?![A-Za-z0-9]|\.[a-z])")


def respelled(text: str) -> str:
    return _WORD.sub(lambda word: _meant(word[0].lower()) or word[0], text)


@lru_cache(maxsize=4096)
def _meant(typed: str) -> str | None:
    if _REAL_WORDS.fullmatch(typed) or typed.removesuffix("s") in _SLIPS:
        return None
    near = (w for w, slips in _SLIPS.items() if w[0] == typed[0] and _is_near(typed, w, slips))
    return _SWAPPED.get(typed) or next(near, None)


def _is_near(typed: str, word: str, slips: int) -> bool:
    """A slip is a letter added, dropped or changed, or two swapped."""
    while typed and word and typed[0] == word[0]:
        typed, word = typed[1:], word[1:]
    if not slips or abs(len(typed) - len(word)) > slips:
        return typed == word
    mended = [(typed[1:], word), (typed, word[1:]), (typed[1:], word[1:])]
    if typed[:2] == word[:2][::-1]:
        mended.append((typed[2:], word[2:]))
    return any(_is_near(*pair, slips - 1) for pair in mended)
