"""Reads dates, times of day and weekdays."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from copydesk.checks.claims.numerals import chinese
from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import DATE_MARK, before, blank

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?![\d%]|:\d|[.,]\d\d\d\b| ?[ap]m\b)"
_TH = r"(?:st|nd|rd|th)?\b"
_TO = r" ?(?:[-—~&]|to|and|through|until|到|至) ?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_ZH = r"(?:\d{1,2}|[一二两三四五六七八九十]{1,3})"
_DATES = [
    r"(?<!\d)(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
    r"(?<![\d.])(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>(?:20)?[23]\d)(?!\d)",
    rf"(?<![\w$£€:])(?P<day>{_DAY}){_TH}"
    rf"(?:{_TO}(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}} )?(?P<last>{_DAY}){_TH})? (?:of )?"
    rf"(?P<month>{_MONTH}){_YEAR}",
    rf"\b(?P<month>{_MONTH})\.? (?:the )?(?P<day>{_DAY}){_TH}"
    rf"(?:{_TO}(?P<last>{_DAY}){_TH})?{_YEAR}",
    rf"(?:(?P<year>\d{{4}}) ?年 ?)?(?P<month>{_ZH}) ?月 ?(?P<day>{_ZH})(?![\d折%元]) ?[日号]?"
    rf"(?:(?:\(周.\))?(?:{_TO}|、)(?P<last>{_ZH}) ?[日号])?",
    r"(?<![\d.])(?P<month>1[0-2]|[1-9])\.(?P<day>\d\d?)[-~—至到](?P=month)\.(?P<last>\d\d?)"
    r"(?=[首限开活期全]|\W*(?:\n|$))",
    r"(?<![\d.])(?P<month>1[0-2]|[1-9])\.(?P<day>\d\d?)(?:[日号]"
    r"|(?= ?\(?(?:周[一二三四五六日]|开[售业抢]|上[线新市]|截止|首发)))",
    r"(?:(?<=\bon |\bby )|(?<=day )|(?<=ends |open |thru )|(?<=until |ships |opens |close |start )"
    r"|(?<=starts |closes )|(?<=s )(?=\d\d?/(?:[1689]|1[12])\b)|(?=\d\d?/\d\d?/20)"
    r"|(?=\d\d?/(?:1[3-9]|[23]\d)\b)|(?=\d\d?/\d\d? ?[开上截发见起至到正日号]))(?<![\d/])"
    r"(?P<month>\d\d?)/(?P<day>\d\d?)(?:/(?P<year>20\d\d))?(?!\d)",
]
_MONTH_ALONE = re.compile(
    r"\b(?:(?:in|this|next|until|till|through|by|from|since|before|for|of|early|late|mid|coming)"
    rf"[ -]|(?={_MONTH} 20\d\d))(?P<en>{_MONTH}){_YEAR}"
    rf"|(?P<zh>{_ZH})月(?=[份底初中上下开发起到至])"
)
_DAY_ALONE = re.compile(
    r"(?<=\bthe )(\d\d?)(?:st|nd|rd|th)\b(?! (?!at|and|to|for|from)[a-z])"
    r"|(?<![\d.第路街道])([123]?\d)[日号]"
    r"(?:(?=[起前开上发截正当晚早下至到见])|(?<=[到至]\d.)|(?<=[到至]\d\d.))"
)
_HOUR = r"(?<![\d$£€¥.:])(?P<hour>[012]?\d)"
_CLOCKS = [
    rf"{_HOUR}(?:[:.](?P<minute>[0-5]\d))?"
    r"(?: ?(?P<half>[ap])\.?m\b|(?= ?(?:-|to|till|until) ?\d\d?(?::\d\d)? ?[ap]\.?m\b))",
    rf"(?P<part>[上中下]午|[早晚]上?|凌晨|傍晚)?(?(part) ?)(?P<hour>{_ZH})"
    r"(?:点(?![点一二三四五六七八九建心理])(?P<minute>半|[0-5]\d)?分?|:(?P<exact>[0-5]\d))",
    rf"{_HOUR} o'clock",
    rf"(?:(?<=\bat )|(?<=from |ntil |till )){_HOUR}\.(?P<minute>[03]0|[14]5)"
    r"(?![\d%]| ?[a-z]{1,2}\b(?<!on|or|to))",
    r"\b(?P<noon>noon|midday|midnight)\b",
]
_WEEKDAY = re.compile(
    rf"\b(?:{'|'.join(WEEKDAYS)})s?\b|\b(?:tues?|thur?s?|fri)\b|\b(?:mon|wed|sat|sun)\b"
    r"(?=[.,]? ?(?:[-+&/]|\d|to\b|and\b(?<!sun and)|[\x00\x01])|(?<=-...)|(?<=[+&/] ...)"
    r"|(?<=sat and ...))"
    r"|(?<![一两每几])(?:周|星期|礼拜)[一二三四五六日天]"
    r"|(?<=每)周[一二三四五六日](?![次节天]|十(?![一二]?点))"
)
_RELATIVE = re.compile(r"\b(today|tonight|tomorrow)\b|(今天|今晚|明天)")


def calendar(text: str) -> list[Figure]:
    found: list[Figure] = []
    for pattern in _DATES:
        new = [figure for match in re.finditer(pattern, text) for figure in _dates(match)]
        found += new
        text = blank(text, ((figure.start, figure.end) for figure in new))
    named = weekdays(text)
    found = [_with_weekday(figure, named, text) for figure in found]
    for match in _MONTH_ALONE.finditer(text):
        start = match.start("en" if match["en"] else "zh")
        month, year = _month(match["en"] or match["zh"]), int(match["year"] or 0) or None
        late = text.endswith("end of ", 0, start) or text.startswith("底", match.end())
        found.append(Figure(start, match.end(), month, "month", hedge="late" * late, year=year))
    found += [Figure(*m.span(), int(m[1] or m[2]), "day") for m in _DAY_ALONE.finditer(text)]
    text = blank(text, ((start, end) for start, (end, _) in named.items()))
    for pattern in _CLOCKS:
        new = [figure for match in re.finditer(pattern, text) if (figure := _clock(match))]
        found += new
        text = blank(text, ((figure.start, figure.end) for figure in new))
    return found


def weekdays(text: str) -> dict[int, tuple[int, int]]:
    """Each weekday's start, with its end and its number from Monday."""
    return {match.start(): (match.end(), _weekday(match[0])) for match in _WEEKDAY.finditer(text)}


