"""Whether a true figure is said of the wrong thing: Basic's price for Pro, or Sunday's for Monday.

The post's words are weighed twice, for the fact with its value and for a rival with another. Only
words that tell the two apart count, and rare ones count most.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from copydesk.checks.claims.matching import same_amount
from copydesk.checks.claims.records import MEASURE_WORD, Figure
from copydesk.checks.claims.topics import PROMISES
from copydesk.checks.claims.units import family

# How far a rival must be ahead. The weights were chosen on model-labelled posts.
_BESIDE_THE_FACT = 0.3  # one sentence often lists variants, which a single word tells apart
_UNOPPOSED = 0.6
_ELSEWHERE = 0.9
_ENDS = frozenset({"#opening", "#closing"})
_VARIANTS = frozenset({"#freeplan", "#basic", "#pro"})
_VAGUE = frozenset({"#opening", "#closing", "#people", "peopl"})


class Scales:
    """Weighs words by how few of the sources' sentences have them."""

    def __init__(self, facts: Iterable[Figure], subject: frozenset[str]) -> None:
        self._sentences = Counter(word for words in {f.nearby for f in facts} for word in words)
        self._subject = subject

    def margin(self, said: Figure, rival: Figure, fitting: Sequence[Figure]) -> float:
        """Above zero if the post speaks of this rival, and of no fact that has its value."""
        if not _comparable(said, rival, fitting):
            return 0
        return min(self._margin(said, rival, fact) for fact in fitting)

    def _margin(self, said: Figure, rival: Figure, fact: Figure) -> float:
        # A count's own noun outweighs all else: 140 machines on 18 farms are not 140 farms.
        nouns = {noun for noun in said.nouns & rival.nouns if len(noun) > 1} - {"#people"}
        miscounted = said.unit == "count" and nouns and fact.nouns and nouns.isdisjoint(fact.nouns)
        # In "90 routes, 20 of them new", the noun belongs to both.
        is_a_part = fact.nouns <= rival.nouns and fact.value < rival.value
        shared = (
            nouns | rival.lead - rival.about | rival.about & fact.lead
            if is_a_part and nouns
            else set()
        )
        miscounted = miscounted and not shared
        theirs, ours = float(bool(miscounted)), 0.0
        for word in sorted((said.scope | said.nearby) - self._subject - shared):
            pull = self._weight(word, said) * (_hold(rival, word) - _hold(fact, word))
            theirs, ours = theirs + max(pull, 0), ours + max(-pull, 0)
        if rival.line == fact.line:
            # The first of two variants also carries the words that introduce both.
            return theirs - ours / (4 if fact.start < rival.start else 2) - _BESIDE_THE_FACT
        if not said.unit or (said.spelled and said.unit == "count" and said.value <= 10):
            return 0  # a bare or spelled number is too often just speech to be judged from afar
        company = _values(said)
        ours += max(0, len(company & _values(fact)) - len(company & _values(rival)))
        return theirs - ours / 2 - (_ELSEWHERE if ours else _UNOPPOSED)

    def _weight(self, word: str, said: Figure) -> float:
        # Where its own clause says nothing that the facts know, the clause before speaks for it.
        own = said.about if any(word in self._sentences for word in said.about) else said.scope
        names_the_variant = word in _VARIANTS and _VARIANTS.isdisjoint(said.about)
        nearness = 1 if word in own or names_the_variant else 0.25
        force = 0.5 if word in _VAGUE else 2 if word[0] == "#" or "=" in word else 1
        return float(nearness * force / max(1, self._sentences[word]) ** 0.5)


def _values(figure: Figure) -> set[float]:
    """The figures that keep it company, which a post often repeats with it."""
    return {value for _, value in figure.beside if value > 2}


def _hold(fact: Figure, word: str) -> float:
    """How firmly a word belongs to a fact."""
    if word in (fact.about or fact.lead):
        return 1
    return 0.5 if word in fact.lead else 0.25 * (word in fact.nearby)


def _counts_the_same(said: Figure, rival: Figure, fitting: Sequence[Figure]) -> bool:
    if 1 in (said.value, rival.value):
        return False
    named = said.nouns - {MEASURE_WORD}
    unnamed = rival.nouns and named.isdisjoint(rival.nouns | rival.about)
    if unnamed and any(named & fact.nouns for fact in fitting):
        return False
    # A variant may leave its noun out: "28 shops, 6 of them in town".
    if any(rival.line == fact.line and rival.nouns <= fact.nouns for fact in fitting):
        return True
    nouns = said.nouns or frozenset().union(*(fact.nouns for fact in fitting))
    return not nouns or not (nouns - {MEASURE_WORD}).isdisjoint(rival.nouns | rival.about)


def _comparable(said: Figure, rival: Figure, fitting: Sequence[Figure]) -> bool:
    if same_amount(said, rival) or any("goal" in fact.qualifiers for fact in fitting):
        return False
    if rival.per not in ("", said.per) and (said.per or said.unit == "second"):
        return False
    if rival.about & _ENDS and any(_ENDS & said.about & f.about - rival.about for f in fitting):
        return False  # both say that it ends then, and the rival is when it starts
    topics = rival.about & PROMISES.get(family(rival.unit), frozenset())
    if topics and topics.isdisjoint(said.nearby):
        return False
    if rival.unit in ("count", "") and not _counts_the_same(said, rival, fitting):
        return False
    # Nobody takes one measure for another that is a hundred times its size.
    named = said.nouns and not any(said.nouns & f.nouns - {MEASURE_WORD} for f in fitting)
    return bool(named) or said.value / 100 < rival.value < said.value * 100
