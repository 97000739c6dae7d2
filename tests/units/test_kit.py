from importlib.resources import files

import pytest

from copydesk.checks import Copy, Rules, check
from copydesk.kit.corrections import correction, outdated_by, relies_on
from copydesk.kit.edit_lessons import fixes_between
from copydesk.kit.entries import Entry
from copydesk.kit.teaching import read_entries
from copydesk.networks import NETWORKS
from graph.prompts import PROMPTS


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("It holds 0.75 L. Our voice is calm.", [("fact", "It holds 0.75 L."), ("voice", "calm.")]),
        ('never say "cheap" or "world class"', [("banned", "cheap"), ("banned", "world class")]),
        (
            "Banned words:\n• epic\n• hack\n\nShips in May",
            [("banned", "epic"), ("banned", "hack"), ("fact", "Ships in May")],
        ),
        ("never say cheap. it holds 1 L", [("banned", "cheap"), ("fact", "it holds 1 L")]),
        ("it is red. never say cheap", [("fact", "it is red."), ("banned", "cheap")]),
        ("Banned words: epic. it is red", [("banned", "epic"), ("fact", "it is red")]),
        ('never say "cheap" when you mean good value', [("banned", "cheap")]),
        ('never say "cheap", say "affordable" instead', [("banned", "cheap")]),
        ("never say 'rock and roll', it's dated", [("banned", "rock and roll")]),
        ('Banned words: "top tier", epic', [("banned", "top tier"), ("banned", "epic")]),
        ("please don't use the word epic in our posts", [("banned", "epic")]),
        ("不要用最佳 第一、顶级", [("banned", "最佳"), ("banned", "第一"), ("banned", "顶级")]),
        ("售价89元，不要说“最好”这个词", [("fact", "售价89元"), ("banned", "最好")]),
        ("不要用洗碗机清洗", [("fact", "不要用洗碗机清洗")]),
        ("Always cold for 24 hours", [("fact", "Always cold for 24 hours")]),
        (
            "Never leaks. Never use emoji.",
            [("fact", "Never leaks."), ("voice", "Never use emoji.")],
        ),
        ("*Voice:* dry\n*Banned words*\nepic", [("voice", "dry"), ("banned", "epic")]),
        ("Here's the spec sheet for our bottle: holds 1 L", [("fact", "holds 1 L")]),
        ("Bananas are free", [("fact", "Bananas are free")]),
        (
            "Examples:\nOne line.\nTwo lines.\n\nAnother.",
            [("example", "One line.\nTwo lines."), ("example", "Another.")],
        ),
        ("reviewer: legal: no health claims", [("reviewer", "legal: no health claims")]),
        (
            "售价89元。\n禁用词：最佳、第一",
            [("fact", "售价89元。"), ("banned", "最佳"), ("banned", "第一")],
        ),
    ],
)
def test_pasted_text_is_sorted_into_entries(text, entries):
    assert [(entry.kind, entry.text) for entry in read_entries(text)] == entries


KNOWN = [
    Entry("fact", "Keeps drinks cold for 24 hours and hot for 12 hours", "Brookle bottle"),
    Entry("fact", "Price: $49", "Brookle bottle"),
    Entry("fact", "Price: TBD", "Brookle mug"),
]


@pytest.mark.parametrize(
    ("taught", "becomes"),
    [
        ("the bottle now costs $59", "Price: $59"),
        ("the mug costs $20", "the mug costs $20"),
        ("it now stays hot for 14 hours", "Keeps drinks cold for 24 hours and hot for 14 hours"),
        ("the price is now $59", None),
        ("shipping costs $5", None),
        ("the battery now lasts 30 hours", None),
    ],
)
def test_a_fact_is_replaced_only_when_it_is_plain_which(taught, becomes):
    found = correction(Entry("fact", taught), KNOWN, alone=True)
    assert (found and found[1].text) == becomes


@pytest.mark.parametrize(
    ("old", "taught", "becomes"),
    [
        ("shipping is $5", "the price is $49", None),
        ("shipping costs $5", "the price is now $49", None),
        ("the bottle's lid weighs 20 g", "the bottle now weighs 300 g", None),
        ("the bottle handle is made of cork", "the bottle is now made of glass", None),
        ("the 500 ml bottle costs $29", "the 750 ml bottle now costs $39", None),
        ("the bottle costs $29 for 500 ml", "the bottle costs $39 for 750 ml", None),
        ("Model 1 costs $29", "Model 2 costs $39", None),
        ("Model S weighs 2 kg", "Model X weighs 3 kg", None),
        ("Feature: leakproof", "Feature: new lid", None),
        ("Size: 500 ml", "Size: 750 ml", None),
        ("Price: $49", "Price: $19 for the mug", None),
        ("Colour: red", "Colour: blue for the mug", None),
        ("it costs $39 for students", "it now costs $59", None),
        ("the bottle is dishwasher safe", "the bottle is now blue", None),
        ("Gift cards are $25", "the price is now $59", None),
        ("运费5元", "价格改为59元", None),
        ("售价89元", "价格改为59元", "售价59元"),
        ("our bottle costs $49.", "the price is now $59", "our bottle costs $59."),
        ("Price: $49", "the price changed from $49 to $59", "Price: $59"),
        ("Model 1 costs $29", "Model 1 now costs $39", "Model 1 costs $39"),
        ("Our smart bottle holds 1 L", "the bottle now holds 2 L", "Our smart bottle holds 2 L"),
        ("Made of steel and holds 1 L", "it is now made of glass", "Made of glass and holds 1 L"),
        ("Launch date: May 3", "Launch date: June 5", "Launch date: June 5"),
        ("the price is not decided yet", "the price is $59", "the price is $59"),
    ],
)
def test_only_a_fact_on_the_same_subject_is_replaced(old, taught, becomes):
    found = correction(Entry("fact", taught), [Entry("fact", old)], alone=True)
    assert (found and found[1].text) == becomes


def test_another_products_sheet_replaces_nothing():
    assert not correction(Entry("fact", "Price: $19", "Brookle flask"), KNOWN[:2], alone=True)
    assert not correction(Entry("fact", "It costs $19"), KNOWN[:2], alone=False)


@pytest.mark.parametrize(
    ("brief", "taught", "post", "is_outdated"),
    [
        ("3 posts on our bottle. It costs $49.", "the price is now $59", "Just $49.", True),
        ("Launch our $49 bottle: 3 posts on X", "the bottle now costs $59", "Just $49.", True),
        ("3 posts on our mug. It costs $19.", "the bottle now costs $59", "Just $19.", False),
        ("It costs $49, and shipping is $5.", "the price is now $59", "Ships for $5.", False),
        ("It is made of 18/8 steel.", "it is now made of glass", "Solid steel.", True),
        ("It is made of steel.", "it is now made of glass", "Made for you.", False),
    ],
)
def test_a_change_outdates_what_a_brief_says(brief, taught, post, is_outdated):
    olds = outdated_by(Entry("fact", taught), brief)
    assert any(relies_on(post, old, taught) for old in olds) == is_outdated


def test_a_forgotten_fact_is_known_by_its_value_and_not_its_verb():
    assert relies_on("Now in teal.", "The bottle comes in teal.", "")
    assert not relies_on("Come and say hello.", "The bottle comes in teal.", "")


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
        file.name.removesuffix(".txt")
        for file in files("graph.prompts").iterdir()
        if file.name.endswith(".txt")
    }
    assert on_disk >= {name for names in PROMPTS.values() for name in names}
