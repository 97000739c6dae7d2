"""Reading what models really send."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.campaigns.plans import PlannedPost
from graph.manager.planning import Proposal
from graph.manager.tasks import valid_tasks
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words, readable
from graph.workers.reviewer import Review


@pytest.mark.parametrize(
    "reply",
    [
        '"Cold all day."',
        "Sure! Here's a tweet for you:\n\nCold all day.",
        "```text\nCold all day.\n```",
        '{"network": "x", "text": "Cold all day."}',
        '{"posts": ["{\\"text\\": \\"Cold all day.\\"}"]}',
        "<think>What sells?</think>Cold all day.",
    ],
)
def test_wrapping_is_taken_off_copy(reply):
    assert plain_words(reply) == "Cold all day."


@pytest.mark.parametrize(
    "copy",
    [
        '"Cold," they said. "All day."',
        "I can't help but smile.",
        "[New] Cold all day",
        "{ } is code",
    ],
)
def test_copy_that_only_looks_wrapped_or_refused_is_kept(copy):
    assert plain_words(copy) == copy


@pytest.mark.parametrize(
    "reply",
    [
        'Here you go:\n```json\n{"verdict": "revise", "quote": null}\n```',
        "{verdict: 'revise',}",
        '{"review": {"Verdict": "revise"}}',
        '[{"verdict": "revise"}]',
    ],
)
def test_loose_json_is_mended(reply):
    assert Review.read(reply).verdict == "revise"


@pytest.mark.parametrize("reply", ["", "No.", "[]", '{"verdict": ["a"]}', "[" * 5000])
def test_nonsense_is_not_a_contract(reply):
    with pytest.raises(UnusableReply):
        Review.read(reply)


def test_no_prefix_of_a_json_reply_shows_its_syntax():
    reply = "```json\n" + json.dumps(
        {"findings": ["Café\nfans 🚀", "Second"], "id": "t1"}, indent=1
    )
    for end in range(len(reply) + 1):
        assert "Café\nfans 🚀\nSecond".startswith(readable(reply[:end])), reply[:end]


IDS = st.sampled_from(["1", "2", "3", "{0}", ""])
TASKS = st.fixed_dictionaries(
    {
        "id": IDS,
        "role": st.sampled_from(
            ["analyzer", "Researcher", "planner", "creator", "reviewer", "ceo"]
        ),
        "goal": st.sampled_from(["", "Write for X", "Write for LinkedIn", "Study", "Study more"]),
        "depends_on": st.lists(IDS, max_size=3),
    }
)


@given(st.lists(TASKS, max_size=9), st.integers(2, 60))
def test_any_proposed_tasks_become_ones_that_can_run_and_write_every_post(proposed, count):
    posts = [PlannedPost(network=network, angle="a") for network in ["x", "linkedin"] * 30]
    tasks = valid_tasks(Proposal(tasks=proposed).tasks, posts[:count], "Title")
    assert sorted(position for task in tasks for position in task.posts) == list(range(count))
    assert {task.role for task in tasks} == {"analyzer", "planner", "creator", "reviewer"}
    earlier = set()
    for task in tasks:
        assert earlier >= set(task.depends_on)
        assert task.id not in earlier
        earlier.add(task.id)
