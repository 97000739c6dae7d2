"""Whether a figure in a post says what a figure in a source says."""

from math import isclose

from copydesk.checks.claims import units
from copydesk.checks.claims.qualifiers import at_odds
from copydesk.checks.claims.records import MEASURE_WORD, Figure
from copydesk.checks.claims.text import words
from copydesk.checks.claims.topics import COUNTABLE, EXCLUSIVE, PROMISES, VAGUE_NOUNS

# The source's value over the post's, for a rounding that is both true and plausibly of that fact.
ROUNDINGS = {
    "over": (1, 2),
    "under": (0.5, 1),
    "nearly": (0.85, 1),
    "about": (0.88, 1.12),
    "ratio": (0.95, 1.12),  # "9 in 10"
    "many": (1, 1000),
}
CONVERSION_ERROR = 0.025
_CARDINAL = ("count", "")
_AGENTS = ("er", "or", "ist", "ent", "ant", "ian")
_SPENDING = words("pay spend bill money prices costs")
_PAYING = words("pay")
_CHANGES = frozenset({"#lessening", "#rising"})
_RATING = words("rated reviewed")
_ROLES = words("staff volunteers speakers") & COUNTABLE
_REPORTING = words("said say told tell reported felt feel agreed saw found people 表示 认为 觉得")
_PEOPLE = frozenset({"#people", "#student", "#child", "#adult"})
_ANYONE = words("people")
_PERIODIC = words("hourly daily weekly monthly yearly annual annually")
_VAGUE = words(VAGUE_NOUNS)


def same_amount(said: Figure, fact: Figure) -> bool:
    if said.year and fact.year and said.year != fact.year:
        return False
    if said.unit in units.CALENDAR or fact.unit in units.CALENDAR:
        return _same_moment(said, fact)
    if fact.unit == "list":
        return said.value == fact.value and not said.nouns.isdisjoint(fact.nouns)
    if said.per and fact.per and said.per != fact.per:
        return False
    if said.unit == "count" and said.per and not fact.per and _PERIODIC.isdisjoint(fact.nearby):
        return False  # a total is no rate
    if said.unit == fact.unit or (said.unit in _CARDINAL and fact.unit in _CARDINAL):
        limit = said.hedge == "under" or said.unit in units.CURRENCIES
        if limit and said.hedge == fact.hedge:  # "within 20 miles" and "orders over $50" are exact
            said = said._replace(hedge="")
        if said.unit in units.CURRENCIES and said.hedge == "over" and said.value < 1000:
            said = said._replace(hedge="")  # a threshold, since nobody rounds a price down
        return is_close(said, fact.value, CONVERSION_ERROR if said.scale != fact.scale else 1e-9)
    if {said.unit, fact.unit} in ({"", "metre"}, {"count", "metre"}) and (
        said.value == fact.value >= 1000
    ):
        return True  # a race of "5K"
    if not said.unit or not fact.unit or {said.unit, fact.unit} == {"degree", "degrees"}:
        return isclose(said.value / said.scale, fact.value / fact.scale)
    ounce, pound = units.UNITS["oz"][1], units.UNITS["lb"][1]
    for one, other in ((said, fact), (fact, said)):
        if one.scale == ounce and other.unit == "millilitre":
            fluid = one.value / ounce * units.MILLILITRES_IN_AN_OUNCE
            return isclose(fluid, other.value, rel_tol=CONVERSION_ERROR)
        if one.unit == "gram" and other.unit == "byte":  # "64G"
            return one.value == other.value and one.scale == 1
        if one.scale == pound and other.unit == "£":
            return isclose(one.value / pound, other.value)
        if one.unit == "age" and other.unit == "second":  # a house of 120 years is 120 years old
            return one.value > 18 and isclose(one.value * units.UNITS["year"][1], other.value)
        if one.unit == "count" and other.scale == units.DAY and one.per == other.per == "week":
            return one.value * units.DAY == other.value  # two evenings a week are two nights
        if one.unit == "always" and other.unit == "second":
            return other.value == units.DAY and other.about.isdisjoint(EXCLUSIVE["second"])
    # "49 gets you in" reads as a count, though the source's unit is merely left out.
    priced = fact.unit in units.CURRENCIES
    unit_dropped = priced and said.unit == "count" and said.nouns <= fact.about
    return unit_dropped and isclose(said.value, fact.value / fact.scale)


