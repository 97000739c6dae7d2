"""Figures that follow from the facts by a sum, a difference, a multiple or a share.

Among many workings one always fits by chance, so the post must show which one it has done.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, permutations, product
from math import isclose

from copydesk.checks.claims.matching import are_people, is_close
from copydesk.checks.claims.records import MEASURE_WORD, Figure
from copydesk.checks.claims.text import words
from copydesk.checks.claims.units import CALENDAR, CURRENCIES, MEASURE_WORDS, UNITS, family

# A value, and the facts that it was worked out from.
Working = tuple[float, tuple[Figure, ...]]
_MOST_OPERANDS = 12
_COUNTS = {"count", ""}
_CHANGES = frozenset({"#lessening", "#rising"})
_REMAINING = words("other remaining rest 其余 剩下")
_REDUCED = frozenset({"#was", "#early", "#student"})
# Each is read in a figure's clause, with "_" standing for the figure.
_ROLES = {
    "gap": r"_(?: \w+)? (?:more|less|fewer|extra|\w+er(?= than|\W*$)|to go|left|short)\b"
    r"|\b(?:keep|extra|another|(?:drop|rise|jump) of|up|down)(?: about)? _|[多少差剩贵]了?_",
    "each": rf"_(?: \w+)?(?: ?/| (?:each|apiece|per|an?)\b|[每一][{MEASURE_WORDS}])|\beach\b"
    rf"|averag|works? out|[每均]|[一单][{MEASURE_WORDS}天]\w{{0,3}}_|折合",
    "total": r"\b(?:total|together|both|all|whole|with|includ\w+|plus|and|comes? to)\b|[共整加总]",
}


def role(clause: str) -> str:
    return next((name for name, cue in _ROLES.items() if re.search(cue, clause)), "")


def worked_out(said: Figure, facts: Sequence[Figure]) -> tuple[Figure, ...]:
    """The facts from which this figure follows, if any."""
    is_a_bound = said.unit == "count" and "most" in said.qualifiers
    if said.unit in CALENDAR or said.hedge in ("many", "ratio") or is_a_bound:
        return ()
    facts = sorted((f for f in facts if f.unit not in CALENDAR), key=lambda f: -_tie(said, f))
    facts = facts[: 2 * _MOST_OPERANDS]
    if said.unit == "percent":
        shares, step = _shares(said, facts), 0.005 if said.value % 1 else 1
        return next((used for value, used in shares if _rounds_to(value, said, step)), ())
    # A Chinese price often drops its unit: 人均不到75.
    unit = said.unit or next((unit for unit, _ in sorted(said.beside) if unit in CURRENCIES), "")
    alike = [f for f in facts if f.unit == unit or {f.unit, said.unit} <= _COUNTS][:_MOST_OPERANDS]
    workings = chain(
        _scaled(said, alike, facts),
        _combined(said, alike),
        _quotients(said, facts),
        _paired(said, facts),
    )
    # A fact's own value is no working: whether it fits has been judged by its subject.
    worked = ((value, used) for value, used in workings if 0 < value != used[0].value)
    return next((used for value, used in worked if _rounds_to(value, said, 0.01)), ())


def _tie(said: Figure, fact: Figure) -> int:
    """2 if the post repeats this fact beside its figure, 1 if it only speaks of the same thing."""
    if (fact.unit, fact.value) in said.beside:
        return 2
    return int(not said.nearby.isdisjoint(fact.about))


def _rounds_to(value: float, said: Figure, step: float) -> bool:
    near = said.hedge and is_close(said, value, 0) and isclose(said.value, value, rel_tol=0.12)
    return bool(near) or abs(said.value - value) < step * 0.999


def _numbers(figure: Figure) -> set[float]:
    return {value for unit, value in figure.beside if unit in _COUNTS and value > 1}


def _periods(fact: Figure, said: Figure, other: str = "") -> set[float]:
    """How many of a rate's periods make up a period that the post speaks of."""
    if fact.per not in UNITS:
        return set()
    lengths = {value for unit, value in said.beside if unit == "second"}
    lengths |= {UNITS[per][1] for per in (said.per, other) if per in UNITS}
    ratios = {length / UNITS[fact.per][1] for length in lengths}
    found = {round(n) if n >= 1 else 1 / round(1 / n) for n in ratios if n}
    found |= {12} if fact.per == "month" and not said.per else set()
    return found | {5 if n == 7 else 1 / 5 for n in found & {7, 1 / 7}}  # a working week


