"""The plain English about days and times that the stand-in can read."""

import calendar
import re
from typing import Any

Json = dict[str, Any]

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBER = rf"(?:\d+|an?|{'|'.join(_NUMBERS)})"
_WEEKDAY = r"\b(mon|tue|wed|thu|fri|sat|sun)(?:(?:s|rs|nes|ur)?(?:day)?)(s?)\b"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in calendar.month_name[1:])
_DATE = rf"\b(\d\d?) ({_MONTH})\b|\b({_MONTH}) (\d\d?)\b|\bthe (\d\d?)(?:st|nd|rd|th)\b"
_ZONES = {r"\bPT\b": "America/Los_Angeles", r"\bLondon time\b": "Europe/London"}


def number(word: str) -> int:
    word = word.lower()
    return int(word) if word.isdigit() else _NUMBERS.index(word) + 1 if word in _NUMBERS else 1


def _named(names: list[str], start: str) -> str:
    return next(name for name in names if name.lower().startswith(start[:3].lower()))


def weekdays(text: str) -> list[str]:
    return [_named(list(calendar.day_name), day) for day, _ in re.findall(_WEEKDAY, text, re.I)]


def days(text: str) -> list[Json]:
    found: list[Json] = [
        {"day": int(a or d or e), "month": (b or c) and _named(list(calendar.month_name), b or c)}
        for a, b, c, d, e in re.findall(_DATE, text, re.I)
    ]
    found = [{part: value for part, value in day.items() if value} for day in found]
    if re.search(r"\btomorrow\b", text, re.I):
        found.append({"days": 1})
    if "下周一" in text:
        found.append({"weekday": "Monday", "weeks": 1})
    return found or [{"weekday": day} for day in weekdays(text)]


def times(text: str) -> list[str]:
    text = re.sub(r"晚上(\d\d?)点", r" \1pm ", text)
    found = re.findall(
        r"(?:\bat |\b(?=\d\d?(?::\d\d| ?[ap]m)\b))(\d\d?)(?::(\d\d))?(?: ?([ap])m)?\b", text
    )
    return [
        f"{int(hour) % 12 + 12 * (half == 'p') if half else int(hour):02}:{minute or '00'}"
        for hour, minute, half in found
    ] or ["09:00"] * ("mornings" in text)


def zone(text: str) -> str:
    if named := re.search(r"\b(?:Africa|America|Asia|Australia|Europe)/\w+", text):
        return named[0]
    return next((zone for words, zone in _ZONES.items() if re.search(words, text)), "")


def when(text: str) -> Json | None:
    if soon := re.search(rf"\bin ({NUMBER}) (minute|hour)s?\b", text, re.I):
        return {"in_minutes": number(soon[1]) * (60 if soon[2] == "hour" else 1)}
    text, _, exceptions = text.partition(" except ")
    said: Json = {"times": times(text), "not_weekdays": weekdays(exceptions)}
    said["zone"] = zone(text)
    for word, bound in (("from", "start"), ("until", "end")):
        if found := re.search(rf"\b{word} (?:{_DATE}|{_WEEKDAY})", text, re.I):
            said[bound], text = days(found[0])[0], text.replace(found[0], "")
    if month := re.search(rf"\bin ({_MONTH})\b", text):
        said["start"] = said["end"] = {"month": _named(list(calendar.month_name), month[1])}
    if "twice a week" in text:
        said["days_a_week"] = 2
    on, named = days(text), weekdays(text)
    if re.search(r"\bdaily\b|\bevery day\b", text, re.I):
        said["every"] = "day"
    elif re.search(r"\bweekdays\b", text, re.I):
        said["weekdays"] = list(calendar.day_name)[:5]
    elif named[1:] or (named and re.search(r"\bevery\b|days\b", text, re.I)):
        said |= {"weekdays": named, "interval": 2 if "every other" in text else None}
    elif on:
        said["on"] = on
    if span := re.search(rf"\b(?:for|over)(?: the next)? ({NUMBER}) weeks?\b", text, re.I):
        said["for_days"] = 7 * number(span[1])
    if "next week" in text and not on:
        said |= week(1)
    return {part: value for part, value in said.items() if value} or None


def week(ahead: int) -> Json:
    return {
        "start": {"weekday": "Monday", "weeks": ahead},
        "end": {"weekday": "Sunday", "weeks": ahead},
    }


def move(text: str) -> Json:
    by = re.search(rf"\b({NUMBER}) (minute|hour|business day|day|week|month)s?\b", text, re.I)
    if not by:
        return {"to": next(iter(days(text)), None), "time": next(iter(times(text)), None)}
    field, size = {
        "hour": ("minutes", 60),
        "week": ("days", 7),
    }.get(by[2], (f"{by[2].replace(' ', '_')}s", 1))
    sign = -1 if re.search(r"\b(?:forward|earlier)\b", text) else 1
    return {f"by_{field}": sign * size * number(by[1])}