def relative_dates(text: str, today: date) -> Iterator[Figure]:
    """The calendar dates that "tomorrow" or "this coming Thursday" can mean."""
    offsets = [(*m.span(), int(m[0] in ("tomorrow", "明天"))) for m in _RELATIVE.finditer(text)]
    for start, (end, weekday) in weekdays(text).items():
        lead, ahead = before(text, start, 6), (weekday - today.weekday()) % 7
        if DATE_MARK in text[end : end + 3] + lead[-3:] or lead.endswith(("every ", "每", "last ")):
            continue
        if not lead.endswith("下"):
            offsets.append((start, end, ahead))
        if lead.endswith(("next ", "下", "oming ")):
            offsets.append((start, end, weekday - today.weekday() + 7))
    for start, end, days in offsets:
        day = today + timedelta(days)
        value = day.month * 100 + day.day
        yield Figure(start, end, value, "date", year=day.year, weekday=day.weekday())


def weekday_of(figure: Figure, today: date | None) -> int | None:
    if figure.weekday is not None:
        return figure.weekday
    month, day = divmod(int(figure.value), 100)
    try:
        if figure.year:
            return date(figure.year, month, day).weekday()
        if today:
            # With no year, a date is the next one, unless it has only just passed.
            recent = today - timedelta(45)
            year = recent.year + ((month, day) < (recent.month, recent.day))
            return date(year, month, day).weekday()
    except ValueError:
        pass
    return None


def _dates(match: re.Match[str]) -> Iterator[Figure]:
    month, day = _month(match["month"]), int(chinese(match["day"]))
    if month > 12:
        month, day = day, month
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return
    year = int(match.groupdict().get("year") or 0) or None
    year = year + 2000 if year and year < 100 else year
    in_digits = re.fullmatch(r"\d\d?[./]\d\d?(?:[./]\d+)?", match[0]) and day <= 12
    first = Figure(*match.span(), month * 100 + day, "date", year=year, either_way=bool(in_digits))
    yield first
    if last := match.groupdict().get("last"):
        yield first._replace(start=match.start("last"), value=month * 100 + chinese(last))


def _with_weekday(figure: Figure, named: dict[int, tuple[int, int]], text: str) -> Figure:
    for start in range(max(0, figure.start - 16), min(figure.end + 3, len(text))):
        if start in named:
            end, weekday = named[start]
            gap = text[end : figure.start] if start < figure.start else text[figure.end : start]
            if re.search(r"day (?:to|-|through) $", before(text, start, 14)):
                continue  # in "Thursday to Sunday, 23-26 May", the Sunday is not the 23rd
            abbreviated = end - start == 3 and gap == ". "
            if abbreviated or re.fullmatch(r"[ ,(]*(?:the )?", gap):
                start, end = min(start, figure.start), max(end, figure.end)
                return figure._replace(start=start, end=end, weekday=weekday)
    return figure


def _month(name: str) -> int:
    return _MONTHS.index(name[:3]) + 1 if name[:3] in _MONTHS else int(chinese(name))


def _weekday(name: str) -> int:
    if name.isascii():
        return [day[:3] for day in WEEKDAYS].index(name[:3])
    return min("一二三四五六日天".index(name[-1]), 6)


def _clock(match: re.Match[str]) -> Figure | None:
    parts = match.groupdict()
    if noon := parts.get("noon"):
        return Figure(*match.span(), 0 if noon == "midnight" else 720, "clock", spelled=True)
    part, minute = parts.get("part") or "", parts.get("minute") or parts.get("exact") or "0"
    hour = chinese(parts["hour"])
    if hour > 24 or (parts["hour"] in "一两二三" and not part and minute == "0"):
        return None  # 一点 is "a little", and 三点 "three points"
    if parts.get("half") or (part and hour < 12):
        later = parts.get("half") == "p" or "晚" in part or part == "下午"
        hour = hour % 12 + 12 * later
    value = hour * 60 + (30 if minute == "半" else int(minute))
    unsure = not (parts.get("half") or part) and hour <= 12 and parts["hour"][0] != "0"
    return Figure(*match.span(), value, "clock", either_half=unsure)