def _scaled(said: Figure, alike: Sequence[Figure], facts: Sequence[Figure]) -> Iterator[Working]:
    """Two bottles cost twice as much as one, and a box of six for $24 is $4 each."""
    for fact in alike:
        priced, tied = fact.unit in CURRENCIES, _tie(said, fact)
        if fact.unit in _COUNTS and said.nouns.isdisjoint(fact.nouns - {MEASURE_WORD}):
            continue
        times = _periods(fact, said)
        if fact.per in UNITS and not said.per:  # twice a week for 12 weeks
            course = (f for f in facts if f.nearby == fact.nearby and f.unit == "second")
            times |= {f.value / f.scale for f in course if f.scale == UNITS[fact.per][1]}
        if priced and said.per in UNITS and not fact.per:  # $480 for a year is $40 a month
            spans = (value / UNITS[said.per][1] for unit, value in fact.beside if unit == "second")
            times |= {1 / round(n) for n in spans if n > 1.5}
        counts = _numbers(said) | {
            f.value for f in facts if f.unit == "count" and f.nearby == fact.nearby and f.value > 1
        }
        if said.role == "each" and (priced or (tied and fact.unit not in _COUNTS)):
            couple = {2} if "#people" in said.about else set()
            times |= {1 / n for n in counts | _numbers(fact) | couple}
        if said.role == "total" and not priced and fact.unit not in _COUNTS:
            times |= counts
        if priced and not said.hedge and "#saving" not in said.about - fact.about:
            times |= _numbers(said)
        for (unit, ours), (its_unit, theirs) in product(said.beside, fact.beside):
            if unit == its_unit != said.unit and theirs and (priced or unit in CURRENCIES):
                times.add(ours / theirs)
        yield from ((fact.value * n, (fact,)) for n in sorted(times))
        for cut in facts if priced else ():
            if cut.unit == "percent" and "#saving" in cut.about and _CHANGES.isdisjoint(cut.about):
                share = cut.value / 100
                yield fact.value * (share if "#saving" in said.about else 1 - share), (fact, cut)


def _is_a_gap(said: Figure) -> bool:
    worded = said.role == "gap" or "#saving" in said.about
    return worded or not said.qualifiers.isdisjoint({"off", "difference"})


def _combined(said: Figure, alike: Sequence[Figure]) -> Iterator[Working]:
    """What two facts come to, or what lies between them."""
    priced = said.unit in CURRENCIES
    gap = _is_a_gap(said)
    for one, other in permutations(alike, 2):
        ties = _tie(said, one) + _tie(said, other)
        if said.hedge and "#was" not in one.about:
            continue
        if ties < 4 and not _counts_alike(said, one, other):
            continue
        if (gap and (priced or ties > 1)) or (priced and "#saving" in other.about):
            yield from ((full - other.value, (one, other)) for full in _wholes(said, one, other))
        if gap and priced and ties > 1:  # two things against the price of both together
            bundles = (
                f
                for f in alike
                if f.value > max(one.value, other.value) and f.line == one.line == other.line
            )
            yield from ((one.value + other.value - f.value, (one, other, f)) for f in bundles)
        ties += said.role == "total" and bool(said.nouns & one.about & other.about)
        if not gap and ties > (said.role != "total" if priced else 2 + (said.unit == "second")):
            for m, n in product({1, *(_numbers(said) if priced else ())}, repeat=2):
                yield m * one.value + n * other.value, (one, other)


