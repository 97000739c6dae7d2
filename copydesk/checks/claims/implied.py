"""Figures that a source gives without writing them down."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

from copydesk.checks.claims.dates import weekdays
from copydesk.checks.claims.numerals import ORDINALS
from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import before, blank, words
from copydesk.checks.claims.units import CURRENCIES, DAY, UNITS

_LIST = re.compile(
    r"(\b(?:comes?|available|sold) in|\w{1,12}(?=:| are | include))(?::| are| includes?)?"
    r"([^.;:。\n\d]{3,90})(?=[.;。\n]|$)"
)
_VARIANTS = words("colours flavours sizes languages cities")
_NO_CHARGE = re.compile(
    r"\b(?:no|zero) (?:\w{1,12} )?(?:fees?|deposit|commission|interest)|免\w{0,3}费"
    r"|\bnothing (?:up ?front|to pay|down)"
)
_EVERY_DAY = re.compile(
    r"(?:opens?|hours:?|\d ?[ap]\.?m\.?,?|:\d\d,?) (?:daily|every day)|daily,? (?:from )?\d"
    r"|(?:7|seven) days a week|每[天日](?:营业|开放| ?\d\d?[:点])|全年无休"
)
THROUGH = re.compile(r" ?(?:-|to|through|至|到) ?")
_UNWRITTEN = [
    (r"\btwice\b|\bmatch(?:e[sd])? (?:\w+ )?(?:gift|donation)|matched fund|配捐", 2, "times"),
    (r"\btwice\b", 2, "count"),
    (r"\bhalf (?:the|of|their|your)\b|一半", 50, "percent"),
]
# "9 paid sick days"
_LATE_UNIT = re.compile(r"\b(\d[\d,]{0,8}) (?:[a-z]{4,12} ){1,2}(hour|day|minute)s\b")
_BARE_HOURS = re.compile(
    r"(?:days?|daily|fri|sat|sun|open|hours),?:? (1?\d)-(1?\d)\b(?! ?[a-z:]|\.\d)"
)
_OF_EACH_POUND = re.compile(r"(?:each|every) (?:[$£€]1\b|pound|dollar|euro)")
_FIRST_PERIOD = re.compile(r"\bfirst (week|month|year)\b")
_ORDINAL = re.compile(rf"\b({'|'.join(ORDINALS)}) [a-z]{{3,20}}")
_FOUNDED = re.compile(
    r"since|founded|established|\best\b|opened|started|built|始于|建于|创[立办建]|成立"
)


def implied_figures(text: str, read: Sequence[Figure], today: date | None) -> Iterator[Figure]:
    if len(days := open_days(text)) > 1:
        start, (end, _) = min(weekdays(text).items(), default=(0, (len(text), 0)))
        yield Figure(start, end, len(days) * DAY, "second", DAY, per="week")
    for line in re.finditer(r"(?:[^\n。.;]|\.(?! ))+", text):
        days = open_days(line[0])
        for count in {len(days) * (len(days) > 2), _days_not_closed(line[0])} - {0}:
            yield Figure(*line.span(), count * DAY, "second", DAY, per="week")
    yield from _respelled(text, read)
    yield from _lists(text)
    yield from _lengths(read)
    for match in _NO_CHARGE.finditer(text):
        for unit in (*sorted(CURRENCIES), "percent"):
            yield Figure(*match.span(), 0, unit, about=words(match[0]))
    for match in _FIRST_PERIOD.finditer(text):
        length = UNITS[match[1]][1]
        yield Figure(*match.span(), length, "second", length)
    for match in _ORDINAL.finditer(text):
        yield Figure(*match.span(), ORDINALS[match[1]], "", about=words(match[0]))
    year = UNITS["year"][1]
    for figure in read:
        if today and figure.unit == "year" and _FOUNDED.search(before(text, figure.start)):
            yield Figure(
                figure.start, figure.end, (today.year - figure.value) * year, "second", year
            )


def open_days(text: str) -> frozenset[int]:
    days = set(range(7)) if _EVERY_DAY.search(text) else set()
    if re.search(r"weekend|周末", text):
        days |= {5, 6}
    if re.search(r"weekday|工作日", text):
        days |= set(range(5))
    last_end, last_day = 0, None
    for start, (end, day) in weekdays(text).items():
        if last_day is not None and THROUGH.fullmatch(text, last_end, start):
            days |= {(last_day + step) % 7 for step in range((day - last_day) % 7)}
        if not re.search(r"closed (?:on )?$", text[max(0, start - 10) : start]):
            days.add(day)
        last_end, last_day = end, day
    return frozenset(days)


def _days_not_closed(line: str) -> int:
    closed = re.search(r"closed:?(?: on)?((?:,? (?:and |& )?\w+days?)+)|(周\w)[店闭]?[休馆]", line)
    return 7 - len(weekdays(closed[1] or closed[2])) if closed else 0


def _respelled(text: str, read: Sequence[Figure]) -> Iterator[Figure]:
    """The plain form of what a source puts loosely: "open daily 9-5", "88p of every £1"."""
    for wording, value, unit in _UNWRITTEN:
        yield from (Figure(*match.span(), value, unit) for match in re.finditer(wording, text))
    for match in _BARE_HOURS.finditer(text):
        for hour in match.groups():
            yield Figure(*match.span(), int(hour) * 60, "clock", either_half=True)
    for match in _LATE_UNIT.finditer(text):
        length = UNITS[match[2]][1]
        seconds = int(match[1].replace(",", "")) * length
        yield Figure(*match.span(), seconds, "second", length, about=words(match[0]))
    for figure in read:
        if figure.unit == "always":
            yield Figure(figure.start, figure.end, 7 * DAY, "second", DAY, per="week")
        pence = figure.unit in CURRENCIES and figure.value < 1
        if pence and _OF_EACH_POUND.search(text, max(0, figure.start - 40), figure.end + 40):
            yield figure._replace(unit="percent", value=round(figure.value * 100), scale=1)


def _lists(text: str) -> Iterator[Figure]:
    """A list such as "Colours: black, sand, moss" states that there are three colours."""
    asides = (match.span() for match in re.finditer(r"\([^()]{1,60}\)", text))
    for match in _LIST.finditer(blank(text, asides)):
        items = [item for item in re.split(r",|、|\band\b|\bor\b|和", match[2]) if item.strip()]
        if len(items) > 1:
            nouns = words(match[1]) | (_VARIANTS if match[1].endswith(" in") else frozenset())
            yield Figure(*match.span(), len(items), "list", nouns=nouns)


def _lengths(read: Sequence[Figure]) -> Iterator[Figure]:
    """An event on 18-20 June lasts three days, and one from 2 to 4pm two hours."""
    for first, last in pairwise(read):
        opens_and_closes = "#opening" in first.about and "#closing" in last.about
        if first.unit != last.unit or last.start - first.end > (30 if opens_and_closes else 9):
            continue
        if first.unit == "clock":
            minutes = (last.value - first.value) % (720 if first.either_half else 1440)
            yield Figure(first.start, last.end, minutes * 60, "second", 3600)
        elif first.unit == "date":
            with suppress(ValueError):  # 30 February
                start, end = (date(2001, *divmod(int(f.value), 100)) for f in (first, last))
                days = (end - start).days % 365 + 1
                for length in (days, days - 1) if days > 7 else (days,):
                    yield Figure(first.start, last.end, length * DAY, "second", DAY)
                for day in (start + timedelta(n) for n in range(1, days - 1) if days <= 7):
                    value = day.month * 100 + day.day
                    yield Figure(first.start, last.end, value, "date", about=frozenset({"#during"}))
