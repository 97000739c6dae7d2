"""Traces days that a post names without a date: "Friday", "next week", "Christmas"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise

from copydesk.checks.claims import dates
from copydesk.checks.claims.facts import Facts
from copydesk.checks.claims.figures import topics
from copydesk.checks.claims.harmless import SCHEDULE
from copydesk.checks.claims.implied import THROUGH
from copydesk.checks.claims.records import Backed, Claim, Figure, Finding
from copydesk.checks.claims.text import DATE_MARK, Pieces, before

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
    "new year's eve|跨年夜": range(1231, 1232),
    "new year's(?! eve)|元旦": range(101, 102),
    "valentine's|情人节": range(214, 215),
    "easter": range(322, 426),
    "halloween": range(1031, 1032),
    "thanksgiving": range(1122, 1129),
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
    r"\b(?:(?:end|open|clos|start|launch|land|ship|arriv|drop|expir|begin)(?:e?s|ing)?"
    r"|until|till|through|live)"
    r"(?: on| by| before| in time for)? (?P<en>{0})\b"
    r"|(?P<zh>{0})[节前初底]?(?:正式|盛大|准时|就)?(?:开[业售课幕抢]|上[线市新]|截止|结束|发[货售])"
)
_DAYS = topics(" ".join([*dates.WEEKDAYS, "weekday", "open"]))
_MOST_LINES = 30
_RECURRING = re.compile(r"(?:\bevery (?:\w+day(?:,| and| or| &) )*|每(?:周\w[、和])*)$")
_MONTH_END = re.compile(r"end of (?:the|this) month|(?<![\d一二三四五六七八九十])月底")
_DEADLINE = re.compile(
    r"\b(?:until|till|through|ends?|closes?)(?: at)?(?: the)? _|[到至]本?_|_前?(?:截止|结束)"
)


def check_days(
    text: str, sources: Sequence[tuple[str, Facts]], today: date | None
) -> Iterator[Finding]:
    yield from _check_weekdays(text, sources, today)
    yield from _check_month_end(text, sources)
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
            if re.search(r"\byour (?:\w+ ){1,2}$|\bi(?:'ll)? $", before(text, match.start())):
                continue
            message = "Nothing in the facts happens then."
            yield Backed(start, end, names) if names else Claim("date", start, end, message)


def _check_month_end(text: str, sources: Sequence[tuple[str, Facts]]) -> Iterator[Finding]:
    names = frozenset(
        name
        for name, facts in sources
        if _MONTH_END.search(facts.text)
        or any((_day(s.figure) or 0) % 100 > 26 for s in facts.stated)
    )
    for match in _MONTH_END.finditer(text):
        if _DEADLINE.search(
            f"{before(text, match.start(), 20)}_{text[match.end() : match.end() + 4]}"
        ):
            message = "Nothing in the facts lasts until the end of a month."
            yield Backed(*match.span(), names) if names else Claim("date", *match.span(), message)


def _day(figure: Figure) -> float | None:
    return {"date": figure.value, "month": figure.value * 100 + 15}.get(figure.unit)


def _set_for_other_days(
    day: int, about: frozenset[str], sources: Sequence[tuple[str, Facts]]
) -> bool:
    """Whether the shop opens that day, but the class that the post speaks of is on another."""
    shared = {True: 0, False: 0}
    for _, facts in sources:
        for days, its_words in facts.timetable[:_MOST_LINES]:
            common = about & its_words - _DAYS - facts.subject
            shared[day in days] = max(shared[day in days], len(common))
    return shared[False] > 1 and not shared[True]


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
    sentences, clauses = Pieces(text), Pieces(text, clauses=True)
    named = dates.weekdays(text)
    ranged = {
        n for a, b in pairwise(named) if THROUGH.fullmatch(text, named[a][0], b) for n in (a, b)
    }
    for start, (end, day) in named.items():
        beside_date = DATE_MARK in before(text, start, 2) + text[end : end + 3]
        habitual = text.endswith("days", 0, end) and text.endswith(("on ", ", ", "and "), 0, start)
        fixed = habitual or text.endswith((" is on ", " are on "), 0, start)
        scheduled = SCHEDULE.search(text, *sentences.around(start, end)) or (
            any(by_day) and (fixed or start in ranged or _RECURRING.search(before(text, start)))
        )
        if beside_date or not scheduled or _SMALL_TALK.search(before(text, start)):
            continue
        about = topics(text[slice(*clauses.around(start, end))])
        if by_day[day] and start not in ranged and _set_for_other_days(day, about, sources):
            yield Claim("weekday", start, end, "The facts give another day for this.")
        elif by_day[day]:
            yield Backed(start, end, by_day[day])
        elif not re.search(r"\b(?:closed|rest|except|shut)(?: on)? $", before(text, start)):
            name = dates.WEEKDAYS[day].title()
            yield Claim("weekday", start, end, f"Nothing in the facts happens on a {name}.")
