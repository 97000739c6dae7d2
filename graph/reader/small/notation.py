"""Days and lengths of time as a small model writes them. The schema allows only these shapes.

Shown `{"day": 4, "month": "June"}`, it reads "Thu" as the 4th. "Thursday" it gets right.
"""

from typing import Annotated, Any, get_args

from pydantic import StringConstraints, WithJsonSchema

from copydesk.calendar.days import Day, Month, Weekday

_WEEKDAY = f"({'|'.join(get_args(Weekday))})"
_MONTH = f"({'|'.join(get_args(Month))})"
_DATE = "([1-9]|[12][0-9]|3[01])"
_NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
_AHEAD = {"this": 0, "next": 1}
_FROM_TODAY = {"today": 0, "tomorrow": 1, "day after tomorrow": 2}
_LENGTH = "([1-9][0-9]{0,2} (minute|day)|[1-5]?[0-9] (hour|business day|week|month))s?"
_UNITS = {
    "minute": ("minutes", 1),
    "hour": ("minutes", 60),
    "day": ("days", 1),
    "business day": ("business_days", 1),
    "week": ("days", 7),
    "month": ("months", 1),
}
_DAYS = (
    *_FROM_TODAY,
    f"(({'|'.join([*_AHEAD, *_NTH])}) )?{_WEEKDAY}",
    f"({_WEEKDAY} )?({_MONTH} {_DATE}|{_DATE} {_MONTH}|the {_DATE}(st|nd|rd|th))( 20[0-9][0-9])?",
    _MONTH,
    "(this|next) (week|month)",
)


def _shaped(*shapes: str) -> tuple[Any, ...]:
    pattern = f"^({'|'.join(shapes)})$"
    return StringConstraints(pattern=pattern), WithJsonSchema(
        {"type": "string", "pattern": pattern}
    )


DayWords = Annotated[str, *_shaped(*_DAYS, f"in {_LENGTH}")]
# "June", "next week", "6 weeks" or "May 7 to May 15".
Period = Annotated[str, *_shaped(*_DAYS, _LENGTH, f"{_MONTH}( {_DATE})? to {_MONTH}( {_DATE})?")]
DayOrShift = Annotated[str, *_shaped(*_DAYS, f"in {_LENGTH}", f"{_LENGTH} (later|earlier)")]
Repeat = Annotated[
    str, *_shaped("daily", "monthly", "every [1-9][0-9]? (day|week|month)s?", "[1-7] a week")
]


def length_of(words: str) -> dict[str, int]:
    """ "2 weeks earlier" is `{"days": -14}`. Empty for words that name a day."""
    count, _, rest = words.removeprefix("in ").partition(" ")
    unit = rest.removesuffix(" later").removesuffix(" earlier").removesuffix("s")
    if not (count.isdigit() and unit in _UNITS):
        return {}
    name, size = _UNITS[unit]
    return {name: int(count) * size * (-1 if words.endswith("earlier") else 1)}


def day_of(words: str, *, is_an_end: bool = False) -> Day:
    if words in _FROM_TODAY:
        return Day(days=_FROM_TODAY[words])
    if length := length_of(words):
        return Day(days=0) if "minutes" in length else Day.model_validate(length)
    parts: dict[str, object] = {}
    for word in words.split():
        if word in get_args(Weekday):
            parts["weekday"] = word
        elif word in get_args(Month):
            parts["month"] = word
        elif word in _NTH:
            parts["nth"] = _NTH[word]
        elif word in _AHEAD:
            parts["months" if words.endswith("month") else "weeks"] = _AHEAD[word]
        elif word == "week":
            parts["weekday"] = "Sunday" if is_an_end else "Monday"
        elif word == "month":
            parts["day"] = -1 if is_an_end else 1
        elif word[0].isdigit():
            parts["year" if len(word) == 4 and word.isdigit() else "day"] = int(
                word.rstrip("stndrh")
            )
    return Day.model_validate(parts)
