"""Reads amounts: a number, its unit, and any hedge or period that goes with it."""

import re
from itertools import pairwise

from copydesk.claims import numerals, units
from copydesk.claims.records import MEASURE_WORD, Figure
from copydesk.claims.text import before, blank, meaning, words

_SAVING = frozenset({"#saving"})
_SET_PHRASE = re.compile(
    r"(?P<zhe>(?<![\d.])\d(?:\.?\d)?|[一二三四五六七八九]{1,2}) ?折(?![叠扇])"
    r"|(?P<half>half[ -](?:the )?(?:price|off)|半价|对折)"
    r"|(?P<halved>\bin half\b(?! an? )|\bhalve[sd]?\b|\bhalf the (?:time|cost|weight)|减半"
    r"|(?:减少|降低|[少省降轻薄短]了?)一半)"
    r"|\bfirst (?P<first>week|month|year)(?=(?: is|'s)? (?:free|on us))"
    r"|\b(?P<hours>an|one|two|three) hours? and a half"
    r"|(?P<hours_zh>[一两三四五])个半小时"
    r"|(?P<multiple>\btwice (?:as|the)\b"
    r"|\b(?:doub|trip)le(?:d\b|s? (?:the|your|their|its)\b)|翻倍|双倍)"
    r"|(?:(?<=\bby )|(?=[a-z -]{4,14} (?:of (?:all|our|the|\w+s\b)|off|less|more|faster)\b))"
    r"\b(?P<fraction>half|(?:a|one|two|three)[ -](?:third|quarter|fifth)s?)\b(?! an? )"
    r"|(?<![\d.])(?P<kuai>\d{1,4}|[一二两三四五六七八九十]{1,3})块(?P<mao>[\d一二三四五六七八九])"
    rf"(?![\d{units.MEASURE_WORDS}起天月年折])"
    rf"|(?P<nth>\b(?!second)(?:{'|'.join(numerals.ORDINALS)})|\b\d\d?(?=th)"
    rf"|(?<=第)(?:\d\d?|{numerals.CHINESE})(?=届))"
    r"(?:th)?(?= (?:year|annual|anniversary|edition)|届)"
    r"|(?<![\d.])(?P<cents>\d\d?) ?(?:cents|¢|p|pence) (?:out of|of|in|from) (?:each|every|the) "
    r"(?:dollar|pound|euro|[$£€]1\b)"
    r"|(?P<always>24/7|24x7|7[x×*]24(?:小时)?|a?round[ -]the[ -]clock|全天候)"
    r"|(?P<rating>(?<![\d.])\d\.\d\d?) ?(?:/|out of) ?(?:5|five|10)\b(?: stars)?"
    r"|\b(?P<share>\d|nine|eight|seven|four|three) (?:out of|in) (?:every )?"
    r"(?P<whole>10|ten|5|five|4|four|(?<=1 in )[1-9]\d)\b"
    rf"|百分之(?P<percent>{numerals.CHINESE})|(?P<tenths>[二两三四五六七八九])成(?![熟新])"
)
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5}
_CURRENCY = re.compile(r"([$£€¥₹]|\b(?:usd|gbp|eur|rmb|cny)) ?$")
_UNIT = re.compile(
    r"(?:\+|多|余|整)?[ -]?(?:(?:full|whole|business|working|straight|free|fl\.?|fluid|extra) )?"
    r"(?:(?P<word>per cent|km/h|degrees f\w{0,9}|m[²2]|sq(?:uare|\.)?[ -]?[fm][a-z]{0,6}"
    r"|°? ?[a-z]{1,12})|(?P<sign>[^\sa-z\d]{1,4}))"
)
_BY = re.compile(r" ?[x×] ?\d")  # 30 x 20 cm
_RANGE = re.compile(r" ?(?:-|~|to|or|by|[x×到至]) ?[$£€¥]?")
_HEDGE = re.compile(
    "(?<![a-z])(?:"
    + "|".join(f"(?P<{hedge}>{spellings})" for hedge, spellings in units.HEDGES_BEFORE.items())
    + ") ?$"
)
_PERIOD = "|".join(units.PERIODS)
_PER = re.compile(
    rf"(?:(?: ?/ ?| per | an? |每)(?:user|seat|person|人))?"
    rf"(?: ?/ ?| per | an? | each | every |每|一| (?=\w+ly\b))(?P<period>{_PERIOD})(?![a-z])"
)
_PER_BEFORE = re.compile(r"每个?(小时|天|周|月|年)[^\d，。]{0,4}$|(月|年)[费付卡][^\d，。]{0,3}$")
_ZONE = re.compile(r" (?:[ecmp][sd]?t|gmt|utc|bst|ces?t|sharp)\b")
_NOUNS = re.compile(
    r"\+?(?: \x00{1,12}| \d\d?-[a-z]{2,8}\b)?(?:[ -][a-z]{1,20}(?:-(?:on|in|up|out|off))?){1,3}"
)
# The "on" of "hands-on" and the "minute" of "two 75-minute classes" end no noun phrase.
_WORDS = re.compile(r"(?<!\d-)\b([a-z]+)(?:-(?:on|in|up|out|off)\b)?")
_NOUN = re.compile(
    r"(?: (?!and |for )(?:\d{1,3}-)?[a-z-]{2,20}){1,3}?(?= (?:a|per|each|every) )| [a-z]{1,20}"
)
_NOUNS_ZH = re.compile(
    rf"[+多余]? ?(?!包邮)(?:[{units.MEASURE_WORDS}]|用户|客户|会员|好评)[^\W的]{{0,5}}"
)
_RATE = re.compile(r"(?:[\d%]\w*(?: \w+)?|minutes|hours|times|once|twice) $")
_RATED = re.compile(r"(?:\brated|rating(?: of)?|评分):? ?$")
_AGED = re.compile(r"\bage[sd]?:? (?:\d{1,2} ?(?:-|to) ?)?$|\b(?:und|ov)er-$")
_OLD = re.compile(r"[ -]olds?\b")
_GRADED = re.compile(r"(?<![a-z])(?:spf|ipx?|upf|iso|soc) ?$")
_PRICED_ZH = re.compile(r"(?:[满减省降]|价格?|只要|仅需|到手|人均)[: ]?$")


