"""Traces days that a post names without a date: "Friday", "next week", "Christmas"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from copydesk.claims import dates
from copydesk.claims.facts import Facts
from copydesk.claims.harmless import SCHEDULE
from copydesk.claims.records import Backed, Claim, Figure, Finding
from copydesk.claims.text import DATE_MARK, Pieces, before

_SMALL_TALK = re.compile(r"\b(?:happy|your|black|cyber|it's|a|that|lazy|slow|good) $")
# The days after the brief that each expression can mean.
_AHEAD = {
    "tonight|今晚": range(1),
    "tomorrow|明天|明晚": range(1, 2),
    "this week(?:end)?|[本这]周末?": range(8),
    "next week(?:end)?|下周末?": range(1, 15),
    "next month|下个?月": range(1, 62),
}
# The dates, as month * 100 + day, on which each holiday or season can fall.
_HOLIDAYS = {
    "christmas|圣诞": range(1224, 1227),
    "new year's|元旦": range(101, 102),
    "valentine's|情人节": range(214, 215),
    "easter": range(322, 426),
    "halloween": range(1031, 1032),
    "black friday": range(1123, 1130),
    "this spring|今年春天": range(301, 621),
    "this summer|今年夏天": range(601, 923),
    "this (?:autumn|fall)|今年秋天": range(901, 1201),
    "双十一|双11": range(1101, 1112),
    "春节": range(121, 221),
    "五一": range(501, 506),
    "中秋": range(907, 1009),
    "国庆": range(1001, 1008),
}
# Only beside its verb is such a day a promise; elsewhere it is the reader's own.
_TIMED = (
    r"\b(?:(?:end|open|clos|start|launch|land|ship|arriv|drop|expir|begin)(?:e?s|ing)?|until|live)"
    r"(?: on| by| before| in time for)? (?P<en>{0})\b"
    r"|(?P<zh>{0})[节前初底]?(?:正式|盛大|准时|就)?(?:开[业售课幕抢]|上[线市新]|截止|结束|发[货售])"
)


def check_days(
    text: str, sources: Sequence[tuple[str, Facts]], today: date | None
) -> Iterator[Finding]:
    yield from _check_weekdays(text, sources, today)
    for spellings, days in (_AHEAD | _HOLIDAYS).items():
        if not re.search(spellings, text):
            continue
        meant = set(days)
        if spellings in _AHEAD:
            ahead = [today + timedelta(n) for n in days] if today else []
            meant = {day.month * 100 + day.day for day in ahead}
        names = frozenset(
            name
            for name, facts in sources
            if re.search(spellings, facts.text)
            or any(_day(s.figure) in meant for s in facts.stated)
        )
        for match in re.finditer(_TIMED.format(spellings), text):
            start, end = match.span("en" if match["en"] else "zh")
            if re.search(r"\byour (?:\w+ ){1,2}$", before(text, match.start())):
                continue
            message = "Nothing in the facts happens then."
            yield Backed(start, end, names) if names else Claim("date", start, end, message)


def _day(figure: Figure) -> float | None:
    return {"date": figure.value, "month": figure.value * 100 + 15}.get(figure.unit)


def _check_weekdays(
    text: str, sources: Sequence[tuple[str, Facts]], today: date | None
) -> Iterator[Finding]:
    """A weekday with no date beside it, where the post says that something happens then."""
    known = {(name, day) for name, facts in sources for day in facts.weekdays} | {
        (name, dates.weekday_of(stated.figure, today))
        for name, facts in sources
        for stated in facts.stated
        if stated.figure.unit == "date"
    }
    by_day = [frozenset(name for name, day in known if day == n) for n in range(7)]
    sentences = Pieces(text)
    for start, (end, day) in dates.weekdays(text).items():
        beside_date = DATE_MARK in before(text, start, 2) + text[end : end + 3]
        scheduled = SCHEDULE.search(text, *sentences.around(start, end)) or (
            any(by_day) and text.endswith(("every ", "每"), 0, start)
        )
        if beside_date or not scheduled or _SMALL_TALK.search(before(text, start)):
            continue
        if by_day[day]:
            yield Backed(start, end, by_day[day])
        elif not text.endswith("closed ", 0, start):
            name = dates.WEEKDAYS[day].title()
            yield Claim("date", start, end, f"Nothing in the facts happens on a {name}.")
