"""The figures of all the sources, indexed so that a long post against a large kit stays quick."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from copydesk.checks.claims.arithmetic import worked_out
from copydesk.checks.claims.facts import Facts, Stated
from copydesk.checks.claims.matching import ROUNDINGS, affinity, same_amount, same_subject
from copydesk.checks.claims.records import MEASURE_WORD, Figure
from copydesk.checks.claims.rivals import Scales
from copydesk.checks.claims.text import series
from copydesk.checks.claims.units import CURRENCIES, DAY, UNITS, family

Entry = tuple[str, Stated]
# A word beside more figures than this tells none of them apart.
_COMMON = 12
_MOST_CANDIDATES = 60
_MOST_WORKED = 30
_MOST_WEIGHED = 6
_YEAR = UNITS["year"][1]


class Ledger:
    def __init__(self, sources: Sequence[tuple[str, Facts]], told: Sequence[Figure]) -> None:
        """`told` are the figures of the post that is being checked."""
        self._told = {(figure.unit, figure.value) for figure in told}
        self.entries = [(name, stated) for name, facts in sources for stated in facts.stated]
        self._subject = frozenset(word for _, facts in sources for word in facts.subject)
        self._by_unit: dict[str, list[Entry]] = defaultdict(list)
        self._by_word: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._by_numeral: dict[float, list[Entry]] = defaultdict(list)
        self._by_lead: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._scales = Scales((stated.figure for _, stated in self.entries), self._subject)
        counted: set[str] = set()
        for entry in sorted(self.entries, key=_value):
            figure = entry[1].figure
            self._by_unit[figure.unit].append(entry)
            for numeral in _numerals(figure):
                self._by_numeral[numeral].append(entry)
            for word in figure.about:
                self._by_word[family(figure.unit), word].append(entry)
            for word in figure.lead - figure.about:
                self._by_lead[family(figure.unit), word].append(entry)
            counted |= figure.nouns - {MEASURE_WORD}
        self.counted = frozenset(counted)
        self.list_lengths = frozenset(n for _, facts in sources for n in series(facts.text))

    def has(self, unit: str) -> bool:
        return unit in self._by_unit

    def mentions(self, found: frozenset[str]) -> bool:
        """Whether any figure is said of one of these words."""
        return any(
            (family(unit), word) in self._by_word for unit in self._by_unit for word in found
        )

    def backing(self, said: Figure) -> list[Entry]:
        return next((found for read in _readings(said) if (found := self._backing(read))), [])

    def _backing(self, said: Figure) -> list[Entry]:
        equal = self._equal(said)
        fitting = [entry for entry in equal if same_subject(said, entry[1].figure)]
        if not fitting or self._rival(said, fitting):
            # A figure that the facts give for something else was misplaced, not worked out.
            given = {(s.figure.unit, s.figure.value) for _, s in self._candidates(said)}
            misplaced = (said.unit, said.value) in given
            return self._worked_out(said, misplaced=misplaced)
        return [entry for entry in fitting if self._affinity(said, entry)] or fitting

    def _equal(self, said: Figure) -> list[Entry]:
        found = dict.fromkeys(self._candidates(said))
        return [entry for entry in found if same_amount(said, entry[1].figure)]

    def _affinity(self, said: Figure, entry: Entry) -> int:
        return affinity(said, entry[1].figure, self._subject)

    def _rival(self, said: Figure, fitting: list[Entry]) -> Stated | None:
        """A fact of another value that the post describes better than those of this value."""
        nearest = sorted(fitting, key=lambda entry: -self._affinity(said, entry))[:_MOST_WEIGHED]
        facts = [stated.figure for _, stated in nearest]
        # "3x faster" and "35% faster" tell of the same thing.
        units = ["percent", "times"] if said.unit == "percent" else [said.unit or facts[0].unit]
        keys = [(family(unit), word) for unit in units for word in sorted(said.scope)]
        groups = (index.get(key, []) for key in keys for index in (self._by_word, self._by_lead))
        rivals = dict.fromkeys(s for group in groups if len(group) <= _COMMON for _, s in group)
        margins = {
            s: self._scales.margin(said, s.figure, facts)
            for s in rivals
            if not _among(s.figure, self._told)
        }
        return max((s for s in margins if margins[s] > 0), key=margins.__getitem__, default=None)

    def disputes(self, said: Figure) -> bool:
        """Whether the words around an unsupported figure point to a fact."""
        echoed = any(said.about & s.figure.about - self._subject for _, s in self._equal(said))
        return echoed or self.closest(said) is not None

    def closest(self, said: Figure) -> Stated | None:
        """A fact of another value that the words around this figure point to."""
        unit = said.unit
        groups = (self._by_word.get((family(unit), word), []) for word in sorted(said.about))
        rivals = [
            stated
            for group in groups
            if len(group) <= _COMMON
            for _, stated in group
            if not same_amount(said, stated.figure)
            and not _among(stated.figure, said.beside)
            and (said.per or not stated.figure.per or unit != "second")
            and affinity(said, stated.figure, self._subject)
            and (unit != "count" or stated.figure.value != 1)
            and (
                unit != "count"
                or not said.nouns
                or said.nouns & (stated.figure.nouns or stated.figure.about) - {MEASURE_WORD}
            )
        ]
        return max(rivals, key=lambda s: affinity(said, s.figure, self._subject), default=None)

    def hint(self, said: Figure) -> Stated | None:
        """The fact that the writer most likely had in mind."""
        same_unit = self._by_unit.get(said.unit, [])
        telling = said.unit not in ("count", "", "second")
        lone = same_unit[0][1] if telling and len(same_unit) == 1 else None
        equal = [
            e
            for e in self._candidates(said)
            if (e[1].figure.unit, _value(e)) == (said.unit, said.value)
        ]
        rival = self._rival(said, equal) if equal else None
        return rival or self.closest(said) or (equal[0][1] if equal else lone)

    def _candidates(self, said: Figure) -> list[Entry]:
        low, high = ROUNDINGS.get(said.hedge, (1, 1))
        found = []
        kin = {"gram": "millilitre", "millilitre": "gram"}.get(said.unit, "count")
        for unit in dict.fromkeys((said.unit, kin, "", "metre")):
            entries = self._by_unit.get(unit, [])
            first = bisect_left(entries, said.value * low * 0.93, key=_value)
            last = bisect_right(entries, said.value * high * 1.07, key=_value)
            found += entries[first : min(last, first + _MOST_CANDIDATES)]
        for numeral in _numerals(said):
            found += self._by_numeral.get(numeral, [])[:_MOST_CANDIDATES]
        # However many figures share a value, those that share a word are always looked at.
        for word in said.about:
            if len(group := self._by_word.get((family(said.unit), word), [])) <= _MOST_CANDIDATES:
                found += group
        return found

    def _worked_out(self, said: Figure, *, misplaced: bool) -> list[Entry]:
        entries = [e for group in self._by_unit.values() for e in group[:_MOST_WORKED]]
        used = worked_out(said, [stated.figure for _, stated in entries])
        cuts = [f for f in used[1:] if f.unit in CURRENCIES and "#saving" in f.about]
        reduced = any(cut.value != said.value for cut in cuts)
        if misplaced and not (reduced and affinity(said, used[0], self._subject)):
            return []  # though one size's sale price can be another's full price
        # Words that point to a fact outside the working show the sum to be a coincidence.
        if used and (rival := self.closest(said)):
            fit = max(affinity(said, fact, self._subject) for fact in used)
            shown = all(_among(fact, self._told) for fact in used) or used[0].line == used[-1].line
            fit += 2 * (shown and len(used) > 1)  # a working that is plain to see outweighs a topic
            bare = said.role != "gap" if said.unit == "percent" else not said.role
            limit = said.hedge and said.hedge == rival.figure.hedge
            if limit or (bare and affinity(said, rival.figure, self._subject) > fit):
                return []
        return [entry for entry in entries if entry[1].figure in used]


def _readings(said: Figure) -> Iterator[Figure]:
    """What else the same characters can mean: "2m" users, "260w" users, and "5.20" for May 20."""
    yield said
    if said.scale == 1 and (size := {"metre": 1e6, "watt": 1e4}.get(said.unit)):
        yield said._replace(unit="", value=round(said.value * size))
    if said.either_way:
        yield said._replace(value=said.value % 100 * 100 + said.value // 100)
    if said.unit == "degree" and said.role == "each":  # 80c each
        yield said._replace(unit="$", value=said.value / 100)
    if said.unit == "star" or said.hedge == "ratio":  # 7/10 and "7 out of 10"
        unit, size = ("percent", 10) if said.unit == "star" else ("star", 0.1)
        yield said._replace(unit=unit, value=round(said.value * size, 2), hedge="")
    if not said.unit and said.value % 1 and said.value < 13:
        month, day = divmod(round(said.value * 100), 100)
        yield from (said._replace(unit="date", value=month * 100 + d) for d in (day, day / 10))


def _value(entry: Entry) -> float:
    return entry[1].figure.value


def _among(fact: Figure, told: Set[tuple[str, float]]) -> bool:
    """A fact that the post also gives, as in "from 27 days to 9", explains the shared words."""
    return (fact.unit, fact.value) in told or ("", fact.value / fact.scale) in told


def _numerals(figure: Figure) -> set[float]:
    """The bare numbers by which a figure may be repeated."""
    match figure.unit:
        case "date":
            return {figure.value, *divmod(figure.value, 100), figure.year or figure.value}
        case "month":
            return {figure.value, figure.year or figure.value}
        case "clock":
            return {figure.value / 60 % 12 or 12}
        case "always":
            return {1, DAY / 3600}
        case "second" if figure.scale > _YEAR:
            return {figure.value / _YEAR}
    return {round(figure.value / figure.scale, 6)}