def amounts(text: str) -> list[Figure]:
    phrases = [_set_phrase(match) for match in _SET_PHRASE.finditer(text)]
    phrases = [f._replace(hedge=_hedge(text, f.start, f.end, f.end) or f.hedge) for f in phrases]
    rest = blank(text, ((figure.start, figure.end) for figure in phrases))
    found = [figure for m in numerals.NUMERAL.finditer(rest) if (figure := _amount(rest, m))]
    return [*phrases, *_sharing_units(rest, _compounded(rest, found))]


def _set_phrase(match: re.Match[str]) -> Figure:
    def number(group: str) -> float:
        numeral = numerals.NUMERAL.match(match[group])
        return numerals.value_of(numeral) if numeral else 0

    if match["zhe"]:
        digits = [numerals.chinese(char) for char in match["zhe"] if char != "."]
        paid = digits[0] * 10 + sum(digits[1:])
        return Figure(*match.span(), 100 - paid, "percent", about=_SAVING)
    if match["half"]:
        return Figure(*match.span(), 50, "percent", about=_SAVING)
    if match["hours"] or match["hours_zh"]:
        whole = number("hours") if match["hours"] else numerals.chinese(match["hours_zh"])
        return Figure(*match.span(), (whole + 0.5) * 3600, "second", 3600)
    if match["halved"]:
        return Figure(*match.span(), 50, "percent", hedge="about")
    if match["first"]:
        length = units.UNITS[match["first"]][1]
        return Figure(*match.span(), length, "second", length)
    if match["multiple"]:
        return Figure(*match.span(), 3 if "trip" in match[0] else 2, "times", spelled=True)
    if fraction := match["fraction"]:
        parts = next(n for name, n in _FRACTIONS.items() if name in fraction)
        share = 100 * max(1, number("fraction") if parts > 2 else 1) / parts
        return Figure(*match.span(), share, "percent", hedge="about")
    if match["kuai"]:
        return Figure(
            *match.span(),
            numerals.chinese(match["kuai"]) + numerals.chinese(match["mao"]) / 10,
            "¥",
        )
    if nth := match["nth"]:
        years, year = numerals.ORDINALS.get(nth) or numerals.chinese(nth), units.UNITS["year"][1]
        return Figure(*match.span(), years * year, "second", year)
    if match["cents"]:
        return Figure(*match.span(), number("cents"), "percent")
    if match["always"]:
        return Figure(*match.span(), 1, "always")
    if match["rating"]:
        return Figure(*match.span(), number("rating"), "star")
    if match["share"]:
        return Figure(*match.span(), 100 * number("share") / number("whole"), "percent", 1, "over")
    share = number("percent") if match["percent"] else 10 * number("tenths")
    return Figure(*match.span(), share, "percent")