def same_subject(said: Figure, fact: Figure) -> bool:
    family = units.family(fact.unit)
    if at_odds(said, fact):
        return False
    if said.hedge == "many" and said.unit in _CARDINAL:  # so loose that only its noun can tie it
        return not (said.nouns - {MEASURE_WORD}).isdisjoint(fact.nouns) or (
            are_people(said) and are_people(fact)
        )
    if said.unit == fact.unit == "count" and said.value != fact.value and said.value < 20:
        return not (said.nouns - {MEASURE_WORD}).isdisjoint(fact.nouns)  # any is near some other
    if said.unit == fact.unit == "count" and (said.nouns - {MEASURE_WORD}).isdisjoint(fact.nearby):
        return _may_be_alike(said, fact)
    # A small bare number borrows a unit only from a fact that it visibly echoes.
    borrows = not said.unit and said.value < 20 and fact.unit not in ("", "count", "clock", "¥")
    borrows &= not (said.value % 1 and fact.unit == "star")
    borrows &= not (said.hedge and fact.unit == "age")  # 16+
    if borrows and said.about and fact.about and said.about.isdisjoint(fact.nearby):
        return False
    # Nor does a bare number lend itself to any unit: "groups of 14" is no "14 days".
    lends = not fact.unit and said.unit not in (*_CARDINAL, "clock", "year", *units.CURRENCIES)
    lends &= not {"metre": fact.value >= 1000, "age": fact.hedge}.get(said.unit)  # 5K, under 12
    countable = COUNTABLE - {"#people"} if fact.value > 9 else COUNTABLE
    lends |= not fact.unit and bool(said.nouns & countable)
    if (
        lends
        and (fact.about or said.unit in ("times", "percent", "age"))
        and said.about.isdisjoint(fact.nearby)
    ):
        return False
    if _other_size(said, fact) or (family == "percent" and _other_measure(said, fact)):
        return False
    exclusive = EXCLUSIVE.get(family, frozenset())
    ours, theirs = said.about & exclusive, fact.about & exclusive
    if family == "percent" and not _CHANGES.isdisjoint(said.about):
        # "40% less waste" is no "40% off": a change must name the fact's own thing, or none.
        things = {word for word in said.about if not word.startswith("#")} - _SPENDING - _REPORTING
        cheaper = "#saving" in fact.about and not _PAYING.isdisjoint(said.about)
        if things and not cheaper and things.isdisjoint(fact.nearby):
            return False
    if ours & theirs or ("#speed" in ours and "#lessening" in fact.about):
        return True
    no_price = family == "money" and theirs and "#deposit" not in theirs
    share = family == "percent" and ("#people" in said.about or "#saving" not in theirs)
    if (share or no_price) and _unrelated(said, fact):
        return False
    in_bulk = family == "gram" and fact.value > 1000  # no nutrient, so "sugar" is the crop
    promised = frozenset() if in_bulk else ours & PROMISES.get(family, frozenset())
    if promised and (family == "money" or not promised & fact.nearby):
        return False
    return not (ours and theirs)


def affinity(said: Figure, fact: Figure, ignored: frozenset[str]) -> int:
    """How much of what the post says around its figure belongs to this fact."""
    shared = (said.about & fact.about) - ignored
    if said.unit == "count":
        nouns = said.nouns - {MEASURE_WORD}
        named = 3 if nouns & fact.nouns else 2 * bool(nouns & fact.about)  # "Scenes: 80"
        return named + len(shared - {"peopl"})
    # Nearly every date and time is the start of something, so that word tells little.
    return sum(1 + (word[0] == "#" and word != "#opening") for word in shared - _ANYONE)


def are_people(figure: Figure) -> bool:
    return any(noun in _PEOPLE or noun.endswith(_AGENTS) for noun in figure.nouns)


def _other_size(said: Figure, fact: Figure) -> bool:
    """Whether a price is for three boxes here and for two in the source."""
    ours, theirs = ({word for word in f.about if "=" in word} for f in (said, fact))
    measures = [{size.partition("=")[0] for size in sizes} for sizes in (ours, theirs)]
    return ours.isdisjoint(theirs) and bool(
        measures[0] & measures[1] - {"", "second", "date", "clock"}
    )


