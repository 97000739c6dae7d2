"""Counting what a brief asks for, and sharing out a prompt's room."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.checks import Copy
from copydesk.networks import NETWORKS
from graph.context.prompt_budget import shared_out
from graph.prompts import craft
from graph.workers.layout import GUIDES
from graph.workers.wishes import Wish, count


@pytest.mark.parametrize(
    ("of", "network", "text", "expected"),
    [
        ("words", "x", "It's here - our £48 class 🎉 #clay", 5),
        ("words", "weibo", "新款 mug 来了", 5),
        ("characters", "x", "Hi 👍🏽 #a", 7),
        ("characters", "xiaohongshu", "杯子 来了。\n#好物 #水杯", 5),
        ("hashtags", "xiaohongshu", "#好物#水杯 #宿舍", 3),
        ("hashtags", "weibo", "#新品#来了，#春天 喝茶#", 2),
        ("hashtags", "x", "We are #1: example.com/#top #clay", 1),
        ("emoji", "x", "❤️ 👨‍👩‍👧 🇬🇧 © 3", 3),
    ],
)
def test_counting(of, network, text, expected):
    assert count(of, [text], NETWORKS[network]) == expected


def test_a_wish_for_each_part_names_the_part_that_misses():
    wish = Wish(quote="two words each", of="words", bound="at most", number=2, in_each_part=True)
    thread = Copy("One two\n---\nOne two three", is_thread=True)
    assert wish.miss(thread, NETWORKS["x"]).endswith("and part 2 has 3 words.")


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 1000), max_size=8), st.integers(0, 5000))
def test_room_is_never_overspent_or_left_unused_while_something_is_cut(needs, room):
    shares = shared_out(needs, room)
    assert all(0 <= share <= need for share, need in zip(shares, needs, strict=True))
    assert sum(shares) == min(room, sum(needs))


def test_every_network_has_a_guide_with_a_short_opening():
    for name in (*NETWORKS, "thread", *GUIDES.values()):
        habits, guide = craft(name)
        assert 0 < len(habits) < 160
        assert guide.startswith("## Writing")
