"""Every figure in a text, each with the words that say what it is about."""

import re
from functools import lru_cache
from itertools import pairwise

from copydesk.checks.claims.amounts import amounts
from copydesk.checks.claims.arithmetic import role
from copydesk.checks.claims.dates import calendar, weekdays
from copydesk.checks.claims.numerals import NUMBER_WORDS, ORDINALS
from copydesk.checks.claims.qualifiers import qualifiers
from copydesk.checks.claims.records import MEASURE_WORD, Figure, Span
from copydesk.checks.claims.text import Pieces, before, blank, words
from copydesk.checks.claims.topics import EXCLUSIVE, PROMISES
from copydesk.checks.claims.units import CALENDAR, CURRENCIES, DAY, UNITS, family

_JOIN = re.compile(
    r"\b(?:and|or|with|plus|then|while|vs|to|from)\b|: |[&+/( ](?=[^\x00-\x7f])|[和或(&+]"
)
_AND = re.compile(r"\b(?:and|plus)\b| / (?=\D{0,3}\d|\w+ [$£€])|[和&]")
_RATIO = re.compile(r" (?:of|in|for) (?:every|each) ")
_UNTIL = re.compile(r"\.? ?(?:-|~|to|till?|until|through|至|到) ?")
_EITHER = re.compile(r" ?(?:-|~|or|或) ?")
_LISTED = re.compile(rf"{_EITHER.pattern}| and ")
# A part or a special case of the figure before: "26 rooms, 11 of them en suite".
_PART = re.compile(
    r"其中|(?:\(|including |of wh\w+ )_|_ (?:of (?:th|wh)|(?:\w+ed|are|were|with|have)\b)"
)
# "Guaranteed for 25 years, and the inverter for 10", "closes at 9pm (6pm on Sunday)".
_IMPLIED = PROMISES["second"] | EXCLUSIVE["clock"]
# A unit left out the second time: "from 20 hours to 5", "a potter for 22 years, teaching for nine".
_ECHO = re.compile(
    r"_,? (?:down|up) from _"
    r"|\bfrom _ (?:\w+ \w+ )?to _|\b(for|in) _.* \1 _|_ (on|for|in) .*_ \2 |_[^,]*\([^(]*_\)"
)
_NAMED = re.compile(r" [a-z]+(?= (?:for|when|if|on)\b)")  # "a $50 bonus for those who pay in $500"
_INCLUDING = re.compile(r" including (?:the|an?) ")
_MORE = re.compile(r" (?:more|fewer) ")
_COUNTED = re.compile(r"[ -]?([a-z]{3}|[^\x00-\x7f]|)")
_NO_SAVING = re.compile(r"(?:% off (?:\w+ ){0,4}|down to |(?<!saving )\b(?:is|are|now) )$")
# Phrases whose words mislead one by one. Each stand-in reads as its real topic.
_MEANT = {
    r"money[ -]back(?: guarantee)?|send (?:\w+ ){1,2}back": "refund",
    r"(?:on|per|from) (?:a|one|every) (?:single |full )?charge|(?:per|between) charges?": "battery",
    r"充一次电?|一次充电|单次充电": "续航",
    r"set(?:s|ting)? (?:it |you )?up|up and running": "setup",
    r"(?<!'ll )c[oa]m(?:e|es|ing) back": "return",
    r"cash back|(?<=[%\d]) back": "cashback",
    r"free (?:plan|tier|version)": "freeplan",
    r"team (?:plan|tier)": "teamplan",
    r"open\w*(?=(?: \w+)? (?:till|until|to \x00))|营业(?=[到至])": "close",
    r"\b(?:book|order|apply|register|enrol|sign up)\w{0,2} by\b": "deadline",
    r"\b(?:book|order|buy)s?(?: \w+){0,2} again|\brebook\w*": "reorder",
    r"every(?= \d)": "interval",
    r"free (?:day )?pass": "trial",
    r"tops? out|no (?:extra )?charge": "",
    r"round[ -]trip|there and back|return (?:fare|ticket|trip)": "roundtrip",
    r"(?:one|each)[ -]way": "oneway",
    r"\bmon(?:day)? ?(?:-|to) ?(?:thu|fri)\w*|周一[至到]周[四五]": "midweek",
    r"\btop(?:s|ped)?[ -]up|\b(?:re)?fills in\b": "charge",
    r"\b(?:were |are )?(?:working in|in (?:paid )?work)\b": "job",
    r"\b(?:full|whole)(?=[ -](?:day|size|time|board))": "fullsize",
    r"\bhalf(?=[ -](?:day|size|board))": "halfsize",
    r"(?:leave|without|no need for|ditch) (?:the|a|your) car": "",
    r"\btry(?= (?:an?|two|\d+) )|\bsave (?:some|the date|this|time|(?:your|a) (?:seat|spot))": "",
    r"cut-off": "cutoff",
    r"(?:kicks?|sets?) off|under ?way": "start",
    r"(?:[\d%]|cent|half|third|quarter|dollars|pounds|quid|bucks|euros)[ -]off\b": "saving",
    r"\bplus(?= (?:is|plan|tier|costs|for|at)\b|:)|^ ?plus(?= [$£€])": "plusplan",
    r"savings? (?:account|pot|rate)|(?:on|your) savings": "",
    r"returns?(?= (?:for (?:its|a|the)|this)\b)": "",
    r"优惠价|折扣价|券后|[个全]省|省[份心事力]|减脂|热爱|热门|热卖|热身|温和|温柔|cold[ -]brew": "",
    r"(?<![满\d])\d{1,6}[元块]?包邮": "",
    r"in your (?:pocket|wallet)": "saving",
    r"instead of|down from": "was",
    r"cheaper|(?<!or )\bless\b(?! than)|fewer(?! than)|\blower|降低|减少": "saving lessening",
    r"\b(?:cut(?:s|ting)?\b|(?:reduc|slash)\w{0,4})": "saving lessening",
    r"\b(?:down|fell|dropped)(?= by| [\d.]+%)": "saving lessening",
}
_MISLEADING = re.compile("|".join(f"({pattern})" for pattern in _MEANT))
_STAND_INS = list(_MEANT.values())
# Two figures in kilometres are not about the same thing for that.
_MEASURING = frozenset(w for w in words(" ".join(UNITS | NUMBER_WORDS | ORDINALS)) if w[0] != "#")


