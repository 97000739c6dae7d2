"""Reads a fact as what it is about and the value that it gives."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from copydesk.text.relevance import keywords

# Things that a product has one of, so that a second value contradicts the first.
_MEASURED = {
    "price": r"pric(?:e[ds]?|ing)|costs?|(?:sells|retails) for|价格|售价|定价",
    "weight": r"weighs?|weight|重量",
    "capacity": r"holds|capacity|容量",
    "life": r"lasts?|life|stays|keeps(?: \w+(?= \w+ for))?|续航",
    "warranty": r"warranty|保修期?",
}
_WORDED = {
    "material": r"made (?:out of|of|from)|material|材质",
    "origin": r"made in|origin|产地",
    "colour": r"colou?rs?|颜色",
    "date": r"launch(?: date|es(?: on| in)?)|date|日期",
    "site": r"website|url|官网",
    "slogan": r"slogan|tagline|口号",
}
WORDED = frozenset(f"#{name}" for name in _WORDED)
_ATTRIBUTE = re.compile(
    "|".join(rf"(?<![a-z])(?P<{k}>{v})(?![a-z])" for k, v in (_MEASURED | _WORDED).items()), re.I
)
_VERB = re.compile(
    r"(?:\b(?:is|are|has|have|comes|costs?|weighs|holds|lasts|keeps|stays|sells|retails|now"
    r"|launches(?: on| in)?|changed(?: to)?|made (?:out of|of|from|in))\b\s*|(?<=\bit)['’]s\s*"
    r"|(?::(?!//|\d\d\b)|：|现在|改[为成]|[是为])\s*)+",
    re.I,
)
_MONEY = r"[$£€¥] ?\d+(?:[,.]\d+)*|(?<!\d)\d+(?:[,.]\d+){0,5} ?(?:元|dollars|euros|pounds)"
FIGURE = re.compile(
    rf"(?P<money>{_MONEY})|(?<![a-z\d])\d+(?:[,.]\d+)*(?: ?(?:%|[^\W\d]{{1,12}}))?", re.I
)
_CLAUSE = re.compile(r"(?:[,;] (?:and )?| and |[，；])(?!\d{4}\b)")
_QUALIFIER = re.compile(r"\b(?:for|on|with) .*|[(（].*", re.I)
_FILLER = keywords("changed instead updated actually comes only just each up")
# What is sold or charged beside a product, so that "it" and "the price" do not mean it.
PARTS = keywords(
    "shipping delivery postage fee tax deposit discount off coupon voucher gift card engraving "
    "refill spare replacement lid cap handle strap straw sleeve case cable charger filter box "
    "packaging 运费 邮费 杯盖 配件"
)


class Clause(NamedTuple):
    # All that it says but its value. An attribute is a word such as "#price".
    about: frozenset[str]
    # The words that name whose attribute it is, and the noun among them.
    owner: frozenset[str]
    noun: frozenset[str]
    # Where it and its value are in the whole text. Words have no unit.
    start: int
    end: int
    value: slice
    unit: str | None

    @property
    def attributes(self) -> frozenset[str]:
        return frozenset(word for word in self.about if word.startswith("#"))


@lru_cache(maxsize=8192)
def clauses(text: str) -> tuple[Clause, ...]:
    found: list[Clause] = []
    for start, end in _spans(text.rstrip(".。! ")):
        clause = _clause(text[start:end], start)
        if found and not clause.owner:  # "…and hot for 12 hours" goes on about the same thing.
            last = found[-1]
            carried = last.owner | (frozenset() if clause.attributes else last.attributes)
            clause = clause._replace(about=clause.about | carried, owner=last.owner, noun=last.noun)
        found.append(clause)
    return tuple(found)


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Keywords and attributes, and the 2 of "Model 2" or the S of "Model S"."""
    attributes = {f"#{found.lastgroup}" for found in _ATTRIBUTE.finditer(text)}
    if re.search(_MONEY, text):
        attributes.add("#price")
    rest = without_attributes(re.sub(r"\bnew (?=price)", "", text, flags=re.I))
    names = re.findall(r"\d+(?:\.\d+)?|(?<=\w )[A-Z]\b|\b[Nn]ew\b", rest)
    return keywords(rest) - _FILLER | attributes | {name.lower() for name in names}


def telling_words(fact: str) -> frozenset[str]:
    """Those that show, in a post, that it repeats this fact."""
    return keywords(without_attributes(fact)) - _FILLER


def without_attributes(text: str) -> str:
    return re.sub("现在|改[为成]|[是的]", " ", _ATTRIBUTE.sub(" ", text))


def noun_of(name: str) -> frozenset[str]:
    """The lid, in "the bottle's lid" and in "the lid of the bottle"."""
    for part in re.split(r"\b(?:of|for)\b", FIGURE.sub(" ", without_attributes(name))):
        if words := [found for word in part.split() if (found := keywords(word) - _FILLER)]:
            return words[-1]
    return frozenset()


def unit_of(figure: re.Match[str]) -> str:
    return re.sub(r"[\d,. ]|s$", "", figure[0].lower())


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """A list such as "red, green and blue" stays in one piece."""
    breaks, start = list(_CLAUSE.finditer(text)), 0
    for found, end in zip(breaks, [*(b.start() for b in breaks[1:]), len(text)], strict=False):
        following = text[found.end() : end]
        if _VERB.search(following) or FIGURE.search(following):
            yield start, found.start()
            start = found.end()
    yield start, len(text)


def _clause(text: str, offset: int) -> Clause:
    verb = _VERB.search(text) or _ATTRIBUTE.search(text)
    name, start = (text[: verb.start()], verb.end()) if verb else ("", 0)
    figures = list(FIGURE.finditer(text, start))
    about, end, unit = terms(text[:start]), len(text), None
    if figures and not about & WORDED:
        figure = next((f for f in figures if f["money"]), figures[0 if verb else -1])
        (start, end), unit = figure.span(), unit_of(figure)
        about = terms(f"{text[:start]} {text[end:]}") | ({"#price"} if figure["money"] else set())
    else:
        qualifier = _QUALIFIER.search(text, start)
        about |= terms(text) & PARTS | terms(qualifier[0] if qualifier else "")
    owner = frozenset(word for word in terms(name) if not word.startswith("#"))
    value = slice(offset + start, offset + end)
    return Clause(about, owner, noun_of(name), offset, offset + len(text), value, unit)
