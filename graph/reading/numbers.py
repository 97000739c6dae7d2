"""Counts as people write them: 6, 1,000, six, twenty-five, a dozen, 十二."""

from copydesk.wording import lowered

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_TIMES = {"couple": 2, "pair": 2, "dozen": 12, "hundred": 100, "thousand": 1000}
_CHINESE = dict(zip("一二三四五六七八九", range(1, 10), strict=True)) | {"两": 2}
_CHINESE_TIMES = {"十": 10, "百": 100, "千": 1000}

_SMALL = rf"(?:{_TENS.replace(' ', '|')})[ -](?:{_ONES.replace(' ', '|')})|{'|'.join(_WORDS)}"
NUMBER = (
    r"(?:(?<![A-Za-z0-9$£€¥.,:#])(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?![.,:]?\d|%)"
    rf"|\b(?:(?:half a|a|{_SMALL}) )?(?:{'|'.join(_TIMES)})\b(?: of)?"
    rf"|\b(?:{_SMALL})\b|[{''.join(_CHINESE)}十百千]{{1,7}})"
)


def number(text: str) -> int:
    """The value of a match of `NUMBER`. "a", "an" and "another" are one."""
    if text[0].isdigit():
        return int(text.replace(",", ""))
    if not (text := lowered(text)).isascii():
        return _chinese(text)
    total = 0
    words = text.replace("-", " ").split()
    for word in words:
        total = (total or 1) * _TIMES[word] if word in _TIMES else total + _WORDS.get(word, 0)
    return (total or 1) // (2 if "half" in words else 1)


def _chinese(text: str) -> int:
    total = digit = 0
    for char in text:
        if char in _CHINESE_TIMES:
            total, digit = total + (digit or 1) * _CHINESE_TIMES[char], 0
        else:
            digit = _CHINESE[char]
    return total + digit