def figures(text: str) -> list[Figure]:
    dated = calendar(text)
    taken = [(figure.start, figure.end) for figure in dated]
    taken += [(start, end) for start, (end, _) in weekdays(text).items()]
    found = dated + [_as_year(figure, text) for figure in amounts(blank(text, taken))]
    found.sort(key=lambda figure: figure.start)
    clauses = Pieces(text, clauses=True)
    undated = blank(text, ((f.start, f.end) for f in dated))  # a month's name is no subject
    found = [f._replace(about=_about(undated, found, n, clauses)) for n, f in enumerate(found)]
    sentences = Pieces(text)
    for n, figure in enumerate(found):
        start, end = clauses.around(figure.start, figure.end)
        gap = " more" * bool(_MORE.search(text, figure.start, figure.end))  # "12 fewer days"
        clause = f"{text[start : figure.start]}_{gap}{text[figure.end : end]}"
        sentence = text[slice(*sentences.around(figure.start, figure.end))]
        found[n] = in_sentence(figure, text, sentences)._replace(
            beside=_beside(found, n),
            role=role(clause),
            qualifiers=qualifiers(clause, sentence),
            lead=_lead(undated, found, n, clauses, sentences),
        )
    for n, (first, last) in enumerate(pairwise(found)):
        gap = text[first.end : last.start]
        if last.start < first.end:  # "12-14 June" is read as one stretch
            found[n + 1] = last._replace(about=last.about | {"#closing"})
        elif {first.unit, last.unit} <= {*CALENDAR, ""} and _UNTIL.fullmatch(gap):
            shared = (first.about | last.about) - {"#opening", "#closing"}
            found[n] = first._replace(about=shared | {"#opening"})
            found[n + 1] = last._replace(about=shared | {"#closing"})
        elif first.unit == last.unit and (_EITHER if last.about else _LISTED).fullmatch(gap):
            shared = first.about | last.about
            found[n : n + 2] = first._replace(about=shared), last._replace(about=shared)
        elif 1 < len(gap) < 40 and not re.search(r"\. |[。\n]", gap):
            lead, tail = before(text, first.start, 8), text[last.end : last.end + 20]
            found[n + 1] = _carried_over(found[n], last, lead, gap, tail)
    return found


