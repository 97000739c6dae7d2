"""Deciding and changing a plan."""

import asyncio

import pytest

from sandbox.model.faults import Hold
from sandbox.slack import CHANNEL, GUEST, LEAD, OUTSIDER, WRITER
from tests.team import BRIEF, asked_of


async def test_a_change_in_words_replaces_the_plan_and_its_buttons(team):
    thread = await team.mention(BRIEF)
    old = await thread.plan()
    await thread.say("Six posts, no discount.")
    new = await thread.plan("6 posts: 3 on X and 3 on LinkedIn")
    assert "Tue and Thu at 09:00" in new.text
    assert (await old.shows("Replaced")).buttons == []
    assert "replaced by a newer one" in await old.refusal("Approve plan")
    assert not team.requests("creator")

    await new.click("Approve plan")
    await thread.card("Wrote 6 drafts")
    assert len(team.requests("creator", "no discount")) == 6


async def test_the_change_plan_form_changes_only_what_it_names(team):
    thread = await team.mention(BRIEF)
    old = await thread.plan()
    assert await old.fill("Change plan", words="   ") != {}
    assert await team.slack.submit(LEAD, {"words": "at 5pm, and drop LinkedIn"}) == {}
    new = await thread.plan("3 posts on X")
    assert "Tue and Thu at 17:00" in new.text
    assert "replaced" in await old.refusal("Change plan")


async def test_a_question_leaves_the_buttons_working(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    await thread.say("why only 3 posts?")
    await thread.card("where things stand")
    await plan.click("Approve plan")
    await thread.card("Wrote 3 drafts")
    assert len(team.requests("manager")) == 1


async def test_approval_in_words_points_to_the_button(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    await thread.say("looks good, go ahead")
    await thread.card("Approval takes a click")
    await plan.click("Approve plan")
    await thread.card("Wrote 3 drafts")


async def test_a_cancelled_plan_cannot_be_approved_and_leaves_no_trace_in_the_next(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    await plan.click("Cancel")
    assert (await plan.shows(f"Cancelled by <@{LEAD}>")).buttons == []
    assert "cancelled" in await plan.refusal("Approve plan")
    await thread.say("2 posts on X about our new office")
    await thread.plan("1. X")
    assert len(team.requests("manager", "smart bottle")) == 1


async def test_two_clicks_at_once_run_the_plan_once(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    first, _ = await asyncio.gather(plan.click("Approve plan"), plan.click("Approve plan", WRITER))
    await team.slack.send_interaction(first)
    await thread.card("Wrote 3 drafts")
    await team.quiet()
    assert len(team.requests("creator")) == 3
    await thread.until(lambda: team.slack.ephemerals(LEAD) or team.slack.ephemerals(WRITER))
    (told,) = await team.slack.until(
        lambda: team.slack.ephemerals(LEAD) + team.slack.ephemerals(WRITER)
    )
    assert "already approved" in told["text"]


async def test_a_plan_approved_while_it_is_being_changed_does_not_run(team):
    thread = await team.mention(BRIEF)
    old = await thread.plan()
    team.model.script(thinking := Hold(), when=asked_of("manager"))
    await thread.say(
        team.reads("two, and funnier", {"kind": "change_plan", "count": 2, "content": True})
    )
    await thinking.reached()
    await old.click("Approve plan")
    await old.shows("Approved")
    thinking.release()
    await thread.plan("2 posts")
    await team.quiet()
    assert not team.requests("creator")


@pytest.mark.parametrize("stranger", [GUEST, OUTSIDER])
async def test_guests_and_outsiders_decide_nothing(team, stranger):
    team.slack.share()
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    assert "Only the person who asked" in await plan.refusal("Approve plan", stranger)
    assert await plan.refusal("Change plan", stranger)
    await thread.say("make it ten", stranger)
    await team.quiet()
    assert len(team.requests("manager")) == 1
    await plan.click("Approve plan")
    calendar = await thread.card(button="Approve all")
    assert "Only an approver" in await calendar.refusal("Approve all", stranger)


async def test_with_approvers_set_the_asker_approves_the_plan_but_not_the_posts(team):
    await team.start(copydesk_approvers=LEAD)
    theirs = await (await team.mention(BRIEF)).plan()
    assert "Only the person who asked" in await theirs.refusal("Approve plan", WRITER)

    thread = await team.mention(BRIEF, by=WRITER)
    await (await thread.plan()).click("Approve plan", WRITER)
    card = await thread.card("*Post 1")
    for label in ("Approve", "Post now"):
        assert "Only an approver" in await card.refusal(label, WRITER)
    await card.click("Approve")
    await card.shows(f"Approved by <@{LEAD}>")


async def test_a_repeated_or_edited_mention_starts_one_run(team):
    thread = await team.mention(BRIEF)
    await thread.plan()
    await team.slack.redeliver(CHANNEL, thread.ts)
    await team.slack.edit(LEAD, CHANNEL, thread.ts, f"@Copydesk {BRIEF} Thanks!")
    await team.quiet()
    assert len(thread.cards()) == len(team.requests("manager")) == 1


async def test_a_lost_checkpoint_is_rebuilt_from_the_store(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    await team.quiet()
    await team.stop()
    (team.folder / "checkpoints.sqlite3").unlink()
    await team.start()
    await plan.click("Approve plan")
    await thread.card("Wrote 3 drafts")


async def test_what_cannot_be_done_is_answered_before_any_work(team):
    twice_a_day = {"every": "day", "times": ["09:00", "17:00"], "for_days": 90}
    for text, reply in (
        ("", "say “help”"),
        ("help", "Try"),
        ("Promote our bottle. " * 1001, "my limit is 20,000"),
        ("61 posts on X about our bottle", "my limit is 60"),
        (
            team.reads("twice a day till June", {"kind": "write", "when": twice_a_day}),
            "limit is 60",
        ),
        (team.reads("four logos", {"kind": "unsupported", "what": "logos"}), "logos"),
    ):
        thread = await team.mention(text)
        await thread.card(reply)
        await team.quiet()
        assert len(thread.cards()) == 1
    assert len(team.model.requests) == len(team.requests("reader")) == 3
