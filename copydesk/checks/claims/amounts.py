"""Reads amounts: a number, its unit, and any hedge or period that goes with it."""

import re
from itertools import pairwise

from copydesk.checks.claims import numerals, units
from copydesk.checks.claims.records import MEASURE_WORD, Figure, Span
from copydesk.checks.claims.set_phrases import set_phrases
from copydesk.checks.claims.text import before, blank, meaning, words

_CURRENCY = re.compile(r"([$£€¥₹]|\b(?:usd|gbp|eur|rmb|cny)) ?$")
_UNIT = re.compile(
    r"(?:\+|多|余|整)?[ -]?"
    r"(?:(?:full|whole|business|working|straight|free|fl\.?|fluid|extra|more|fewer) )?"
    r"(?:(?P<word>per cent|km/h|m³|cubic met(?:re|er)s?|g/m[²2]|degrees f\w{0,9}|m[²2]"
    r"|sq(?:uare|\.)?[ -]?[fm][a-z]{0,6}"
    r"|°? ?[a-z]{1,12})|(?P<sign>[^\sa-z\d]{1,4}))"
)
_BY = re.compile(r" ?[x×] ?(?:\d|[a-z]{0,2}[$£€¥])")  # 30 x 20 cm, 4 x $25
_RANGE = re.compile(r" ?(?:-|~|to|or|by|[x×到至]) ?[$£€¥]?")
_HEDGE = re.compile(
    "(?<![a-z])(?:"
    + "|".join(f"(?P<{hedge}>{spellings})" for hedge, spellings in units.HEDGES_BEFORE.items())
    + ") ?$"
)
_PERIOD = "|".join(units.PERIODS)
_PER = re.compile(
    rf"(?:(?: ?/ ?| per | an? |每)(?!{_PERIOD})(?:[a-z]{{3,12}},?|人))?"
    rf"(?: ?/ ?| per | an? | each | every |每|一| (?=\w+ly\b))(?P<period>{_PERIOD})(?![a-z])"
)
_PER_BEFORE = re.compile(
    r"每个?(秒|分钟|小时|天|周|月|年)[^\d，。]{0,6}$|(月|年)[费付卡][^\d，。]{0,3}$|一(年|天)$"
    r"|一个(月)$"
)
_ZONE = re.compile(r" (?:[ecmp][sd]?t|gmt|utc|bst|ces?t|sharp)\b")
_NOUNS = re.compile(
    r"\+?(?: \x00{1,12}| \d\d?-[a-z]{2,8}\b| \d{1,4} ?(?:ml|g|kg|oz"
    r"|cm)\b)?(?:[ -][a-z]{1,20}(?:-(?:on|in|up|out|off))?){1,3}"
)
# The "on" of "hands-on" and the "minute" of "two 75-minute classes" end no noun phrase.
_WORDS = re.compile(r"(?<!\d-)\b([a-z]+)(?:-(?:on|in|up|out|off)\b)?")
_NOUN = re.compile(
    r"(?: (?!and |for |once |twice )(?:\d{1,3}-)?[a-z\x00-]{2,20}){1,3}?(?= (?:a|per|each|every) )"
    r"| [a-z]{1,20}"
)
_NOUNS_ZH = re.compile(
    rf"[+多余]? ?(?!包邮)(?:(?P<measure>[{units.MEASURE_WORDS}])|用户|客户|会员|好评)[^\W的]{{0,5}}"
)
_RATE = re.compile(r"(?:[\d%]\w*(?: \w+)?|minutes|hours|times|once|twice) $")
_RATED = re.compile(r"(?:\brated|rating(?: of)?|评分):? ?$")
_AGED = re.compile(
    r"\b(?:age[sd]?(?::| is| of)?|turn(?:s|ed|ing)?) (?:\d{1,2} ?(?:-|to) ?)?$|\b(?:und|ov)er-$"
)
_RADIUS = re.compile(r"within _|_以?内")  # a wider one promises more, so it is no rounding
_OLD = re.compile(r"[ -]olds?\b")
_GRADED = re.compile(r"(?<![a-z])(?:spf|ipx?|upf|iso|soc) ?$")
_PRICED_ZH = re.compile(r"(?:[满减省降充返]|(?<=\d)送|便宜|优惠|价格?|只要|仅需|到手|人均)[: ]?$")


