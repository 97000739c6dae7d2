"""Several writers draft a post, and the creator makes one from their best."""

import pytest
from structlog.testing import capture_logs

from copydesk.settings import CoreSettings
from copydesk.telemetry.tracing.records import Run, timeline
from graph.prompts import approaches
from sandbox.model.faults import Hold, HttpError, Reply
from tests.team import asked_of


@pytest.fixture
async def team(idle_team):
    await idle_team.start(copydesk_drafts=3)
    return idle_team


def asked(request):
    return request.messages[-1]["content"]


def script_drafters(team, *replies):
    for approach, reply in zip(approaches(), replies, strict=False):
        team.model.script(reply, when=asked_of("drafter", approach))


async def test_the_creator_has_every_draft_and_only_its_own_words_reach_the_card(team):
    script_drafters(team, Reply("<think>Hm.</think>Plain."), Reply("Warm."), Reply("Bold."))
    team.model.script(Reply("Warm and bold."), when=asked_of("creator"))
    team.model.script(Reply("Take the second."), when=asked_of("chooser", "Writer 3: «Bold.»"))
    card = await team.written()
    assert card.copy == "Warm and bold."
    (creator,) = team.requests("creator")
    assert "Writer 1: «Plain.»\nWriter 2: «Warm.»\nWriter 3: «Bold.»" in asked(creator)
    assert "notes: «Take the second.»" in asked(creator)
    assert "Today: Fri 26 Mar 2027" in asked(creator)

    await team.reply_to(card.thread, "shorter", {"kind": "rewrite", "instruction": "shorter"})
    assert len(team.requests("drafter")) == 3, "a rewrite starts from the post"
    assert "Rough drafts" not in asked(team.requests("creator")[1])


async def test_a_plan_is_drafted_five_posts_at_a_time_for_all_their_creators(team):
    team.model.script(Reply("The first five."), 3, asked_of("drafter", "Post 1:"))
    team.model.script(Reply("The last two."), 3, asked_of("drafter", "Post 6:"))
    thread = await team.drafted("7 posts on X about our bottle")
    assert len(thread.posts()) == 7
    assert (
        sorted(asked(r).count(": one X post") for r in team.requests("drafter"))
        == [2] * 3 + [5] * 3
    )
    assert len(team.requests("chooser")) == 2
    for number in range(1, 8):
        first = team.requests("creator", f"Number: {number}\n")[0]
        assert asked(first).count("«The first five.»" if number <= 5 else "«The last two.»") == 3


async def test_a_draft_that_fails_or_does_not_fit_is_done_without(team):
    script_drafters(team, HttpError(400), Reply("long " * 20_000), Reply("Bold."))
    with capture_logs() as log:
        card = await team.written()
    assert "Approve" in card.buttons
    assert "rough draft" not in card.text
    (run,) = await team.store.scan(Run, "newest")
    notes = [span.note for span in await timeline(team.store, run) if span.name == "rough_drafts"]
    assert ["HTTP 400" in notes[0], "does not fit" in notes[1]] == [True, True]
    assert [line["reason"] for line in log if "reason" in line] == notes
    assert not team.requests("chooser"), "one draft leaves no choice"
    assert "Rough drafts: \nWriter 1: «Bold.»\n" in asked(team.requests("creator")[0])


@pytest.mark.slow
async def test_a_post_that_had_no_rough_draft_says_so(team):
    team.model.script(HttpError(400), 6, asked_of("drafter"))
    cards = [await team.written(), *(await team.drafted()).posts()]
    assert ["without rough drafts" in card.text for card in cards] == [True] * 4
    assert "Approve" in cards[0].buttons


async def test_after_a_restart_the_drafts_are_made_again(team):
    team.model.script(held := Hold(), when=asked_of("drafter"))
    thread = await team.running()
    await held.reached()
    await team.start(copydesk_drafts=3)
    held.release()
    await thread.card("*Calendar*")
    assert len(thread.posts()) == 3
    assert asked(team.requests("creator")[0]).count("\nWriter ") == 3


def test_a_small_model_writes_alone():
    assert CoreSettings(_env_file=None).drafts == 4
    assert CoreSettings(_env_file=None, copydesk_prompt_tokens=4000).drafts == 1


async def test_a_post_that_is_ready_first_lets_the_one_before_it_go_first(team):
    team.model.script(first := Hold(), when=asked_of("creator", "Number: 1\n"))
    thread = await team.running("2 posts on X about our bottle")
    await first.reached()
    await thread.until(lambda: team.requests("reviewer"))
    first.release()
    await thread.card("*Calendar*")
    assert [card.ts for card in thread.cards("*Post ")] == [card.ts for card in thread.posts()]


@pytest.mark.slow
async def test_a_post_does_not_wait_for_ever_for_the_one_before_it(team, monkeypatch):
    monkeypatch.setattr("graph.workers.planned_post.SECONDS_FOR_THE_POST_BEFORE", 0.1)
    team.model.script(Hold(), when=asked_of("creator", "Number: 1\n"))
    thread = await team.running("2 posts on X about our bottle")
    await thread.card("*Post 2")
    assert len(thread.posts()) == 1
