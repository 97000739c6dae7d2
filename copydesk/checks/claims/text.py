"""Reading text without moving it: every rewrite here keeps each character's offset."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from copydesk.checks.claims.records import Span
from copydesk.checks.claims.topics import COUNTABLE, FILLER, FILLER_ZH, TOPIC_OF

BLANK = "\x00"
DATE_MARK = "\x01"  # stands where a date was, so that a weekday beside it is not read alone
# No pattern looks further than this from a claim, so the work grows in step with the text.
REACH = 90
_WINDOW, _OVERLAP = 10_000, 1000

_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(fancy): ord(plain)
    for fancies, plain in [("‘’", "'"), ("–‑−", "-"), ("\u00a0\u202f\u3000\t", " "), ("￥", "¥")]
    for fancy in fancies
}
# A Chinese comma never groups thousands, so it must stay apart from the ASCII one.
del _PLAIN[ord("，")]
_FULL_STOP = (
    r"[\n。!?;]|(?<= )[\U0001f300-\U0001faff\u2700-\u27bf]\ufe0f?(?= )|(?<!\bno)(?<![ap]\.m)"
    r"(?<!\b(?:jan|feb|aug|sep|oct|nov|dec|est))(?<!\b[dm]r)"
    r"(?<!approx)(?<!\bincl)(?<!\bavg)(?<!\bvs)\.[\"”]?(?=\s|$)"
)
_SENTENCE_END = re.compile(_FULL_STOP)
_CLAUSE_END = re.compile(
    rf"{_FULL_STOP}|,(?!\d\d\d)(?!(?<=\d,)\d)|[，、—|•·]| - |\bbut\b|但|:(?=[“「])"
)
_NEXT_ITEM = re.compile(r",? (?:and|or) |, |[、和]")
_ITEM = r"(?:(?!and |or )[a-z'-]{1,20}(?: (?!and |or )[a-z'-]{1,20}){0,2}|[^\W\d和]{1,12})"
_SERIES = re.compile(rf"(?:, |、){_ITEM}(?:(?:{_NEXT_ITEM.pattern}){_ITEM}){{1,12}}")
_HAN = re.compile(r"[\u4e00-\u9fff]+")
_WORD = re.compile(r"(?:\be-)?[a-z]+(?:'[a-z]+)?")
_TELLING = ("famil", "business", "member", "guest", "people", "raised", "satur", "sunday")
_DENIAL = re.compile(
    r"(?:\b(?:no|not|never|without|nor|cannot)|n't)"
    r"(?: (?:a|an|the|our|be|been|yet|any|offer|offering|have|has|won|claim|to))* $"
    r"|(?:不是|并非|没有|不|未|无|没|非)(?:提供|支持|经过|经|做过|获得|含|打|是)?$"
)


def fold(text: str) -> str:
    return text.replace("İ", "i").lower().translate(_PLAIN)


def matches_in(text: str, pattern: str | re.Pattern[str]) -> Iterator[re.Match[str]]:
    """As `finditer`, but a window at a time, because no other thread runs during one search."""
    compiled, start = re.compile(pattern), 0
    while start < len(text):
        edge = end = start + _WINDOW
        for match in compiled.finditer(text, start, edge + _OVERLAP):
            if match.start() >= edge:
                break
            end = max(edge, match.end())
            yield match
        start = end


def blank(text: str, spans: Iterable[Span], mark: str = BLANK) -> str:
    if not (spans := list(spans)):
        return text
    chars = list(text)
    for start, end in spans:
        chars[start:end] = mark * (end - start)
    return "".join(chars)


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def before(text: str, index: int, reach: int = 40) -> str:
    return text[max(0, index - reach) : index]


def is_denied(text: str, index: int) -> bool:
    return _DENIAL.search(before(text, index, 30)) is not None


def excerpt(text: str, limit: int = 100) -> str:
    line = " ".join(text.split()).strip(" .,;:!?。，；！？、")
    return line if len(line) <= limit else line[: limit - 1] + "…"


class Pieces:
    """A text cut into sentences or clauses."""

    def __init__(self, text: str, *, clauses: bool = False) -> None:
        ends = [m.end() for m in (_CLAUSE_END if clauses else _SENTENCE_END).finditer(text)]
        self._cuts = [0, *ends, len(text)]
        self.spans = list(zip(self._cuts, self._cuts[1:], strict=False))

    def around(self, start: int, end: int) -> Span:
        first = self._cuts[bisect_right(self._cuts, start) - 1]
        last = self._cuts[min(bisect_right(self._cuts, end - 1), len(self._cuts) - 1)]
        return max(first, start - REACH), min(last, end + REACH)


@lru_cache(maxsize=4096)
def series(text: str) -> frozenset[int]:
    """The lengths of the text's lists, such as "flour, water and salt"."""
    runs = (match[0] for match in _SERIES.finditer(text))
    return frozenset(len(_NEXT_ITEM.findall(run)) + 1 for run in runs)


def words(text: str) -> frozenset[str]:
    """The words that carry meaning. Known ones become a "#topic" that both languages share."""
    english = _WORD.findall(text)
    found = {meaning(word) for word in english}
    # "Family" and "business" both count people, yet they tell one plan from another.
    found |= {_stem(word) for word in english if word.startswith(_TELLING)}
    # So it is with talks and workshops, or apps and tools.
    found |= {_stem(word) for word in english if meaning(word) in COUNTABLE - {"#people"}}
    for run in _HAN.findall(text):
        found |= _chinese_words(run)
    return frozenset(found - {""})


@lru_cache(maxsize=20_000)
def meaning(word: str) -> str:
    word = word.removesuffix("'s")
    stems = [word, *(word.removesuffix(end) for end in ("s", "es", "ed", "ing"))]
    stems += [re.sub("(?:ing|ed)$", "e", word), re.sub("ies$", "y", word)]
    if topic := next((TOPIC_OF[stem] for stem in stems if stem in TOPIC_OF), None):
        return topic
    if len(word) < 2 or "'" in word or not FILLER.isdisjoint(stems[:2]):
        return ""
    return _stem(word)


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:ies|ing|ed|es|e|s|ys?)$", "", word)


def _chinese_words(run: str) -> set[str]:
    found, index = set(), 0
    while index < len(run):
        pieces = (run[index : index + size] for size in (4, 3, 2, 1))
        if known := next((piece for piece in pieces if piece in TOPIC_OF), ""):
            found.add(TOPIC_OF[known])
        elif len(pair := run[index : index + 2]) == 2 and FILLER_ZH.isdisjoint(pair):
            found.add(pair)
        index += len(known) or 1
    return found
