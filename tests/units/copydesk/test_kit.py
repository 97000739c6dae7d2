from importlib.resources import files

import pytest

from copydesk.checks import Copy, Rules, check
from copydesk.kit.corrections import outdated_by, stale_spans
from copydesk.kit.edit_lessons import fixes_between
from copydesk.kit.entries import Entry
from copydesk.networks import NETWORKS
from copydesk.posts.gaps import only_fills_gaps
from graph.prompts import PROMPTS


@pytest.mark.parametrize(
    ("brief", "taught", "post", "is_outdated"),
    [
        ("3 posts on our bottle. It costs $49.", "the price is now $59", "Just $49.", True),
        ("Launch our $49 bottle: 3 posts on X", "the bottle now costs $59", "Just $49.", True),
        ("3 posts on our mug. It costs $19.", "the bottle now costs $59", "Just $19.", False),
        ("It costs $49, and shipping is $5.", "the price is now $59", "Ships for $5.", False),
        ("It costs $49.", "shipping is now $6", "Just $49.", False),
        ("It costs $49.", "it has gone up to $59", "Just $49.", True),
        ("The stove is $79. The kettle is $60.", "the kettle is now $89", "Just $79.", False),
        ("The stove is $79. The kettle is $60.", "the kettle is now $89", "Just $60.", True),
        ("It launches on May 5.", "the launch is now on May 9", "Out on May 5!", True),
        ("我们的水壶售价79元", "水壶现在售价89元", "只要79元", True),
        ("It is made of 18/8 steel.", "it is now made of glass", "Solid steel.", True),
        ("It is made of steel.", "it is now made of glass", "Made for you.", False),
    ],
)
def test_a_change_outdates_what_a_brief_says(brief, taught, post, is_outdated):
    product = next((name for name in ("bottle", "kettle", "水壶") if name in taught), "")
    olds = outdated_by(Entry("fact", taught, product), brief)
    assert any(stale_spans(post, old, taught) for old in olds) == is_outdated


def test_a_forgotten_fact_is_known_by_its_value_and_not_its_verb():
    assert stale_spans("Now in teal.", "The bottle comes in teal.", "")
    assert not stale_spans("Come and say hello.", "The bottle comes in teal.", "")


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Visit [Your Shop] or {{url}} for $XX", ["[Your Shop]", "{{url}}", "$XX"]),
        ("# News\nRead [this](https://a.com)", ["# ", "[this](https://a.com)"]),
        ("[New] 5 * 3 = 15, snake_case #tag https://a.com/__init__", []),
        ("#GameChanger, hacks, but no shack", ["GameChanger", "hacks"]),
    ],
)
def test_gaps_markdown_and_banned_words(text, marked):
    problems = check(Copy(text), Rules(NETWORKS["x"], banned=["game changer", "hack"])).problems
    assert [problem.text for problem in problems] == marked


@pytest.mark.parametrize(
    ("before", "after", "fixes"),
    [
        (
            "Meet our smart flask today.",
            "Meet our clever bottle today.",
            [("smart flask", "clever bottle")],
        ),
        ("Get the bottle.", "Get a bottle.", []),
        ("Cold tea, cold coffee, cold milk.", "Cold tea, iced coffee, cold milk.", []),
    ],
)
def test_only_a_word_swapped_throughout_is_a_fix(before, after, fixes):
    assert fixes_between(before, after) == fixes


def test_every_prompt_belongs_to_a_role():
    on_disk = {
        file.name.partition(".")[0]
        for file in files("graph.prompts").iterdir()
        if file.name.endswith((".md", ".toml"))
    }
    assert on_disk >= {name for names in PROMPTS.values() for name in names}


@pytest.mark.parametrize(
    ("after", "is_only_filled"),
    [
        ("Yours for $49, from 3 May.", True),
        ("Yours for $49, from [date].", True),
        ("Only $49, from 3 May.", False),
        ("Yours for $49 on 3 May.", False),
        ("Yours for $49, from 3 May!", False),
    ],
)
def test_filling_gaps_is_told_from_rewording(after, is_only_filled):
    assert only_fills_gaps("Yours for [price], from [date].", after) == is_only_filled
