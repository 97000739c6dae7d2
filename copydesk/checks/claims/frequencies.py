"""Reads how often something happens: "quarterly", "twice a day", "every 3 hours", 每两周."""

import re
from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from copydesk.checks.claims import numerals
from copydesk.checks.claims.figures import topics
from copydesk.checks.claims.records import Span
from copydesk.checks.claims.text import Pieces, before
from copydesk.checks.claims.units import DAY, PERIODS, UNITS

_LENGTHS = {word: UNITS[period][1] for word, period in PERIODS.items() if period in UNITS} | {
    "fortnight": 14 * DAY,
    "quarter": 91 * DAY,
    "季度": 91 * DAY,
}
_COUNT = r"\d{1,3}|one|two|three|four|five|six|[一两二三四五六]"
_FREQUENCY = re.compile(
    rf"(?<![,.$£€])\b(?:(?P<times>once|twice|{_COUNT})(?: ?x"
    rf"| (?:[a-z-]{{3,15}} ){{0,1}}[a-z-]{{2,15}}s)? )?"
    rf"(?:(?:(?:every|each) (?:(?P<every>other|{_COUNT}) )?|(?(times)(?:an?|per) |(?!)))"
    r"(?P<period>minute|hour|day|week|fortnight|month|quarter|year)s?"
    r"|(?P<adverb>hour|dai|week|fortnight|month|quarter|year|annual)ly)\b(?!-)"
    rf"|每隔?(?P<every_zh>{_COUNT})?个?(?P<period_zh>小时|天|日|周(?![一二三四五六日末][^次])|月"
    rf"|季度|年)"
    rf"(?:[^\W\d]{{0,6}}?(?P<times_zh>{_COUNT})次)?"
)
_TIMES = {"once": 1, "twice": 2, "other": 2} | numerals.NUMBER_WORDS
_TIMING = topics("hourly daily weekly fortnightly monthly quarterly yearly annually twice 小时")


class Frequency(NamedTuple):
    start: int
    end: int
    period: float  # in seconds
    times: float  # in each period, or 0 when that is left unsaid
    clause: Span
    about: frozenset[str]
    what: frozenset[str]

    def agrees(self, fact: "Frequency") -> bool:
        if self.period == fact.period and not (self.times and fact.times):
            return True
        gaps = (f.period / (f.times or 1) for f in (self, fact))
        return isclose(*gaps, rel_tol=0.1)


def frequencies(text: str) -> Iterator[Frequency]:
    clauses = Pieces(text, clauses=True)
    for match in _FREQUENCY.finditer(text):
        start, end = match.span()
        period = (match["period"] or match["adverb"] or match["period_zh"]).replace("dai", "day")
        length = _LENGTHS[period] * (_count(match["every"] or match["every_zh"]) or 1)
        times = _count(match["times"] or match["times_zh"])
        first, last = clauses.around(start, end)
        about = topics(text[first:last]) - _TIMING
        yield Frequency(start, end, length, times, (first, last), about, _what(text, start, end))


def _what(text: str, start: int, end: int) -> frozenset[str]:
    """What it is that recurs: "serviced weekly", "quarterly check-ups", the 换 of 每周换新."""
    done = re.search(r"[a-z]{3,15}ed $", before(text, start, 20))
    things = re.match(r" [a-z-]{3,15}s\b", text[end : end + 20])
    named = " ".join(match[0] for match in (done, things) if match)
    verb = re.findall(r"(?<=[周天日月年时度])[都会]*([\u4e00-\u9fff])", text[start : end + 3])
    return topics(f"{named} {text[start:end]}") - _TIMING | set(verb[:1])


def _count(written: str | None) -> float:
    return (_TIMES.get(written) or numerals.chinese(written)) if written else 0