def amounts(text: str) -> list[Figure]:
    phrases = [_in_context(text, figure) for figure in set_phrases(text)]
    rest = blank(text, ((figure.start, figure.end) for figure in phrases))
    found = [figure for m in numerals.NUMERAL.finditer(rest) if (figure := _amount(rest, m))]
    # The "a day" of "40 minutes of play a day" is no figure of its own.
    periods = {with_period(rest, figure)[1] for figure in found if figure.per}
    found = [f for f in found if f.per or not (f.end in periods and f.value == f.scale)]
    return [*phrases, *_sharing_units(rest, _compounded(rest, found))]


def _in_context(text: str, phrase: Figure) -> Figure:
    hedge = _hedge(text, phrase.start, phrase.end, phrase.end) or phrase.hedge
    nouns = _counted(text, phrase.end) if phrase.hedge == "ratio" else phrase.nouns  # 4 in 5 dogs
    return phrase._replace(hedge=hedge, nouns=nouns)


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
    elif unit:
        end = unit_end
        if unit == "second" and text.startswith("半", end):  # 一年半
            value, end = value + 0.5, end + 1
    if (unit, scale) == ("metre", 1) and re.search(r"\dh(?:rs?)? ?$", before(text, start, 5)):
        unit, scale = units.UNITS["minute"]  # 2h 10m
    if unit == "metre" and "时速" in before(text, start, 5):
        unit, scale = "speed", scale / 1000
    aged = _AGED.search(before(text, start, 16)) and not unit
    if aged or (scale == units.UNITS["year"][1] and value < 120 and _OLD.match(text, end)):
        unit, scale = "age", 1
    if unit == "star" and value > 100:  # on GitHub
        unit, end = "", match.end()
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
        elif match["chinese"] and not (value > 100 and _hedge(text, start, end, end)):
            return None
    hedge = "many" if match["many"] else _hedge(text, start, match.end(), end)
    if unit == "metre" and _RADIUS.search(f"{before(text, start, 8)}_{text[end : end + 2]}"):
        hedge = ""
    if unit == "percent":
        nouns = _share_of(text, start, end)
    timed = unit in ("second", *units.CURRENCIES) and not text.startswith(" of ", end)
    noun = None if timed else _NOUN.match(text, end)
    per = _period(text, start, end) or (_period(text, start, noun.end()) if noun else "")
    return Figure(start, end, value * scale, unit, scale, hedge, per, not match["digits"], nouns)


def _unit_after(text: str, index: int) -> tuple[str, float, int]:
    if re.match(
        r'"(?= (?:deep|wide|tall|long|high|thick|screen|display))', text[index : index + 9]
    ):
        return *units.UNITS["inch"], index + 1
    if not _BY.match(text, index) and (match := _UNIT.match(text, index)):
        if word := match["word"]:
            name = "f" if word.startswith("degrees f") else word.replace(" ", "")
            if re.match(r"sq(?:uare|\.)?-?[fm]|m[²2]", name):
                name = "sqft" if "f" in name else "sqm"
            name = "m³" if name.startswith("cubic") else name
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
        return words(match[0]) | {MEASURE_WORD} | set(match["measure"] or "") - set("个位名人种款")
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


def _share_of(text: str, start: int, end: int) -> frozenset[str]:
    """What a percentage measures: the water of "45% less water", the 续约 of 续约率92%."""
    change = re.match(r" (?:less|more|fewer|of)(?= )", text[end : end + 7])
    if change:
        return _counted(text, end + change.end())
    rate = re.search(r"(\w\w)率\D{0,3}$", before(text, start, 6))
    return words(rate[1]) if rate else frozenset()


def _hedge(text: str, start: int, numeral_end: int, end: int) -> str:
    if match := _HEDGE.search(before(text, start, 24)):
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
    match = _PER_BEFORE.search(before(text, start, 10))
    return units.PERIODS[match[match.lastindex or 0]] if match else ""


def with_period(text: str, figure: Figure) -> Span:
    """A rate's whole wording, since its period may be what is wrong with it."""
    start, end = figure.start, figure.end
    if not figure.per:
        return start, end
    if ahead := _PER_BEFORE.search(lead := before(text, start, 10)):
        return start - len(lead) + ahead.start(), end
    after = _PER.search(text, end, end + 60)
    return start, after.end() if after else end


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
        between = text.endswith("between ", 0, low.start) and text[low.end : high.start] == " and "
        if not (between or _RANGE.fullmatch(text, low.end, high.start)):
            continue
        size = numerals.suffix_size(text[high.start : high.end])
        value = low.value * (size if low.value * size < high.value / high.scale else 1)
        if not low.unit:
            found[n] = high._replace(start=low.start, end=low.end, value=value * high.scale)
        elif low.unit in units.CURRENCIES and size > 1:
            found[n] = low._replace(value=value)
            found[n + 1] = high._replace(unit=low.unit)
    return found
