"""Which hours, formats and angles do better than chance explains. Arithmetic only.

It is a linear model of log engagement. docs/reports.md gives the method and its measured errors.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from copydesk.store import Value

Factor = Literal["hour", "format", "angle"]
Numbers = NDArray[np.float64]

FACTORS: tuple[Factor, ...] = get_args(Factor)
# On each side of a comparison.
FEWEST_POSTS = 6
FEWEST_WEEKS = 3
FEWEST_IN_ALL = 20
# Shared by all the comparisons of one look. It is well under 5%, because a team looks every week.
# A small sample changes most from week to week, so it is allowed less still.
_FALSE_ALARMS = 0.01
_SETTLED_SAMPLE = 100
# A smaller gain is not worth changing a plan for.
_SMALLEST_GAIN = 1.2
# In standard deviations. A post that went viral counts as a very good one, and no more.
_CAP = 3
_CAP_IN_A_TEST = 1.5
_FEWEST_FOR_A_TREND = 8
_LIKENESSES = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)


class Observation(NamedTuple):
    engagement: int
    # Posts are compared only within one of these: one account's, measured in the same way.
    peers: Hashable
    # Its posts share a subject, so they are not independent evidence.
    campaign: str
    day: int
    # Empty where it is not known.
    traits: Mapping[Factor, str]


class Effect(Value):
    """Posts with this trait got `times` the engagement of the others, all else being equal."""

    factor: Factor
    trait: str
    times: float
    posts: int
    others: int


def effects_in(observations: Sequence[Observation]) -> list[Effect]:
    """The surest first."""
    sizes = Counter(each.peers for each in observations)
    sample = [each for each in observations if sizes[each.peers] >= 3]
    questions = list(_questions(sample)) if len(sample) >= FEWEST_IN_ALL else []
    if not questions:
        return []
    scores, baseline = _scores(sample), _baseline(sample)
    campaigns = _indicators([each.campaign for each in sample])
    # A rare trait gets no column: each costs as much as one post.
    columns = {f: _indicators([each.traits[f] for each in sample], fewest=3) for f in FACTORS}
    likeness = _likeness(scores, np.hstack([baseline, *columns.values()]), campaigns)
    allowed = _FALSE_ALARMS * min(1, len(sample) / _SETTLED_SAMPLE) ** 2 / len(questions)
    found = []
    for factor, trait in questions:
        has_it = np.array([each.traits[factor] == trait for each in sample], dtype=float)
        unknown = np.array([[not each.traits[factor]] for each in sample], dtype=float)
        others = np.hstack([baseline, unknown, *(columns[f] for f in FACTORS if f != factor)])
        gain, chance = _compared(scores, has_it, others, campaigns, likeness)
        if chance < allowed and math.exp(gain) >= _SMALLEST_GAIN:
            posts = int(has_it.sum())
            rest = len(sample) - posts - int(unknown.sum())
            times = round(math.exp(gain), 1)
            effect = Effect(factor=factor, trait=trait, times=times, posts=posts, others=rest)
            found.append((chance, effect))
    return [effect for _, effect in sorted(found, key=lambda pair: pair[0])]


def _questions(sample: Sequence[Observation]) -> Iterator[tuple[Factor, str]]:
    """The traits with enough posts, over enough weeks, both with them and without."""
    for factor in FACTORS:
        known = [each for each in sample if each.traits[factor]]
        for trait in sorted({each.traits[factor] for each in known}):
            sides = [
                [each.day // 7 for each in known if (each.traits[factor] == trait) == has_it]
                for has_it in (True, False)
            ]
            if all(len(s) >= FEWEST_POSTS and len(set(s)) >= FEWEST_WEEKS for s in sides):
                yield factor, trait


def _scores(sample: Sequence[Observation]) -> Numbers:
    """Log engagement, less its peers' median, and capped."""
    scores = np.log1p(np.array([each.engagement for each in sample], dtype=float))
    for peers in _indicators([each.peers for each in sample]).T > 0:
        scores[peers] -= np.median(scores[peers])
    return _capped(scores, _CAP)


def _capped(scores: Numbers, deviations: float) -> Numbers:
    # From the mean deviation, because on a quiet account the median one is zero.
    cap = deviations * 1.25 * np.abs(scores).mean()
    return np.clip(scores, -cap, cap)


def _baseline(sample: Sequence[Observation]) -> Numbers:
    """Each set of peers has its own level, and its own growth."""
    levels = _indicators([each.peers for each in sample])
    days = np.array([[each.day] for each in sample], dtype=float)
    growing = levels[:, levels.sum(axis=0) >= _FEWEST_FOR_A_TREND]
    return np.hstack([levels, growing * (days - days.mean()) / 100])


def _indicators(values: Sequence[Hashable], fewest: int = 1) -> Numbers:
    kinds = [kind for kind, count in Counter(values).items() if count >= fewest]
    return np.array([[value == kind for kind in kinds] for value in values], dtype=float)


def _independent(columns: Numbers, campaigns: Numbers, likeness: float) -> Numbers:
    """Takes out what a campaign's posts share, if their scores correlate by `likeness`."""
    sizes = campaigns.sum(axis=0)
    shared = 1 - np.sqrt((1 - likeness) / (1 - likeness + sizes * likeness))
    rest: Numbers = columns - (campaigns * (shared / sizes)) @ (campaigns.T @ columns)
    return rest


def _span(columns: Numbers) -> tuple[Numbers, Numbers]:
    """An orthonormal basis for the columns, and their singular values."""
    basis, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return basis[:, sizes > 1e-8], sizes[sizes > 1e-8]


def _likeness(scores: Numbers, design: Numbers, campaigns: Numbers) -> float:
    """How alike one campaign's posts are, by restricted maximum likelihood.

    The data often leave that open, so this is the most that they make plausible.
    """

    def misfit(likeness: float) -> float:
        basis, sizes = _span(_independent(design, campaigns, likeness))
        left = _independent(scores, campaigns, likeness)
        left = left - basis @ (basis.T @ left)
        spread = np.log1p(campaigns.sum(axis=0) * likeness / (1 - likeness)).sum()
        freedom = len(scores) - len(sizes)
        return float(freedom * np.log(left @ left + 1e-12) + spread + 2 * np.log(sizes).sum())

    misfits = {likeness: misfit(likeness) for likeness in _LIKENESSES}
    return max(likeness for likeness, m in misfits.items() if m <= min(misfits.values()) + 1)


def _compared(
    scores: Numbers, has_it: Numbers, others: Numbers, campaigns: Numbers, likeness: float
) -> tuple[float, float]:
    """The trait's gain in log engagement, and how often chance alone gives one as large."""
    basis, _ = _span(_independent(others, campaigns, likeness))
    y, x = (_independent(each, campaigns, likeness) for each in (scores, has_it))
    y, x = y - basis @ (basis.T @ y), x - basis @ (basis.T @ x)
    freedom = len(y) - basis.shape[1] - 1
    # Nothing is left of a trait that always comes with another, so neither gets the credit.
    if freedom < 5 or x @ x < 1e-6 or x @ y <= 1e-9:
        return 0, 1
    gain = float(x @ y / (x @ x))
    y = _capped(y, _CAP_IN_A_TEST)
    y = y - basis @ (basis.T @ y)
    explained = max(0.0, float(x @ y)) ** 2 / float(x @ x)
    noise = max(float(y @ y) - explained, 1e-12)
    # Wallace's approximation of Student's t by a normal deviate.
    deviate = math.sqrt(freedom * math.log1p(explained / noise))
    return gain, NormalDist().cdf(-deviate * (8 * freedom + 1) / (8 * freedom + 3))
