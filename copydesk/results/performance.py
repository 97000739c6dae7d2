"""How a brand's posts did, as far as one place may know. Reports and plans both start here."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from statistics import median
from typing import Literal, NamedTuple

from copydesk.brands.belonging import brand_id_of
from copydesk.posts.post import Post
from copydesk.results.effects import FACTORS, Effect, Factor, Observation, effects_in
from copydesk.results.figures import Result, results_between
from copydesk.results.measurements import Measurement
from copydesk.results.traits import AngleLabel, format_of, hour_of
from copydesk.series.records import Instalment
from copydesk.store import StoreReader, Value

LOOKS_BACK = timedelta(weeks=26)
FEWEST_FOR_A_MEDIAN = 3
# Not clicks, which only a post with a link can have.
_ENGAGEMENTS = ("likes", "comments", "shares", "saves")
_AGES = ((timedelta(days=5), "settled"), (timedelta(hours=20), "early"))
_MOST_COMPARED = 600

# An account, how old the post was when it was measured, and which figures were known.
Peers = tuple[str, str, tuple[str, ...]]


class Scored(NamedTuple):
    post: Post
    at: datetime
    engagement: int
    # None while it is too new to be compared.
    peers: Peers | None
    # The median of its peers. None if they are too few.
    usual: float | None
    traits: dict[Factor, str]

    @property
    def times_usual(self) -> float:
        """One is added to both, since a quiet account's usual may be zero."""
        return (self.engagement + 1) / ((self.usual or 0) + 1)


class Group(Value):
    """The median of some posts: their engagement for an account, or else their `times_usual`."""

    factor: Factor | Literal["account"]
    name: str
    posts: int
    median: float


class Performance(NamedTuple):
    # Oldest first. `scored` has those with figures.
    published: Sequence[Result]
    scored: Sequence[Scored]
    effects: Sequence[Effect]
    # How many posts the effects were looked for in.
    sample: int


async def performance_for(
    reader: StoreReader, place: str, until: datetime, since: datetime | None = None
) -> Performance:
    """It looks back half a year, or to `since` if that is further."""
    since = min(since or until, until - LOOKS_BACK)
    brand = await brand_id_of(reader, place)
    published = await results_between(reader, brand, since, until, shown_to=place)
    measured = [result for result in published if _readings(result)]
    labels = [await reader.find(AngleLabel, result.post.id) for result in measured]
    scored = _scored(measured, [label.kind if label else "" for label in labels])
    compared = [each for each in scored if each.usual is not None][-_MOST_COMPARED:]
    campaigns = {t: await _campaign(reader, t) for t in {each.post.thread for each in compared}}
    observations = [
        Observation(engagement, peers, campaigns[post.thread], at.toordinal(), traits)
        for post, at, engagement, peers, _, traits in compared
    ]
    effects = await asyncio.to_thread(effects_in, observations) if observations else []
    return Performance(published, scored, effects, len(observations))


def ranked(scored: Iterable[Scored]) -> list[Scored]:
    """Best first, each against its own account, so that the largest does not always win."""
    comparable = [each for each in scored if each.usual is not None]
    return sorted(comparable, key=lambda each: (each.times_usual, each.at), reverse=True)


def groups_of(scored: Sequence[Scored]) -> list[Group]:
    """By account, and then by each trait. Groups that are too small are left out."""
    values: dict[tuple[Factor | Literal["account"], str], list[float]] = defaultdict(list)
    names = {each.post.place: each.post.where for each in scored}
    for each in scored:
        values["account", names[each.post.place]] += [each.engagement] if each.peers else []
    for factor in FACTORS:
        for each in sorted(ranked(scored), key=lambda each: each.traits[factor]):
            values[factor, each.traits[factor]].append(each.times_usual)
    return [
        Group(factor=factor, name=name, posts=len(numbers), median=median(numbers))
        for (factor, name), numbers in values.items()
        if name and len(numbers) >= FEWEST_FOR_A_MEDIAN
    ]


async def _campaign(reader: StoreReader, thread: str) -> str:
    """A series keeps one theme and one hour through many threads. A feed's subjects differ."""
    instalments = await reader.scan(Instalment, f"thread:{thread}")
    return next((each.series for each in instalments if not each.article), thread)


def _scored(results: Sequence[Result], angles: Sequence[str]) -> list[Scored]:
    by_peers: dict[Peers, list[int]] = defaultdict(list)
    readings = [_readings(result) for result in results]
    for own in readings:
        # Every age counts, so that a day-old post is set against others as they were after a day.
        for peers, engagement in {peers: count for peers, count in own if peers}.items():
            by_peers[peers].append(engagement)
    usual = {peers: median(n) for peers, n in by_peers.items() if len(n) >= FEWEST_FOR_A_MEDIAN}
    scored = []
    for (post, at), own, angle in zip(results, readings, angles, strict=True):
        its_peers, engagement = own[-1]
        traits: dict[Factor, str] = {"hour": hour_of(at, post.zone), "format": format_of(post)}
        its_usual = usual.get(its_peers) if its_peers else None
        scored.append(Scored(post, at, engagement, its_peers, its_usual, traits | {"angle": angle}))
    return scored


def _readings(result: Result) -> list[tuple[Peers | None, int]]:
    """Its engagement at each measurement. The one to go by is last: the week's, or the latest."""
    measurements = sorted(result.post.live.measurements, key=lambda m: (m.occasion == "week", m.at))
    return [reading for each in measurements if (reading := _reading(result, each))]


def _reading(result: Result, measurement: Measurement) -> tuple[Peers | None, int] | None:
    known = {name: n for name, n in measurement.figures.known.items() if name in _ENGAGEMENTS}
    if known.get("comments") and result.post.words.messages[1:]:
        # Its second part or first comment, which would make every thread look better.
        known["comments"] -= 1
    waited = measurement.at - result.published_at
    age = next((name for least, name in _AGES if waited >= least), None)
    peers = (result.post.place, age, tuple(known)) if age else None
    return (peers, sum(known.values())) if known else None