def _quotients(said: Figure, facts: Sequence[Figure]) -> Iterator[Working]:
    """$130 buys two at $65, and 100 ml is twice 50 ml."""
    for fact, (unit, value) in product(facts, said.beside):
        bought = said.unit in _COUNTS and unit in CURRENCIES and value != fact.value
        compared = said.unit == "times" and _tie(said, fact) == 2
        if unit == fact.unit and fact.value and (bought or compared):
            yield value / fact.value, (fact,)


def _paired(said: Figure, facts: Sequence[Figure]) -> Iterator[Working]:
    """Figures of one sentence invite a working: 24 rooms and 6 suites, 40 minutes down to 25."""
    gap = _is_a_gap(said)
    for one, other in permutations(facts, 2):
        compares = "difference" in said.qualifiers
        tied = compares or said.nearby & one.nearby or (said.per and said.per == other.per)
        if one.line != other.line or not (tied and other.value):
            continue
        if family(one.unit) != family(other.unit):
            if one.unit == said.unit not in _COUNTS and other.unit == "count" and not one.per:
                yield one.value * other.value, (one, other)
        elif said.unit == "times":
            yield one.value / other.value, (one, other)
        elif family(one.unit) == family(said.unit) and gap:
            yield one.value - other.value, (one, other)
        elif one.unit == said.unit == "count" and all(_counts_alike(said, f) for f in (one, other)):
            yield one.value + other.value, (one, other)
    for line in {f.line for f in facts} if said.unit == "count" else ():
        parts = tuple(f for f in facts if f.line == line and f.unit == "count")
        if len(parts) > 2 and _counts_alike(said, *parts):
            yield sum(f.value for f in parts), parts


def _counts_alike(said: Figure, *facts: Figure) -> bool:
    """Three seasons and eight episodes make no eleven countries."""
    nouns = said.nouns - {MEASURE_WORD} if said.unit == "count" else None
    return not nouns or any(
        nouns & (f.nouns | f.about) or (are_people(said) and are_people(f)) for f in facts
    )


def _wholes(said: Figure, old: Figure, new: Figure) -> list[float]:
    """What a price is cheaper than: another, or a bundle or a year of that one."""
    times = {1, *_periods(old, said, new.per)}
    if "#saving" in said.about and not times - {1}:
        times |= {n for n in _numbers(said) | _numbers(new) if n <= 12}
    return sorted(n * old.value for n in times if n * old.value > new.value)


def _shares(said: Figure, facts: Sequence[Figure]) -> Iterator[Working]:
    """One fact as a part of another, the change from one to the other, or what is left."""
    if not said.about.isdisjoint(_REMAINING):
        yield from ((100 - fact.value, (fact,)) for fact in facts if fact.unit == "percent")
    for old, new in permutations(facts, 2):
        if (
            family(old.unit) != family(new.unit)
            or old.unit == "percent"
            or min(old.value, new.value) <= 0
        ):
            continue
        if "planned" in old.qualifiers - new.qualifiers:  # how far an appeal has come
            yield 100 * new.value / old.value, (old, new)
        elif "#saving" in said.about and old.unit in CURRENCIES:
            is_a_price = old.about.isdisjoint({"#saving", "#bonus"})
            for full in _wholes(said, old, new) if is_a_price else ():
                if (
                    full != old.value
                    or old.line == new.line
                    or not _REDUCED.isdisjoint(old.about | new.about)
                ):
                    yield 100 * (1 - new.value / full), (old, new)
        elif (
            old.unit
            and old.line == new.line
            and _tie(said, old) + _tie(said, new) > (said.role != "gap")
        ):
            part = 100 * new.value / old.value
            yield from ((share, (old, new)) for share in (part, abs(100 - part)))
