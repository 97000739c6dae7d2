"""Numbers in digits, English words and Chinese characters."""

import re

from copydesk.checks.claims.units import MEASURE_WORDS

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
_PLACES = "second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = {word: n for n, word in enumerate(_PLACES.split(), 2)}
_SIZES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SUFFIXES = _SIZES | {"k": 1e3, "m": 1e6, "bn": 1e9, "千": 1e3, "万": 1e4, "w": 1e4, "亿": 1e8}
_DIGITS_ZH = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"两": 2}
_SIZES_ZH = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}

_WORD, _SIZE = "|".join(NUMBER_WORDS), "|".join(_SIZES)
CHINESE = "[零一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,9}"
# 1.200,50 and 1 200 €, and 49,90 where it is no list such as 1,2,3.
_CONTINENTAL = (
    r"[1-9]\d{0,2}(?:\.\d{3}){1,4}(?:,\d\d?)?(?! ?%)"
    r"|[1-9]\d{0,2}(?: \d{3}){1,4}(?:,\d\d?)?(?= ?(?:€|eur))"
    r"|(?<!\d,)\d{1,15},\d\d?(?!,\d)"
)
NUMERAL = re.compile(
    rf"(?<![\d.])(?P<digits>(?P<continental>{_CONTINENTAL})"
    r"|\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,4})?|\d{1,15}(?:\.\d{1,6})?)(?!\d)"
    r"(?P<part> ?[¼½¾]| and a half)?"
    rf"(?: ?(?P<suffix>(?:{_SIZE}|k|bn)(?![a-z])|[万亿]|千(?![克米卡])"
    rf"|(?<=\d)m(?=\+? (?:[a-z]{{4,}}s\b|people))|w(?=[+粉用{MEASURE_WORDS}])))?"
    rf"|\b(?P<english>(?:{_WORD}|(?:half |(?:a )?quarter of )?a(?= (?:{_SIZE})))"
    rf"(?:[ -](?:{_SIZE})\b|(?:(?<=ty)|(?<=red)|(?<=and)|(?<=ion))"
    rf"(?:[ -]|(?<=hundred) and )(?:{_WORD})\b){{0,5}})\b(?P<and_half>[ -]and[ -]a[ -]half)?"
    r"|\b(?P<article>half(?=-(?:hour|pound|kilo|litre|liter|mile))"
    r"|(?:half|(?:a )?quarter of) an?|an? (?:full|whole|entire)|an?)\b"
    r"|\b(?P<many>dozen|hundred|thousand|million)s(?= of\b)"
    rf"|(?P<chinese>{CHINESE}(?:点[一二三四五六七八九](?![点起]))?|半"
    rf"|(?<=[上数近超])[百千]?[百千万])"
)


def value_of(match: re.Match[str]) -> float:
    if match["digits"]:
        part = {"": 0, "¼": 0.25, "¾": 0.75}.get((match["part"] or "").strip(), 0.5)
        digits = match["digits"].replace(",", "")
        if match["continental"]:
            digits = re.sub("[. ]", "", match["digits"]).replace(",", ".")
        return (float(digits) + part) * _SUFFIXES.get(match["suffix"], 1)
    if match["many"]:
        return _SIZES[match["many"]]
    if match["chinese"]:
        return chinese(match["chinese"])
    return _english(match["english"] or match[0]) + (0.5 if match["and_half"] else 0)


def suffix_size(written: str) -> float:
    match = NUMERAL.search(written)
    return _SUFFIXES.get(match["suffix"], 1) if match else 1


def chinese(numeral: str) -> float:
    if numeral.isdecimal():
        return int(numeral)
    if numeral == "半":
        return 0.5
    whole, _, tenths = numeral.partition("点")
    total = digit = 0
    for char in whole:
        if char in _DIGITS_ZH:
            digit = _DIGITS_ZH[char]
        elif (size := _SIZES_ZH[char]) >= 10**4:
            total, digit = (total + digit or 1) * size, 0
        else:
            total, digit = total + (digit or 1) * size, 0
    # 一百二 is 120: a last digit takes the next size down.
    last_size = _SIZES_ZH.get(whole[-2:-1], 10) // 10
    return total + digit * last_size + _DIGITS_ZH.get(tenths, 0) / 10


def _english(numeral: str) -> float:
    total = group = 0.0
    for word in re.split("[ -]", numeral.removeprefix("a quarter")):
        if word in ("dozen", "hundred"):
            group = (group or 1) * _SIZES[word]
        elif word in _SIZES:
            total, group = total + (group or 1) * _SIZES[word], 0
        else:
            group += NUMBER_WORDS.get(word, int(word in ("a", "an")))
    parts = 4 if "quarter" in numeral else 2 if "half" in numeral else 1
    return (total + group or (parts > 1)) / parts
