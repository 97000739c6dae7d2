"""The statistics, on made-up quarters. `python -m evals.learning` measures the rates closely."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.results.effects import FEWEST_POSTS, Observation, effects_in
from evals.learning.quarters import FORMAT, HOUR, WORLDS, World, claims


@pytest.mark.parametrize("name", [name for name, world in WORLDS.items() if not world.planted])
def test_a_control_claims_nothing_in_95_percent_of_quarters(name):
    assert sum(bool(claims(WORLDS[name].quarter(seed))) for seed in range(40)) <= 2


def test_planted_effects_are_found_at_about_their_size():
    found = [effects_in(World(hour=3, format=3).quarter(seed)) for seed in range(20)]
    assert sum({(e.factor, e.trait) for e in each} == {HOUR, FORMAT} for each in found) >= 18
    sizes = sorted(effect.times for each in found for effect in each)
    assert 2.5 <= sizes[len(sizes) // 2] <= 3.5


def test_an_hour_gets_no_credit_for_the_format_that_comes_with_it():
    world = World(format=4, tangled_with="format", posts_a_week=12)
    assert all(claims(world.quarter(seed)) == {FORMAT} for seed in range(10))
    # When they always come together, nothing can say which of them it is.
    inseparable = [
        post._replace(traits={**post.traits, "hour": post.traits["format"]})
        for post in world.quarter(0)
    ]
    assert not claims(inseparable)


TRAITS = st.fixed_dictionaries(
    {factor: st.sampled_from(["", "a", "b"]) for factor in ("hour", "format", "angle")}
)
POSTS = st.builds(
    Observation,
    st.sampled_from([0, 0, 1, 10**12]),
    st.integers(0, 2),
    st.sampled_from("xyz"),
    st.integers(0, 90),
    TRAITS,
)


@settings(max_examples=30)
@given(st.lists(POSTS, min_size=20, max_size=40))
def test_any_figures_give_only_claims_with_enough_posts(posts):
    for effect in effects_in(posts):
        assert min(effect.posts, effect.others) >= FEWEST_POSTS
    assert not effects_in([post._replace(engagement=7) for post in posts])