def _other_measure(said: Figure, fact: Figure) -> bool:
    """Whether a percentage is of something else: less carbon for less water, or another answer."""
    if not _same_language(said, fact):
        return False
    named, of_people = said.nouns - _SPENDING, fact.nouns & (_PEOPLE | _ROLES)
    both_people = are_people(said) and (of_people or are_people(fact))
    both_named = named and (fact.nouns or _CHANGES & fact.about)
    if both_named and not both_people and named.isdisjoint(fact.nearby):
        return bool(of_people) or fact.nouns.isdisjoint(said.about)
    rate = fact.nouns and not all(noun.isascii() for noun in fact.nouns)  # 完课率
    if rate and "share" in said.qualifiers and fact.nouns.isdisjoint(said.nearby):
        return True
    if "share" in said.qualifiers & fact.qualifiers and not _same_duration(said, fact):
        ours, theirs = (f.about - _REPORTING for f in (said, fact))
        return len(ours) > 1 and bool(theirs) and not (ours & fact.nearby or theirs & said.nearby)
    return False


def _same_duration(said: Figure, fact: Figure) -> bool:
    """Whether both say "in under an hour", in whatever other words."""
    return any(unit == "second" for unit, _ in said.beside & fact.beside)


def _same_language(said: Figure, fact: Figure) -> bool:
    """Only topics can be compared across languages."""
    return len({word.isascii() for word in said.nearby | fact.nearby if word[0] != "#"}) < 2


def _unrelated(said: Figure, fact: Figure) -> bool:
    """Whether both figures are plainly said of something, and their sentences share nothing."""
    ours, theirs = said.nearby - _ANYONE, fact.nearby - _ANYONE
    if said.unit == "percent" and _same_duration(said, fact):
        return False
    # Unknown words cannot be compared across languages.
    english = [all(word.isascii() for word in side) for side in (ours, theirs)]
    comparable = all(english) or (said.unit == "percent" and not any(english))
    return comparable and len(said.about) > 1 and bool(fact.about) and ours.isdisjoint(theirs)


def _may_be_alike(said: Figure, fact: Figure) -> bool:
    """Whether two counts that share no noun could still count the same things."""
    ours, theirs = said.nouns & COUNTABLE, fact.nouns & COUNTABLE
    if said.nouns & fact.nouns - {MEASURE_WORD} or ("peopl" in said.about and theirs & _ROLES):
        return True
    if "#reply" in fact.nouns and are_people(said):  # a survey's responses
        return True
    if "#review" in theirs and are_people(said):  # "rated by 7,000 sleepers"
        return not said.about.isdisjoint(_RATING)
    if ours and theirs:
        return False
    if said.nouns & _PEOPLE and not are_people(fact) and _same_language(said, fact):
        # "5,600 salons" are businesses, but "5,600 meals" are no people, and small counts coincide.
        return (said.value > 30 and "peopl" not in said.about) or fact.nouns <= {MEASURE_WORD}
    if said.about & fact.about - _ANYONE:  # "420 stockists in Ireland", "420 stores in Ireland"
        return True
    # A noun with no topic may be a translation, or one of the endless names for people.
    chinese = MEASURE_WORD in said.nouns, MEASURE_WORD in fact.nouns
    if chinese[0] != chinese[1] or ours | theirs <= {"#people"}:
        return True
    return not ours and (chinese[0] or not said.nouns.isdisjoint(_VAGUE))


def is_close(said: Figure, value: float, error: float) -> bool:
    if isclose(said.value, value, rel_tol=error):
        return True
    if said.hedge and said.value:
        low, high = ROUNDINGS[said.hedge]
        return low <= value / said.value <= high
    return False


def _same_moment(said: Figure, fact: Figure) -> bool:
    match said.unit, fact.unit:
        case "clock", "clock":
            period = 720 if said.either_half or fact.either_half else 1440
            return said.value % period == fact.value % period
        case ("", "clock") | ("clock", ""):
            hour, clock = (fact, said) if said.unit else (said, fact)
            return hour.value <= 24 and hour.value * 60 % 720 == clock.value % 720
        case "month", "date":
            return said.value == fact.value // 100 and (not said.hedge or fact.value % 100 > 24)
        case ("day", "date") | ("date", "day"):
            return said.value % 100 == fact.value % 100
        case "year", "date" | "month":
            return said.value == fact.year
        case ("year", "count" | "") | ("count" | "", "year"):
            return said.value == fact.value
    return said.unit == fact.unit and said.value == fact.value
