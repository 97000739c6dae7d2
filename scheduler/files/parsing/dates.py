"""Takes a date or time cell apart. Lenient parsers guess, so all of the cell must be understood."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from copydesk.text.wording import shortened
from scheduler.files.parsing.sheet import BadCell

EXCEL_EPOCH = date(1899, 12, 30)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = re.compile(
    rf"\b({'|'.join(WEEKDAYS)})(?:s|r|rs|(?:s|nes|rs|ur)?day)?\b|(?:周|星期)([一二三四五六日天])"
)
CLOCK = re.compile(
    r"(?P<part>[上中下]午|[早晚]上|凌晨|傍晚)? ?(?<![\d:./+-])(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"|[h点时](?:(?P<loose>\d\d?)分?|(?P<thirty>半))?"
    r"|(?:\.(?P<dotted>\d\d))?(?= ?(?:[ap]\.?m|uhr)))"
    r" ?(?:(?P<half>[ap])(?:\.? ?m)?\b\.?|uhr|h\b)?"
    r" ?\(?(?P<zone>z\b|(?:utc|gmt)? ?[-+]\d\d?(?::?\d\d)?$"
    r"|(?!oct|sept)[a-z]{1,3}t\b|utc|[a-z]+/[a-z_/]+)?\)?"
)
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?: (?P<year>\d{4}|\d\d))?"
DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4}) (?P<month>\d\d?) (?P<day>\d\d?)",
        rf"(?P<day>\d\d?) (?P<either>\d\d?){_YEAR}",
        rf"(?P<day>\d\d?) ?{_MONTH}{_YEAR}",
        rf"{_MONTH} ?(?P<day>\d\d?){_YEAR}",
        rf"(?P<year>\d{{4}}) {_MONTH} (?P<day>\d\d?)",
        r"(?:(?P<year>\d{4}|\d\d) ?年 ?)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?",
        r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
]
GAPS = re.compile(r"(?:[-–/.,()@' ]|\b(?:at|of|the)\b|(?<=\d)(?:st|nd|rd|th)\b)+")


class Day(NamedTuple):
    cell: str
    year: int | None
    month: int
    day: int
    weekday: int | None
    # As in 03/04, which is held here as day/month.
    may_swap: bool


class Written(NamedTuple):
    day: Day | None = None
    at: time | None = None
    zone: str = ""


def _from_serial(serial: float) -> str:
    at = datetime.combine(EXCEL_EPOCH, time()) + timedelta(seconds=round(serial * 86_400))
    if 0 <= serial < 1:
        return f"{at:%H:%M:%S}"
    return str(at if at.time() != time() else at.date())


def read_cell(cell: str, *, is_time: bool = False) -> Written:
    try:
        return _read(cell, _usual(cell, is_time)) if cell else Written()
    except ValueError:
        kind = "time, such as 14:30" if is_time else "date, such as 2027-03-14 or 14 March"
        raise BadCell(f"“{shortened(cell, 40)}” is not a {kind}.") from None


def _usual(cell: str, is_time: bool) -> str:
    if len(cell) > 80:
        raise ValueError
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().split()).lstrip("'")
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?|0[.,]\d+", text):
        return _from_serial(float(text.replace(",", ".")))
    if is_time and (bare := re.fullmatch(r"(\d\d?)(?:\.?(\d\d))?", text)):
        return f"{bare[1]}:{bare[2] or '00'}"
    # 9:00-10:00 is a span, not an offset.
    if re.search(r"(?<![\d:t])\d\d?:\d\d ?- ?\d\d?(?::\d\d)?$", text):
        raise ValueError
    text = re.sub(r"(?:12 ?)?(?:noon|midday)", "12:00", re.sub("(?:12 ?)?midnight", "0:00", text))
    text = re.sub(r"(\d{4},? \d\d?)\.(\d\d)$", r"\1:\2", text)
    return re.sub(r"(?<=\d)t(?=\d)", " ", text)


def _read(cell: str, text: str) -> Written:
    at, zone, weekday = None, "", None
    if named := WEEKDAY.search(text):
        chinese = named[2] and min("一二三四五六日天".index(named[2]), 6)
        weekday = WEEKDAYS.index(named[1]) if named[1] else int(chinese)
        text = text.replace(named[0], " ", 1).strip()
    if clock := CLOCK.search(text):
        at, zone = _time(clock), (clock["zone"] or "").upper()
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    text = GAPS.sub(" ", text).strip()
    if not text and (clock or named):
        return Written(None, at, zone)
    found = next((match for pattern in DATES if (match := pattern.fullmatch(text))), None)
    if not found:
        raise ValueError
    parts = found.groupdict("")
    year = int(f"20{parts['year']}"[-4:]) if parts["year"] else None
    month = parts.get("month") or parts.get("either") or MONTHS.index(parts["name"][:3]) + 1
    day = Day(cell, year, int(month), int(parts["day"]), weekday, "either" in parts)
    return Written(day, at, zone)


def _time(clock: re.Match[str]) -> time:
    hour, part = int(clock["hour"]), clock["part"]
    minute = clock["minute"] or clock["loose"] or clock["dotted"] or (30 if clock["thirty"] else 0)
    if clock["half"] == "a" or part in ("上午", "早上", "凌晨"):
        if hour > 12:
            raise ValueError
        hour %= 12
    elif part == "晚上" and hour == 12:  # which day's midnight?
        raise ValueError
    elif (clock["half"] or part) and hour < (11 if part == "中午" else 12):
        hour += 12
    return time(hour, int(minute), int(clock["second"] or 0))
