"""Figures that follow from the facts by one step of a shopper's arithmetic."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from copydesk.claims.matching import is_close
from copydesk.claims.records import MEASURE_WORD, Figure
from copydesk.claims.units import CURRENCIES, UNITS

# A value, and the facts that it was worked out from.
Working = tuple[float, tuple[Figure, ...]]
_REDUCED = frozenset({"#was", "#early", "#student"})


def worked_out(said: Figure, facts: Sequence[Figure]) -> tuple[Figure, ...]:
    """The facts from which this figure follows, if any."""
    alike = [fact for fact in facts if fact.unit == said.unit]
    saving = "#saving" in said.about
    if said.unit == "percent" and saving:
        for full, (old, new) in _full_prices(said, [f for f in facts if f.unit in CURRENCIES]):
            reduced = full != old.value or not _REDUCED.isdisjoint(old.about | new.about)
            if reduced and abs(said.value - 100 * (1 - new.value / full)) < 1:
                return old, new
    # A fact's own value is no sum: whether it fits has been judged by its subject.
    sums = [(value, used) for value, used in _multiples(said, alike) if value != used[0].value]
    if said.unit in CURRENCIES and saving:
        sums += [(full - used[1].value, used) for full, used in _full_prices(said, alike)]
    elif said.unit in CURRENCIES:
        sums += _prices(said, alike, facts)
    # Only a plain saving may be rounded, since among many sums one is always near.
    if saving and said.hedge and said.unit in CURRENCIES:
        for old, new in permutations(alike, 2):
            if "#was" in old.about and is_close(said, old.value - new.value, 0):
                return old, new
    exact = (used for value, used in sums if value > 0 and abs(said.value - value) < 0.01)
    rounded = (used for value, used in _rates(said, alike) if is_close(said, value, 0.01))
    return next(exact, ()) or next(rounded, ())


def _full_prices(said: Figure, prices: Sequence[Figure]) -> Iterator[Working]:
    """What the second of two prices is cheaper than: the first, or a bundle or a year of it."""
    for old, new in permutations(prices, 2):
        times = {1.0, *(value for unit, value in said.beside | new.beside if unit == "count")}
        if (old.per, new.per) == ("month", "year"):
            times.add(12)
        for full in sorted(n * old.value for n in times if n <= 12):
            if full > new.value >= 0:
                yield full, (old, new)


def _prices(said: Figure, prices: Sequence[Figure], facts: Sequence[Figure]) -> Iterator[Working]:
    """A price after a discount, or of two things that the post names."""
    for price, cut in product(prices, [fact for fact in facts if "#saving" in fact.about][:6]):
        if cut.unit == "percent":
            yield price.value * (1 - cut.value / 100), (price, cut)
        elif cut.unit == price.unit:
            yield price.value - cut.value, (price, cut)
    for one, other in combinations([price for price in prices if price.about & said.nearby], 2):
        yield one.value + other.value, (one, other)


def _multiples(said: Figure, alike: Sequence[Figure]) -> Iterator[Working]:
    """Two bottles cost twice as much as one, and if $1 buys 3 meals then $10 buys 30."""
    priced = said.unit in CURRENCIES
    for fact, (unit, value) in product(alike, said.beside):
        if priced and unit in ("count", ""):
            yield fact.value * value, (fact,)
        for its_unit, its_value in fact.beside:
            bought = unit in CURRENCIES and said.nouns & fact.nouns - {MEASURE_WORD}
            if (bought or (priced and unit == "count")) and its_unit == unit and its_value:
                yield fact.value * value / its_value, (fact,)


def _rates(said: Figure, prices: Sequence[Figure]) -> Iterator[Working]:
    """The same price over another period, or shared out."""
    period = UNITS.get(said.per, ("", 0))[1]
    for price in prices if said.unit in CURRENCIES else ():
        if period and price.per in UNITS and price.per != said.per:
            times = period / UNITS[price.per][1]
            yield price.value * (round(times) if times > 1 else 1 / round(1 / times)), (price,)
        # Without the whole price beside it, a share would match by chance too often.
        if said.per or (price.unit, price.value) in said.beside:
            couple = {("count", 2)} if "#people" in said.about and not said.per else set()
            for unit, value in said.beside | price.beside | couple:
                shares = (
                    value / period if unit == "second" and period else value * (unit == "count")
                )
                if shares > 1:
                    yield price.value / shares, (price,)
