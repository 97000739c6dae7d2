"""What `copydesk check --facts` takes from a file, with no model."""

import pytest

from copydesk.documents import read_document
from copydesk.kit.entries import texts
from copydesk.kit.sheets import read_sheet, rejected_lines, word_list

FALSE = "Stays hot for 72 hours"


def sheet(text, name="facts.md"):
    return read_sheet(read_document(name, text.encode()))


@pytest.mark.parametrize(
    "rejected",
    [
        f"## Don't\n\n- {FALSE}",
        f"## Claims we can’t make\n\n### Heat\n\n{FALSE}",
        f"## Bad ✗\n\n{FALSE}",
        f"**Off-brand:**\n\nHeat:\n\n{FALSE}",
        f"Don't:\n\n- Shout\n\n- {FALSE}",
        f"What not to say\n{FALSE}",
        f"- Don't\n  - {FALSE}",
        f"Never say any of these:\n\n{FALSE}",
        f"- Not like: {FALSE}",
        f"❌ {FALSE}",
        f"Never claim this. {FALSE}.",
        f"People love “{FALSE}. Really”.",
        f"A line such as '{FALSE}' sells.",
        f"> {FALSE}",
        f"| Do | Don't |\n|---|---|\n| Hot tea | {FALSE} |",
        f"Do: Don't\nHot tea: {FALSE}",
        f"Don't say: Do say\n{FALSE}: Hot tea",
        f"## Example posts\n\n{FALSE}",
        f"## 不要说\n\n{FALSE}",
    ],
)
def test_no_sample_and_nothing_rejected_is_a_fact(rejected):
    facts = texts(
        sheet(f"# Mug\n\nIt holds 300 ml.\n\n{rejected}\n\n## Lid\n\nIt is cork."), "fact"
    )
    assert not any("72" in fact for fact in facts)
    assert (facts[0], facts[-1]) == ("It holds 300 ml.", "It is cork.")


@pytest.mark.parametrize(
    "fact",
    [
        'The tray is 12" by 14".',
        "It's the kids' favourite, and it's $9.",
        "The “Ember” costs $79.",
        "Does not leak",
        "Dishwasher safe: No",
        "Built-in voice assistant",
        "Do not microwave it.",
    ],
)
def test_a_plain_fact_is_kept_whole(fact):
    assert texts(sheet(f"{fact}\n\nIt is red.", "facts.txt"), "fact") == [fact, "It is red."]


@pytest.mark.parametrize(
    ("text", "banned"),
    [
        ("Banned words:\n• epic\n• touch and go\n\nShips in May", ["epic", "touch and go"]),
        ('Banned words: "top tier", epic and cheap', ["top tier", "epic", "cheap"]),
        ("It is red. Never say cheap.", ["cheap"]),
        ("禁用词：最佳、第一", ["最佳", "第一"]),
        (
            "## We avoid\n\n| Word | Why |\n|---|---|\n| Posh, plush | It is a mug |",
            ["Posh", "plush"],
        ),
        ("## Words to avoid\n\n- brews, or any other pun on the word “tea”", ["brews"]),
    ],
)
def test_only_listed_words_are_banned(text, banned):
    assert texts(sheet(text), "banned") == banned


def test_only_what_is_plainly_rejected_overrules_the_model():
    text = f"# Never leaks\nIt seals.\nDon't say: {FALSE}; Say: It is hot\n# Bad ✗\nIt flies."
    assert list(rejected_lines(text)) == [FALSE, "It flies."]


def test_a_list_of_words_keeps_a_quoted_phrase_whole():
    listed = 'cheap, budget or "rock and roll"\n24/7; fab/brill'
    assert word_list(listed) == ["cheap", "budget", "rock and roll", "24/7", "fab", "brill"]


def test_a_guide_to_writing_vouches_for_no_figure(samples):
    guides = sorted((samples / "guides").iterdir())
    assert guides
    for path in guides:
        entries = read_sheet(read_document(path.name, path.read_bytes()))
        facts = [fact for fact in texts(entries, "fact") if "aged" not in fact]
        assert not any(character.isdigit() for fact in facts for character in fact), path.name
    assert not {"go", "cup", "mug"} & set(texts(entries, "banned"))
