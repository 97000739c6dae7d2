"""The figures of all the sources, indexed so that a long post against a large kit stays quick."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from copydesk.claims.arithmetic import worked_out
from copydesk.claims.facts import Facts, Stated
from copydesk.claims.matching import ROUNDINGS, affinity, same_amount, same_subject
from copydesk.claims.records import MEASURE_WORD, Figure
from copydesk.claims.text import series
from copydesk.claims.units import CALENDAR, CURRENCIES, DAY, family

Entry = tuple[str, Stated]
# A word beside more figures than this tells none of them apart.
_COMMON = 12
_MOST_CANDIDATES = 60
_MOST_WORKED = 30
_STAGES = frozenset({"#was", "#opening", "#closing"})


class Ledger:
    def __init__(self, sources: Sequence[tuple[str, Facts]]) -> None:
        self.entries = [(name, stated) for name, facts in sources for stated in facts.stated]
        self._subject = frozenset(word for _, facts in sources for word in facts.subject)
        self._by_unit: dict[str, list[Entry]] = defaultdict(list)
        self._by_word: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._by_numeral: dict[float, list[Entry]] = defaultdict(list)
        self._by_line: dict[tuple[str, int], list[Stated]] = defaultdict(list)
        counted: set[str] = set()
        for entry in sorted(self.entries, key=_value):
            figure = entry[1].figure
            self._by_unit[figure.unit].append(entry)
            self._by_line[family(figure.unit), figure.line].append(entry[1])
            for numeral in _numerals(figure):
                self._by_numeral[numeral].append(entry)
            for word in figure.about:
                self._by_word[family(figure.unit), word].append(entry)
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
        equal = [entry for entry in self._candidates(said) if same_amount(said, entry[1].figure)]
        fitting = [entry for entry in equal if same_subject(said, entry[1].figure)]
        fitting = [entry for entry in fitting if not self._sibling(said, entry[1].figure)]
        # A figure that the facts give for something else was misplaced, not worked out.
        misplaced = any(
            (s.figure.unit, s.figure.value) == (said.unit, said.value) for _, s in equal
        )
        if not fitting:
            return self._worked_out(said, misplaced=misplaced)
        scores = [affinity(said, stated.figure, self._subject) for _, stated in fitting]
        best = max(scores)
        # A writer who rounds has the right fact in view.
        exact = not said.hedge or any(s.figure.value == said.value for _, s in fitting)
        rival = self.closest(said, said.unit or fitting[0][1].figure.unit) if exact else None
        # Nobody takes one measure for another that is a hundred times its size.
        near = rival and (said.nouns or said.value / 100 < rival.figure.value < said.value * 100)
        # Words that lead up to this value in the facts are its own, wherever else they occur.
        own = self._subject.union(*(s.figure.lead for _, s in fitting if not s.figure.about))
        if rival and near and affinity(said, rival.figure, own) > best:
            return self._worked_out(said, misplaced=misplaced)
        if not best and self._belongs_elsewhere(said, fitting):
            return []
        return [entry for entry, score in zip(fitting, scores, strict=True) if score or not best]

    def _sibling(self, said: Figure, fact: Figure) -> Stated | None:
        """A figure set beside this fact, if the post has only the words that tell it apart."""
        if not said.unit or fact.unit in CALENDAR - {"clock"}:
            return None
        ours = (said.about if said.unit == "count" else said.scope) - self._subject
        for other in self._by_line[family(fact.unit), fact.line][:_COMMON]:
            rival = other.figure
            told_apart = "" != rival.per != fact.per or _STAGES & (rival.about ^ fact.about)
            if told_apart or rival.value == 1 or same_amount(said, rival) or _repeated(said, rival):
                continue
            # Earlier clauses introduce both figures, unless the second has an introduction too.
            shared = rival.start < fact.start and fact.lead <= fact.about
            theirs = rival.about if shared else rival.scope
            if ours & theirs - fact.scope and not ours & fact.scope - rival.scope:
                return other
        return None

    def _belongs_elsewhere(self, said: Figure, fitting: list[Entry]) -> bool:
        """Whether the post echoes another fact's sentence, and nothing of this value's own."""
        own = [stated.figure for _, stated in fitting]
        echo = said.nearby - self._subject
        if said.unit in ("count", "") or any(not f.about or echo & f.nearby for f in own):
            return False
        others = self._by_unit.get(said.unit, [])
        if said.unit == "percent":  # "3x faster" and "35% faster" tell of the same thing
            others = others + self._by_unit.get("times", [])
        return len(others) <= _COMMON and any(
            echo & said.about & s.figure.nearby for _, s in others
        )

    def closest(self, said: Figure, unit: str) -> Stated | None:
        """A fact of another value that the words around this figure point to."""
        groups = (self._by_word.get((family(unit), word), []) for word in sorted(said.about))
        rivals = [
            stated
            for group in groups
            if len(group) <= _COMMON
            for _, stated in group
            if not same_amount(said, stated.figure)
            and not _repeated(said, stated.figure)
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
        alike = [s for _, s in self._candidates(said) if s.figure.unit == said.unit]
        same_unit = self._by_unit.get(said.unit, [])
        telling = said.unit not in ("count", "", "second")
        lone = same_unit[0][1] if telling and len(same_unit) == 1 else None
        equal = next((s for s in alike if s.figure.value == said.value), None)
        sibling = equal and self._sibling(said, equal.figure)
        return sibling or self.closest(said, said.unit) or equal or lone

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
        reduced = any(f.unit in CURRENCIES and "#saving" in f.about for f in used[1:])
        if misplaced and not (reduced and affinity(said, used[0], self._subject)):
            return []  # though one size's sale price can be another's full price
        # Words that point to a fact outside the working show the sum to be a coincidence.
        if used and (rival := self.closest(said, said.unit)):
            fit = max(affinity(said, fact, self._subject) for fact in used)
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
    if not said.unit and said.value % 1 and said.value < 13:
        month, day = divmod(round(said.value * 100), 100)
        yield from (said._replace(unit="date", value=month * 100 + d) for d in (day, day / 10))


def _value(entry: Entry) -> float:
    return entry[1].figure.value


def _repeated(said: Figure, fact: Figure) -> bool:
    """A fact that the post also gives, as in "from 27 days to 9", explains the shared words."""
    return not said.beside.isdisjoint({(fact.unit, fact.value), ("", fact.value / fact.scale)})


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
    return {round(figure.value / figure.scale, 6)}