def _amount(text: str, match: re.Match[str]) -> Figure | None:
    start, end = match.span()
    value = numerals.value_of(match)
    unit, scale, unit_end = _unit_after(text, end)
    measured = unit == "second" or (unit and _hedge(text, start, end, end))  # "under a kilo"
    if match["article"] and (not measured or text.startswith(" second", end)):
        return None
    if match["article"] and value == 1 and _RATE.search(before(text, start)):
        return None  # the "a month" of "$9 a month"
    if currency := _CURRENCY.search(before(text, start, 5)):
        start -= len(currency[0])
        if re.match(r"m\b", text[end : end + 2]):
            value, end = value * 1e6, end + 1
        unit, scale = units.CURRENCY_CODES.get(currency[1], currency[1]), 1
    elif unit == "metre" and re.match(r"m\+? (?:[a-z]{4,}s\b|people)", text[end : end + 20]):
        value, unit, end = value * 1e6, "", end + 1
    elif unit:
        end = unit_end
        if unit == "second" and text.startswith("半", end):  # 一年半
            value, end = value + 0.5, end + 1
    if unit == "metre" and "时速" in before(text, start, 5):
        unit, scale = "speed", scale / 1000
    aged = _AGED.search(before(text, start, 16)) and not unit
    if aged or (scale == units.UNITS["year"][1] and value < 120 and _OLD.match(text, end)):
        unit, scale = "age", 1
    if unit == "fahrenheit":
        unit, scale = "degree", ((value - 32) / 1.8 / value if value else 1) or 1e-9
    if not unit and value <= 10 and _RATED.search(before(text, start, 10)):
        unit = "star"
    if not unit and _GRADED.search(before(text, start, 5)):
        unit = "grade"
    nouns: frozenset[str] = frozenset()
    if not unit:
        side = re.search(r"\d ?[x×] ?$", before(text, start, 4))
        nouns = frozenset() if side else _counted(text, end)
        if nouns and not _ZONE.match(text, end):
            unit = "count"
        elif _PRICED_ZH.search(before(text, start, 4)) and match["digits"]:
            unit = "¥"
        elif match["chinese"]:
            return None
    hedge = "many" if match["many"] else _hedge(text, start, match.end(), end)
    noun = _NOUN.match(text, end) if unit in ("count", "") or text.startswith(" of ", end) else None
    per = _period(text, start, end) or (_period(text, start, noun.end()) if noun else "")
    return Figure(start, end, value * scale, unit, scale, hedge, per, not match["digits"], nouns)


def _unit_after(text: str, index: int) -> tuple[str, float, int]:
    if not _BY.match(text, index) and (match := _UNIT.match(text, index)):
        if word := match["word"]:
            name = "f" if word.startswith("degrees f") else word.replace(" ", "")
            if re.match(r"sq(?:uare|\.)?-?[fm]|m[²2]", name):
                name = "sqft" if "f" in name else "sqm"
            if name == "times" and re.match(r" (?:\w+er|more|as|less)\b", text[match.end() :][:20]):
                name = "x"
            singular = name.removesuffix("s") if len(name) > 2 else name
            if known := units.UNITS.get(singular):
                return *known, match.end()
        elif match["sign"] == "个工作日":
            return "second", units.DAY, match.end()
        else:
            for size in range(len(match["sign"]), 0, -1):
                if known := units.UNITS.get(match["sign"][:size]):
                    return *known, match.start("sign") + size
    return "", 1, index


def _counted(text: str, index: int) -> frozenset[str]:
    if match := _NOUNS_ZH.match(text, index):
        return words(match[0]) | {MEASURE_WORD}
    nouns = set()
    if match := _NOUNS.match(text, index):
        for word in _WORDS.findall(match[0].removeprefix(" of ")):
            if word in ("till", "until"):
                break
            if noun := meaning(word):
                nouns.add(noun)
            elif word not in ("new", "great", "more", "big", "free", "full"):
                break
    return frozenset(nouns)


def _hedge(text: str, start: int, numeral_end: int, end: int) -> str:
    if match := _HEDGE.search(before(text, start, 16)):
        return match.lastgroup or ""
    if text.startswith(("+", "多", "余"), numeral_end) or text.startswith(("以上", "+", "多"), end):
        return "over"
    if text.endswith(("上", "数"), 0, start) and text[start] in "百千万":
        return "many"
    if text.startswith(("以内", "内", "以下", " or less"), end):
        return "under"
    return "about" if text.startswith("左右", end) else ""


def _period(text: str, start: int, end: int) -> str:
    if match := _PER.match(text, end):
        return units.PERIODS[match["period"]]
    match = _PER_BEFORE.search(before(text, start, 8))
    return units.PERIODS[match[1] or match[2]] if match else ""


def _compounded(text: str, found: list[Figure]) -> list[Figure]:
    """A duration such as "1 hour 40 minutes" is one figure."""
    joined: list[Figure] = []
    for figure in found:
        last = joined[-1] if joined else figure
        smaller = last.unit == figure.unit == "second" and figure.value < last.scale > figure.scale
        if smaller and text[last.end : figure.start] in ("", " ", " and "):
            joined[-1] = last._replace(end=figure.end, value=last.value + figure.value)
        else:
            joined.append(figure)
    return joined


def _sharing_units(text: str, found: list[Figure]) -> list[Figure]:
    """The 3 of "3-5 days" is in days too, and the 85 of "€85-110k" in thousands."""
    for n, (low, high) in enumerate(pairwise(found)):
        if not _RANGE.fullmatch(text, low.end, high.start):
            continue
        size = numerals.suffix_size(text[high.start : high.end])
        value = low.value * (size if low.value * size < high.value / high.scale else 1)
        if not low.unit:
            found[n] = high._replace(start=low.start, end=low.end, value=value * high.scale)
        elif low.unit in units.CURRENCIES and size > 1:
            found[n] = low._replace(value=value)
            found[n + 1] = high._replace(unit=low.unit)
    return found
