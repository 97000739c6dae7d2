"""Days and times of day in English and Chinese."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from functools import cache
from zoneinfo import available_timezones

from dateutil.relativedelta import relativedelta

from copydesk.errors import Refused
from copydesk.wording import lowered
from graph.reading.numbers import NUMBER, number

MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
WEEKDAY = (
    r"(?:\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu|thurs?|fri"
    r"|(?-i:Sat|Sun)|(?:sat|sun)(?= +(?:at|and|\d)))\b|(?:周|星期)[一二三四五六日天])"
)
_DAY = r"(?<![\d:$])(?P<day>\d{1,2})(?:st|nd|rd|th)?\b(?! ?(?:[ap]m|posts|tweets)\b|:\d)"
_YEAR = r"(?:,? (?P<year>20\d\d)\b)?"
_DATES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(?P<year>20\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        rf"{_DAY} (?:of )?(?P<month>{MONTH}){_YEAR}",
        rf"(?P<month>{MONTH})\.? (?:the )?{_DAY}{_YEAR}",
        rf"(?:(?P<year>20\d\d)年)?(?:(?P<month>{NUMBER})月)?(?P<day>{NUMBER})[日号]",
        r"\bthe (?P<day>\d\d?)(?:st|nd|rd|th)\b(?! (?:post|one|time|anniversary|birthday|year))",
        r"\b(?:on|from|until|by|to|and|starting|day) "
        r"(?P<date>(?P<a>\d\d?)/(?P<b>\d\d?)(?:/(?P<year>(?:20)?\d\d))?)(?![\d/])",
    )
]
_NEAR_DAYS = {
    r"day after tomorrow|后天": 2,
    r"\b(?:tomm?orr?ow|tmrw?)\b|明[天早晚]": 1,
    r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b|今[天晚]": 0,
}
_CLOCK = re.compile(
    r"(?<![\d:$.])(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?<![\d:])(?P<hour24>\d\d?):(?P<minute24>\d\d)\b"
    r"|\bat (?P<bare>\d\d?)(?=\s*(?:$|[,;!?]|\.(?!\d)|o'clock|(?:tom|tod|ton|on|in|this|next|every"
    r"|and|each|for|word|about|instead|please)))"
    rf"|(?:(?<=[午上早晚天在])|(?=\d))(?P<chinese>{NUMBER})点(?:(?P<thirty>半)|(?P<minutes>{NUMBER})分?)?"
    r"|\b(?P<named>noon|midday|midnight)\b",
    re.I,
)
_PARTS_OF_DAY = {
    r"\bmornings?\b|早上|上午|明早": time(9),
    r"\blunch(?:time)?\b|中午": time(12),
    r"\bafternoons?\b|下午": time(15),
    r"\b(?:evenings?|tonight|at night)\b|晚上|今晚|明晚": time(19),
}
_ZONES = {
    r"E[SD]?T|(?i:eastern time|(?<=[ap]m )eastern)": "America/New_York",
    r"C[D]?T|(?i:central time)": "America/Chicago",
    r"M[SD]?T|(?i:mountain time)": "America/Denver",
    r"P[SD]?T|(?i:pacific time|(?<=[ap]m )pacific|p[sd]t)": "America/Los_Angeles",
    r"(?i:utc|gmt)(?![+-]\d)": "UTC",
    r"BST|(?i:uk time)": "Europe/London",
    r"CES?T": "Europe/Berlin",
    r"(?i:india time)": "Asia/Kolkata",
    r"JST": "Asia/Tokyo",
    r"AE[SD]T": "Australia/Sydney",
    r"(?i:(?:beijing|china) time)|北京时间": "Asia/Shanghai",
}


def weekday(name: str) -> int:
    if (name := lowered(name)).isascii():
        return ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].index(name[:3])
    return min("一二三四五六日天".index(name[-1]), 6)


def month(name: str) -> int:
    if not re.fullmatch(MONTH, name, re.I):
        return number(name)
    return "janfebmaraprmayjunjulaugsepoctnovdec".index(lowered(name)[:3]) // 3 + 1


def read_dates(text: str, today: date) -> list[tuple[int, date]]:
    """Each date and where it stands. One with no year is the next such day."""
    found = []
    for pattern in _DATES:
        for match in pattern.finditer(text):
            found.append(
                (match.start("date" if "a" in pattern.groupindex else 0), _date(match, today))
            )
            text = _blanked(text, match)
    for words, days in _NEAR_DAYS.items():
        for match in re.finditer(words, text, re.I):
            found.append((match.start(), today + timedelta(days=days)))
            text = _blanked(text, match)
    return sorted(found)


def read_times(text: str) -> tuple[time, ...]:
    part = next((at for words, at in _PARTS_OF_DAY.items() if re.search(words, text, re.I)), None)
    times = {_time(match, part) for match in _CLOCK.finditer(text)}
    return tuple(sorted(times or ([part] if part else [])))


def read_zone(text: str) -> str | None:
    for name, zone in _ZONES.items():
        if re.search(rf"(?<![A-Za-z])(?:{name})(?![A-Za-z])", text):
            return zone
    if offset := re.search(r"\b(?:UTC|GMT)([+-])(1[0-2]|\d)\b(?!:[1-9])", text, re.I):
        return f"Etc/GMT{'-' if offset[1] == '+' else '+'}{int(offset[2])}"
    places = re.findall(r"\b\w+/(?:\w+/)?(\w+)", text)
    for first, second in re.findall(r"(?:(\w+) )?(\w+) time\b", text):
        places += [f"{first}_{second}", second]
    return next((_cities()[p.lower()] for p in places if p.lower() in _cities()), None)


@cache
def _cities() -> dict[str, str]:
    regions = ("Africa", "America", "Asia", "Australia", "Europe", "Pacific")
    zones = sorted(zone for zone in available_timezones() if zone.startswith(regions))
    return {zone.rsplit("/", 1)[1].lower(): zone for zone in zones}


def _blanked(text: str, match: re.Match[str]) -> str:
    return text[: match.start()] + " " * len(match[0]) + text[match.end() :]


def _date(match: re.Match[str], today: date) -> date:
    parts = match.groupdict()
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        if a != b and max(a, b) <= 12:
            raise Refused(
                f"“{match['date']}” could be day/month or month/day. Name the month, as in 4 March."
            )
        parts |= {"day": str(max(a, b)), "month": str(min(a, b))}
    for day in _candidates(parts, today):
        if day >= today or parts.get("year"):
            return day
    raise Refused(f"“{match[0]}” is not a date in the calendar.")


def _candidates(parts: dict[str, str], today: date) -> Iterator[date]:
    for ahead in range(5):
        with suppress(ValueError):
            if parts.get("month"):
                year = 2000 + int(parts["year"][-2:]) if parts.get("year") else today.year + ahead
                yield date(year, month(parts["month"]), number(parts["day"]))
            else:
                yield (today + relativedelta(months=ahead)).replace(day=number(parts["day"]))


def _time(match: re.Match[str], part_of_day: time | None) -> time:
    if match["named"]:
        return time(0 if lowered(match["named"]) == "midnight" else 12)
    hour = number(match["hour"] or match["hour24"] or match["bare"] or match["chinese"])
    minute = number(match["minute"] or match["minute24"] or match["minutes"] or "0")
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    elif part_of_day:
        hour += 12 if part_of_day >= time(12) and hour < 11 + (part_of_day > time(12)) else 0
    elif not match["hour24"] and 1 <= hour <= 6:
        # Nobody means the small hours by "at 3".
        hour += 12
    try:
        return time(hour, 30 if match["thirty"] else minute)
    except ValueError:
        raise Refused(f"“{match[0]}” is not a time of day.") from None
