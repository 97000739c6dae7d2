from importlib.resources import files

import pytest

from bot.reception.kit_talk import read_teaching
from copydesk.checks import Copy, Rules, check
from copydesk.fixes import fixes_between
from copydesk.kit.corrections import correction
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


@pytest.mark.parametrize(
    ("text", "lesson", "request_left"),
    [
        (
            "remember that it costs $49. Now write 3 posts on X",
            "it costs $49.",
            "Now write 3 posts on X",
        ),
        ("the price is now $59", "the price is now $59", ""),
        ("remember to mention the price", None, None),
        ("3 posts on X. Facts: it is red.\nTone: playful", None, None),
        ("our app is now faster, write 2 posts on X", None, None),
    ],
)
def test_only_what_is_meant_for_good_is_remembered(text, lesson, request_left):
    teaching = read_teaching(text, has_documents=False)
    assert (teaching[:2] if teaching else (None, None)) == (lesson, request_left)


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
    assert on_disk == {name for names in PROMPTS.values() for name in names}
