"""Reads amounts that are no plain number and unit: "half price", "9 in 10", 八五折, "24/7"."""

import re

from copydesk.checks.claims import numerals, units
from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import matches_in

_SAVING = frozenset({"#saving"})
_SET_PHRASE = re.compile(
    r"(?P<zhe>(?<![\d.])\d(?:\.?\d)?|[一二三四五六七八九]{1,2}) ?折(?![叠扇])"
    r"|(?P<half>half[ -](?:the )?(?:price|off)|半价|对折)"
    r"|(?P<halved>\bin half\b(?! an? )|\bhalve[sd]?\b|\bhalf the (?:time|cost|weight)|减半"
    r"|(?:减少|降低|[少省降轻薄短]了?)一半)"
    r"|\bfirst (?P<first>week|month|year)(?=(?: is|'s)? (?:free|on us))"
    r"|(?<![\w-])(?P<long>hour|week|month|year)(?=-?long\b)"
    r"|\b(?P<hours>an?|one|two|three) (?P<period>minute|hour|day|week|month|year)s?"
    r" and a (?P<part>half|quarter)"
    r"|(?<![\d.])(?P<metres>[\d一两二三四五])米(?P<tenth>[\d一二三四五六七八九])(?![\d个米])"
    r"|(?P<hours_zh>[一两三四五])个半小时"
    r"|(?P<multiple>\btwice (?:as|the)\b"
    r"|\b(?:doub|trip)le(?:d\b|s? (?:the|your|their|its)\b)|翻倍|双倍)"
    r"|(?:(?<=\bby )|(?=[a-z -]{4,14} (?:of (?:all|our|the|people|ppl|what|\w+s\b)"
    r"|(?<!s )off|less|more"
    r"|faster)\b))"
    r"\b(?P<fraction>half|(?:a|one|two|three)[ -](?:third|quarter|fifth)s?)\b(?! an? )"
    r"|(?<![\d.])(?P<kuai>\d{1,4}|[一二两三四五六七八九十]{1,3})块(?P<mao>[\d一二三四五六七八九])"
    rf"(?:(?=包邮)|(?![\d{units.MEASURE_WORDS}起天月年折]))"
    rf"|(?P<nth>\b(?!second(?!.gen))(?:{'|'.join(numerals.ORDINALS)})|\b\d\d?(?=th)"
    rf"|(?:(?<=第)|(?<=第 ))(?:\d\d?|{numerals.CHINESE})(?= ?[届代]))"
    r"(?:th)?(?= (?:year|annual|anniversary|edition)| ?届|(?P<generation>.generation| ?代))"
    r"|(?<![\d.])(?P<cents>\d\d?) ?(?:cents|¢|p|pence) (?:out of|of|in|from) (?:each|every|the) "
    r"(?:dollar|pound|euro|[$£€]1\b)"
    r"|(?P<always>24/7|24x7|7[x×*]24(?:小时)?|a?round[ -]the[ -]clock|全天候)"
    r"|(?P<rating>(?<![\d./])(?:\d\.\d\d?|\d\d?(?=/10\b(?!/| would))))"
    r" ?(?:/|out of) ?(?:5|five|10)\b(?: stars)?"
    r"|\b(?P<share>\d|nine|eight|seven|six|four|three|two|one) (?:out of|in) (?:every )?"
    r"(?P<whole>10|ten|[3-5]|five|four|three|(?<=1 in )[1-9]\d?)\b"
    r"|(?:(?<![\d.])(?=\d\d? (?:out of|in) (?:every )?100\b)|100[个位名]?\w{0,3}[里中]有?)"
    r"(?P<hundredths>\d\d?)(?: [a-z ]{2,12} 100)?"
    rf"|百分之(?P<percent>{numerals.CHINESE}(?:点[一二三四五六七八九])?)"
    r"|(?P<parts>[二三四五六八十])分之(?P<taken>[一二两三四五七九])"
    rf"|(?P<tenths>[二两三四五六七八九])成(?![熟新])(?P<more>半|[一二三四五六七八九](?!\w))?"
)
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5}


def set_phrases(text: str) -> list[Figure]:
    return [_figure(match) for match in matches_in(text, _SET_PHRASE)]


def _figure(match: re.Match[str]) -> Figure:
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
        length = units.UNITS[match["period"] or "hour"][1]
        return Figure(
            *match.span(),
            (whole + 1 / _FRACTIONS[match["part"] or "half"]) * length,
            "second",
            length,
        )
    if match["halved"]:
        return Figure(*match.span(), 50, "percent", hedge="about")
    if period := match["first"] or match["long"]:
        length = units.UNITS[period][1]
        return Figure(*match.span(), length, "second", length)
    if match["multiple"]:
        return Figure(*match.span(), 3 if "trip" in match[0] else 2, "times", spelled=True)
    if fraction := match["fraction"]:
        parts = next(n for name, n in _FRACTIONS.items() if name in fraction)
        share = 100 * max(1, number("fraction") if parts > 2 else 1) / parts
        return Figure(*match.span(), share, "percent", hedge="about")
    if match["parts"]:
        share = 100 * numerals.chinese(match["taken"]) / numerals.chinese(match["parts"])
        return Figure(*match.span(), share, "percent", hedge="about")
    if ones := match["kuai"] or match["metres"]:
        value = numerals.chinese(ones) + numerals.chinese(match["mao"] or match["tenth"]) / 10
        return Figure(*match.span(), value, "¥" if match["kuai"] else "metre")
    if nth := match["nth"]:
        years, year = numerals.ORDINALS.get(nth) or numerals.chinese(nth), units.UNITS["year"][1]
        if match["generation"]:
            return Figure(*match.span(), years, "generation")
        return Figure(*match.span(), years * year, "second", year)
    if match["cents"]:
        return Figure(*match.span(), number("cents"), "percent")
    if match["always"]:
        return Figure(*match.span(), 1, "always")
    if match["rating"]:
        return Figure(*match.span(), number("rating"), "star")
    if match["share"]:
        return Figure(*match.span(), 100 * number("share") / number("whole"), "percent", 1, "ratio")
    if match["hundredths"]:
        return Figure(*match.span(), number("hundredths"), "percent")
    ones = numerals.chinese((match["more"] or "零").replace("半", "五"))
    share = number("percent") if match["percent"] else 10 * number("tenths") + ones
    return Figure(*match.span(), share, "percent")
