"""Follow-ups to a campaign: two things at once, a new total, and taking a request back."""

import pytest

from sandbox.model.faults import Hold, Reply
from sandbox.slack import WRITER
from tests.team import BRIEF, asked_of

pytestmark = pytest.mark.slow


async def test_a_rewrite_and_a_move_in_one_message_both_happen(team):
    thread = await team.drafted()
    team.model.script(Reply("Cold for 24 hours."), when=asked_of("creator"))
    await thread.say("post 2 shorter and move it to friday")
    await thread.card("I rewrote post 2")
    await (await thread.card("*Move 1 post*")).click("Apply")
    assert (await thread.posts()[1].shows("Fri 2 Apr")).copy == "Cold for 24 hours."


async def test_an_answer_completes_a_request_and_a_refusal_holds_up_no_other(team):
    thread = await team.drafted()
    await thread.say(team.reads("less salesy", {"kind": "unclear", "question": "Which post?"}))
    await thread.card("Which post?")
    rewrite = {"kind": "rewrite", "posts": [3], "instruction": "less salesy"}
    await thread.say(team.reads("the third, and skip 9", {"kind": "skip", "posts": [9]}, rewrite))
    await thread.card("There is no post 9")
    await thread.card("I rewrote post 3")
    assert team.requests("creator", "less salesy")
    await thread.say("thanks")
    await thread.card("welcome")
    await thread.say("undo")
    await thread.posts()[2].shows("Draft, restored")


async def test_undo_takes_back_a_rewrite_and_offers_the_way_back_from_a_move(team):
    thread = await team.drafted()
    before = thread.posts()[1]
    team.model.script(Reply("Cold for 24 hours."), 2, when=asked_of("creator"))
    await thread.say("post 2 shorter")
    await before.shows("Draft, rewritten")
    await team.quiet()
    await thread.say("undo", WRITER)
    assert (await before.shows("Draft, restored")).copy == before.copy
    await thread.say("undo")
    await thread.card("nothing to take back")

    await thread.say("post 2 on friday instead")
    await (await thread.card(button="Apply")).click("Apply")
    await before.shows("Fri 2 Apr")
    await thread.say("undo")
    await (await thread.card("→ Thu 1 Apr")).click("Apply")
    await before.shows("Thu 1 Apr")


async def test_wait_no_brings_back_the_plan_before(team):
    thread = await team.mention(BRIEF)
    await thread.plan()
    await thread.say("actually make it 4")
    await thread.plan("4 posts")
    await team.quiet()
    await thread.say("wait no")
    await (await thread.plan("3 posts")).click("Approve plan")
    await thread.card("Wrote 3 drafts")


async def test_a_new_total_during_a_run_adds_only_the_difference(team):
    await team.start_with_search()
    team.model.script(stuck := Hold(), when=asked_of("analyzer"))
    thread = await team.running()
    await stuck.reached()
    await thread.say("actually make it 4")
    await thread.say("move it to friday")
    await thread.card("still writing")
    stuck.release()
    assert "LinkedIn*\nThu 8 Apr 2027, 09:00" in (await thread.card("*Post 4")).text
    await thread.say("make it 2")
    await thread.card("This thread has 4 posts")


async def test_wait_no_drops_a_request_that_is_queued_or_else_stops_the_run(team):
    await team.start_with_search()
    team.model.script(stuck := Hold(), times=2, when=asked_of("analyzer"))
    queued, running = await team.running(), await team.running()
    await stuck.reached(2)
    await queued.say("actually make it 4")
    await queued.say("wait no")
    await queued.card("Cancelled, so I will not")
    await running.say("wait no")
    await running.card("Kept 0 of 3 drafts")
    stuck.release()
    await team.quiet()
    assert [len(thread.posts()) for thread in (queued, running)] == [3, 0]


@pytest.mark.parametrize(
    ("asked", "making", "role"),
    [
        ({"count": 1, "options": 3}, "3 options for one post", "creator"),
        ({"count": 1}, "one post", "creator"),
        ({"count": 3}, "a plan", "manager"),
    ],
)
async def test_a_misreading_shows_at_once_and_stop_ends_its_work(team, asked, making, role):
    team.model.script(never := Hold(), times=asked.get("options", 1), when=asked_of(role))
    misread = {"kind": "write", "networks": ["X"], **asked}
    thread = await team.mention(team.reads("promote our bottle", misread))
    await thread.card(f"On it: {making}…")
    await never.reached(asked.get("options", 1))
    await thread.say("stop")
    await thread.card("Cancelled, so I will not")
    # The model never answers, so only a thread whose work has ended gets to this.
    await thread.say(team.reads("two posts", {"kind": "write", "networks": ["X"], "count": 2}))
    await (await thread.plan("2 posts on X")).click("Approve plan")
    await thread.card("*Calendar*")
    assert len(thread.posts()) == 2
    never.release()


async def test_a_plan_and_its_posts_carry_on_after_work_on_them_was_stopped(team):
    async def stop_during(role, words, request):
        team.model.script(never := Hold(), when=asked_of(role))
        await thread.say(team.reads(words, request))
        await never.reached()
        await thread.say("stop")
        await team.quiet()
        return never

    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    planning = await stop_during("manager", "be bolder", {"kind": "change_plan", "content": True})
    await plan.click("Approve plan")
    await thread.card("*Calendar*")
    await team.quiet()
    before = thread.posts()[0].copy
    writing = await stop_during("creator", "shorter", {"kind": "rewrite", "posts": [1]})
    assert (thread.posts()[0].copy, thread.posts()[0].buttons[0]) == (before, "Approve")
    assert "I rewrote post 2" in (await team.reply_to(thread, "post 2 shorter")).text
    planning.release()
    writing.release()


async def test_a_waiting_plan_does_not_swallow_words_about_an_earlier_post(team):
    thread = await team.drafted()
    await thread.say("add two more")
    plan = await thread.plan("1 on LinkedIn")
    await thread.say(team.reads("post 1 shorter", {"kind": "rewrite", "posts": [1]}))
    await thread.card("I rewrote post 1")
    await plan.click("Approve plan")
    await thread.card("*Post 5")


async def test_a_move_by_months_or_business_days(team):
    thread = (await team.approved(when="on X on tuesday at 5pm")).thread
    for amount, day in (
        ("a month", "Fri 30 Apr"),
        ("4 business days", "Mon 5 Apr"),
        ("forward 2 business days", "Fri 26 Mar"),
    ):
        await thread.say(f"move post 1 {amount}")
        await thread.card(f"→ {day} 2027, 17:00", "Apply")


async def test_a_rewrite_that_changes_nothing_says_so(team):
    team.model.script(Reply("It is on Thursday."), 2, asked_of("creator"))
    card = await team.written("one post on X: it is on Thursday")
    wish = {"kind": "rewrite", "instruction": "say Thursday"}
    reply = await team.reply_to(card.thread, "say Thursday", wish)
    assert reply.text.startswith("I found nothing to change in post 1")


async def test_an_undo_that_comes_in_a_burst_never_overtakes_its_request(team):
    thread = await team.drafted()
    for _ in range(40):
        await thread.say("skip post 1")
        await thread.say("undo")
        await team.quiet()
    assert len(thread.cards("I took that back for post 1")) == 40
