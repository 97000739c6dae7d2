"""Code's part in teaching: quotations, parts and edits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.kit.edits import Edit, edited
from copydesk.kit.entries import Entry
from copydesk.kit.quotations import cut, spliced
from copydesk.kit.records import Kit
from evals.kit.__main__ import OWN_CASES
from evals.kit.cases import Case
from evals.lines import read_lines
from graph.kit.asking import worked_examples
from graph.kit.matching import Matches, Replacements
from graph.kit.parts import pieces
from graph.kit.sorting import Sorted


@pytest.mark.parametrize(
    ("quote", "text", "found"),
    [
        ('it\'s a "mug" - sort of', "It’s a “mug”\n– sort of.", "It’s a “mug”\n– sort of"),
        ('"Hot tea."', "Like “Hot tea.”", "Hot tea."),
        ("costs $4", "costs $49", None),
        ("costs $4", "costs $4.99", None),
        ("it can", "it can't boil", None),
        ("go", "a good mug", None),
        ("89元", "售价89元。", "89元"),
        ("", "anything", None),
        ("Rain?\n\nGood.", "> Rain?\n>\n> Good.", "Rain?\n\nGood."),
        ("> Rain?\n>\n> Good.", "> Rain?\n>\n> Good.", "Rain?\n\nGood."),
    ],
)
def test_a_quotation_is_whole_words_as_the_source_has_them(quote, text, found):
    assert cut(quote, text) == found


@pytest.mark.parametrize(
    ("words", "instead", "result"),
    [
        ("$79", "$89", "It costs $89, holds 1 L and is 1 kg."),
        ("and is 1 kg", "", "It costs $79, holds 1 L."),
        ("holds 1 L and is 1 kg", "", "It costs $79."),
        ("costs $79,", "", "It holds 1 L and is 1 kg."),
        ("1", "2", None),
    ],
)
def test_a_splice_changes_one_place_or_none(words, instead, result):
    assert spliced("It costs $79, holds 1 L and is 1 kg.", words, instead) == result


@given(st.text("ab #:.\n", max_size=300), st.integers(10, 60))
def test_parts_lose_nothing_and_keep_to_their_size(text, size):
    parts = [piece for _, piece in pieces(text, size)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part) <= size for part in parts)


def test_a_part_knows_the_headings_that_it_stands_under():
    text = "# Mug\n\n## Don't\n\n" + "Say that it flies.\n" * 20 + "\n## Price\n\nIt is $9."
    *donts, last = pieces(text, 100)
    assert {headings for headings, _ in donts[1:]} == {"# Mug\n## Don't"}
    assert last[1].endswith("It is $9.")


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(["", *"abcdef"])), max_size=6))
def test_the_steps_of_any_edits_lead_back(wishes):
    known = [Entry("fact", text, number=number) for number, text in enumerate("abc", 1)]
    edits = [
        Edit(old=known[old] if old < 3 else None, new=Entry("fact", new) if new else None)
        for old, new in dict(wishes).items()
    ]
    after = edited(Kit(id="k", entries=known, last_number=3), edits, "U1")
    by_number = {entry.number: entry for entry in after.kit.entries}
    back = [Edit(old=by_number.get(step.added), new=step.removed) for step in after.steps]
    assert sorted(e.text for e in edited(after.kit, back, "U1").kit.entries) == [*"abc"]


def test_the_worked_examples_fit_their_contracts_and_quote_exactly():
    def quotes(node):
        if isinstance(node, str):
            yield node
        elif not isinstance(node, int):
            for child in node.values() if isinstance(node, dict) else node:
                yield from quotes(child)

    contracts = {"kit_sorter": Sorted, "kit_matcher": Replacements, "kit_finder": Matches}
    for name, contract in contracts.items():
        for example in worked_examples()[name]:
            reply = example["reply"]
            assert contract.read(json.dumps(reply)).model_dump(exclude_unset=True) == reply
            assert all(cut(quote, " ".join(example["given"].values())) for quote in quotes(reply))


def test_every_evaluation_case_fails_if_nothing_is_done():
    for case in read_lines(OWN_CASES, Case).values():
        before = [Entry(kind, text) for kind, texts in case.kit.items() for text in texts]
        assert list(case.faults(before))