def in_sentence(figure: Figure, text: str, sentences: Pieces) -> Figure:
    return figure._replace(nearby=topics(text[slice(*sentences.around(figure.start, figure.end))]))


@lru_cache(maxsize=4096)
def topics(text: str) -> frozenset[str]:
    meant = _MISLEADING.sub(lambda m: f" {_STAND_INS[(m.lastindex or 1) - 1]} ", text)
    return words(meant) - _MEASURING


def _beside(found: list[Figure], n: int) -> frozenset[tuple[str, float]]:
    others = found[max(0, n - 3) : n] + found[n + 1 : n + 4]
    near = [f for f in others if abs(f.start - found[n].start) < 60]
    # Nights and months are bought by the piece, like bottles.
    pieces = [("count", f.value / f.scale) for f in near if f.unit == "second" and f.scale >= DAY]
    return frozenset([*((f.unit, f.value) for f in near), *pieces])


def _lead(
    text: str, found: list[Figure], n: int, clauses: Pieces, sentences: Pieces
) -> frozenset[str]:
    """The words and sizes that lead up to a figure: "Large, 700 ml, is $5"."""
    figure, near = found[n], found[max(0, n - 4) : n]
    start = sentences.around(figure.start, figure.end)[0]
    like = [f for f in near if _alike(f, figure) and f.start >= start]
    if like:
        start = min(clauses.around(*like[-1][:2])[1], _own(text, found, n, clauses)[0])
    lead = topics(text[start : figure.start]) | {
        _size(f, text) for f in near if f.start >= start and f.unit not in CALENDAR
    }
    # With no words of its own, it goes on from the last: "Entry is $12 online or $15 on the day".
    return lead or (like[-1].lead if like else lead)


def _alike(one: Figure, other: Figure) -> bool:
    """Two prices are alike, and two counts of texts, but not a count of texts and one of staff."""
    ours, theirs = one.nouns - {MEASURE_WORD}, other.nouns - {MEASURE_WORD}
    apart = one.unit == "count" and ours and theirs and ours.isdisjoint(theirs)
    return family(one.unit) == family(other.unit) and not apart


def _carried_over(first: Figure, last: Figure, lead: str, gap: str, tail: str) -> Figure:
    """A figure that leaves its subject out: "was $9, now $7", "40 new stations (total 115)"."""
    if family(first.unit) == family(last.unit):
        if _PART.search(f"{gap}_{tail}"):
            whole = last if last.unit else first
            last = last._replace(lead=first.scope | last.lead, unit=whole.unit, nouns=whole.nouns)
        if gap.endswith(("(", " for ")) and last.about.isdisjoint(EXCLUSIVE.get(last.unit, ())):
            last = last._replace(about=last.about | first.about & _IMPLIED)
    if (
        not last.unit
        and first.unit not in ("count", *CALENDAR)
        and _ECHO.search(f"{lead}_{gap}_{tail}")
    ):
        value = last.value * first.scale
        return last._replace(unit=first.unit, scale=first.scale, value=value, per=first.per)
    elided = not last.about or re.match(r" (?:on|in|at|for|with) ", tail)
    if first.unit == "count" and not last.unit and elided:
        return last._replace(unit="count", nouns=first.nouns, about=last.about | first.nouns)
    if first.unit == last.unit in CURRENCIES and "#was" in first.about - last.about:
        subject = {word for word in first.about if word[0] != "#" and "=" not in word}
        return last._replace(about=last.about | subject, per=last.per or first.per)
    return last


def _as_year(figure: Figure, text: str) -> Figure:
    if re.fullmatch(r" '\d\d\W?", text[max(0, figure.start - 2) : figure.end + 1]):  # since '87
        century = 1900 if figure.value > 40 else 2000
        return Figure(figure.start, figure.end, century + figure.value, "year")
    dated = re.search(r"\b(?:in|since|of|for|the|our|your|est\.?) $", before(text, figure.start))
    centuries = "1[6-9]|20" if dated and not figure.unit else "19|20"
    written = re.fullmatch(rf"((?:{centuries})\d\d) ?年?", text[figure.start : figure.end])
    if written and (figure.unit != "count" or dated or int(written[1]) % 100):
        return Figure(figure.start, figure.end, int(written[1]), "year")
    return figure


def _about(text: str, found: list[Figure], n: int, clauses: Pieces) -> frozenset[str]:
    figure = found[n]
    start, end = _own(text, found, n, clauses)
    about = figure.about | topics(text[start:end])
    if not about:  # "Loaves prove overnight and cost £5": the subject came earlier in the clause
        opening = clauses.around(figure.start, figure.end)[0]
        earlier = [f for f in found[max(0, n - 3) : n] if f.start >= opening]
        if earlier and all(f.unit != figure.unit for f in earlier):
            about = topics(text[opening : earlier[0].start])
        elif not earlier and text[opening - 1 : opening] in (",", "，"):  # "rack extra, £60"
            lead = max(clauses.around(opening - 1, opening)[0], text.rfind("(", 0, opening))
            if not n or found[n - 1].end <= lead:
                about = topics(text[lead:opening])
    if figure.unit in CURRENCIES:  # "10 kg for $89": the size says which price this is
        beside = found[max(0, n - 1) : n + 2]
        if _NO_SAVING.search(before(text, figure.start)):
            about -= {"#saving"}  # it is the price before the discount, or after
        about |= {
            _size(f, text)
            for f in beside
            if f.unit not in (figure.unit, "") and not f.hedge and start <= f.start < end
        }
    return about


def _size(figure: Figure, text: str) -> str:
    counted = _COUNTED.match(text, figure.end) if figure.unit == "count" else None
    return f"{counted[1] if counted else figure.unit}={figure.value}"


def _join(text: str, start: int, end: int) -> re.Match[str] | None:
    """An "and" parts two figures more surely than "from" or "with" does."""
    return _AND.search(text, start, end) or _JOIN.search(text, start, end)


def _own(text: str, found: list[Figure], n: int, clauses: Pieces) -> Span:
    """A figure's clause, less what belongs to a like figure in the same clause."""
    figure = found[n]
    start, end = clauses.around(figure.start, figure.end)
    for other in found[max(0, n - 3) : n + 4]:
        unlike = family(other.unit) != family(figure.unit) and figure.unit
        between = min(other.end, figure.end), max(other.start, figure.start)
        if (unlike and not _AND.search(text, *between)) or _RATIO.fullmatch(text, *between):
            continue
        if start < other.end <= figure.start:
            join = _join(text, other.end, figure.start)
            start = join.end() if join else other.end
        elif figure.end <= other.start < end:
            join = _join(text, figure.end, other.start)
            end = join.start() if join else other.start if figure.unit == "count" else figure.end
            if "-" in text[figure.start : figure.end] and not join:  # "a 5-minute charge"
                end = other.start
            elif not join and (named := _NAMED.match(text, figure.end, other.start)):
                end = max(end, named.end())
    if part := _INCLUDING.search(text, figure.end, end):
        end = part.start()
    return start, end
