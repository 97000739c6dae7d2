"""From a mention to a reminder."""

from datetime import UTC, datetime

import pytest

from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Hold, Reply
from sandbox.slack import CHANNEL, LEAD, WRITER, dm_channel
from tests.conftest import on_every_store
from tests.team import BRIEF, Thread, asked_of


@on_every_store
async def test_a_campaign_runs_from_a_mention_to_a_confirmed_post(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    assert plan.buttons == ["Approve plan", "Change plan", "Cancel"]
    assert "3 posts: 2 on X and 1 on LinkedIn" in plan.text
    assert "Tue and Thu at 09:00 (Europe/London)" in plan.text
    assert "2. LinkedIn" in plan.text
    assert "Thu 1 Apr 2027, 09:00  ·  Why it matters" in plan.text
    assert len(thread.cards()) == 1, "the acknowledgement becomes the plan"
    assert not team.requests("creator")

    await plan.click("Approve plan")
    calendar = await thread.card("*Calendar*", "Approve all")
    await team.quiet()
    assert (await plan.shows(f"Approved by <@{LEAD}>")).buttons == []
    await thread.card("*Done.* Wrote 3 drafts")
    assert "Analyzer" not in plan.text
    assert not team.requests("analyzer"), "it had nothing to search or read"
    assert [card.buttons for card in thread.posts()] == [["Approve", "Edit", "Rewrite"]] * 3
    for role in ("reader", "manager", "set reviewer"):
        assert len(team.requests(role)) == 1
    assert not team.requests("planner"), "the brief left it nothing to choose"
    assert len(team.requests("creator")) == len(team.requests("reviewer")) == 3

    # The clocks went forward on Sunday, so 09:00 in London is 08:00 UTC.
    times = [post.at for post in await thread_posts(team.store, thread.id)]
    assert times == [datetime(2027, m, d, 8, tzinfo=UTC) for m, d in ((3, 30), (4, 1), (4, 6))]

    await calendar.click("Approve all")
    first = await thread.posts()[0].shows("Approved by")
    await team.quiet()
    assert not thread.reminders()
    team.clock.now = times[0]
    reminder = await thread.card("time to post on X")
    assert reminder.copy == first.copy
    assert reminder.buttons == ["Open in X", "Copy", "Posted", "Snooze", "Skip"]
    assert (reminder.ts, LEAD) in team.slack.pings

    await reminder.click("Posted")
    assert (await first.shows(f"Posted by <@{LEAD}>")).buttons == ["Add link", "Add figures"]
    await calendar.shows("📣 posted")
    assert len(thread.reminders()) == 1


async def test_a_dm_needs_no_mention_and_uses_the_askers_zone(team):
    channel = dm_channel(WRITER)
    thread = Thread(team.slack, channel, await team.slack.say(WRITER, channel, BRIEF))
    await thread.plan("09:00 (America/New_York)")
    await team.quiet()
    assert len(team.slack.messages(channel)) <= 2, "the bot does not answer itself"


async def test_a_vague_brief_gets_a_plan_that_says_what_was_assumed(team):
    plan = await (await team.mention("I want to promote my new coffee shop")).plan()
    assert "I chose the networks, the number of posts and the dates." in plan.text
    assert "What should people know about our new coffee shop?" in plan.text


async def test_a_request_for_research_ends_in_a_report_that_cites_nothing(team):
    invented = '{"findings": ["Buyers like light bottles.", "See https://made-up.example/a"]}'
    team.model.script(Reply(invented), when=asked_of("analyzer"))
    thread = await team.running("Compare the best-known smart bottles. No posts yet.")
    report = await thread.card("Here is the report")
    assert "Buyers like light bottles." in report.text
    assert "made-up" not in report.text
    assert "No search is set up" in report.text
    await team.quiet()
    assert not thread.posts()


async def test_research_comes_first_and_then_every_post_side_by_side(team):
    await team.start_with_search()
    team.model.script(first := Hold(), when=asked_of("analyzer"))
    team.model.script(second := Hold(), times=3, when=asked_of("creator"))
    thread = await team.running()
    await first.reached()
    assert not team.requests("creator")
    first.release()
    await second.reached(3)
    assert not team.requests("set reviewer")
    second.release()
    await thread.card("Wrote 3 drafts")


@on_every_store
async def test_a_task_waits_only_for_its_own_dependencies(team):
    await team.start_with_search()
    plan = """{"goal": "g", "posts": [{"angle": "A"}, {"angle": "B"}, {"angle": "C"}], "tasks": [
        {"id": "a", "role": "analyzer", "goal": "Study quick readers", "searches": ["quick"]},
        {"id": "b", "role": "analyzer", "goal": "Study slow readers", "searches": ["slow"]},
        {"id": "c", "role": "creator", "goal": "Write for X", "depends_on": ["a"]},
        {"id": "d", "role": "creator", "goal": "Write for LinkedIn", "depends_on": ["b"]}]}"""
    team.model.script(Reply(plan), when=asked_of("manager"))
    team.model.script(slow := Hold(), when=asked_of("analyzer", "slow readers"))
    thread = await team.running()
    await thread.until(lambda: len(thread.posts()) == 2)
    assert not team.requests("creator", "LinkedIn post")
    slow.release()
    await thread.card("Wrote 3 drafts")


@on_every_store
async def test_text_shows_while_it_is_being_written_and_never_as_json(team):
    await team.start_with_search()
    team.model.script(thinking := Hold(after_chunks=12), when=asked_of("analyzer"))
    team.model.script(
        writing := Hold(after_chunks=4), when=asked_of("creator", "Angle: Introduce it")
    )
    thread = await team.running()
    live = await thread.card("Analyzer is writing", "Stop")
    assert "People like light bottles.".startswith(live.copy)
    thinking.release()
    await live.shows("Post 1 (X) is writing")
    writing.release()
    await live.shows("Done")
    sent = [str(c.args["blocks"]) for c in team.slack.calls if c.method == "chat.update"]
    assert not any('{"' in blocks or 'findings"' in blocks for blocks in sent)


@on_every_store
async def test_stop_keeps_finished_drafts_and_a_click_finishes_the_rest(team):
    team.model.script(stuck := Hold(2), when=asked_of("creator", "LinkedIn post"))
    thread = await team.running()
    await stuck.reached()
    await thread.until(lambda: len(thread.posts()) == 2)
    live = await thread.card(button="Stop")
    await live.click("Stop")
    assert (await live.shows("Kept 2 of 3 drafts")).buttons == ["Finish the rest"]
    await team.model.until(lambda: team.model.in_flight == 0)
    await thread.card("*Calendar*  ·  2 posts", "Approve all")
    assert "already stopped" in await live.refusal("Stop")

    calls = len(team.model.requests)
    await team.start()
    await team.quiet()
    assert len(team.model.requests) == calls, "a restart does not resume stopped work"

    kept = [card.copy for card in thread.posts()]
    team.model.clear_script()
    await (await thread.card(button="Finish the rest")).click("Finish the rest")
    await live.shows("Wrote 3 drafts")
    await thread.card("*Calendar*  ·  3 posts")
    await team.quiet()
    first, second, third = thread.posts()
    assert [first.copy, third.copy] == kept
    assert "LinkedIn*\nThu 1 Apr 2027, 09:00" in second.text
    assert len(team.requests("creator", "X post")) == 2


async def test_the_word_stop_does_not_wait_behind_the_work_and_words_can_finish_it(team):
    await team.start_with_search()
    team.model.script(stuck := Hold(), when=asked_of("analyzer"))
    thread = await team.running()
    await stuck.reached()
    await thread.say("stop!")
    await thread.card("Kept 0 of 3 drafts")
    await team.quiet()
    team.advance(days=5)
    await thread.say("finish the rest")
    await thread.card("Wrote 3 drafts")
    times = [post.at for post in await thread_posts(team.store, thread.id)]
    assert times == [datetime(2027, 4, day, 8, tzinfo=UTC) for day in (1, 6, 8)]


@on_every_store
async def test_a_mention_during_a_run_is_acknowledged_and_handled_next(team):
    await team.start_with_search()
    team.model.script(stuck := Hold(), when=asked_of("analyzer"))
    thread = await team.running()
    await stuck.reached()
    await thread.say("when does post 1 go out?")
    reply = await thread.card("I'll take this next")
    assert not team.requests("spokesperson")
    stuck.release()
    await reply.shows("where things stand")
    assert team.requests("spokesperson", "Tue 30 Mar 2027, 09:00")


async def test_two_threads_do_not_wait_for_each_other(team):
    team.model.script(stuck := Hold(), when=asked_of("manager", "smart bottle"))
    await team.mention(BRIEF)
    await stuck.reached()
    other = await team.running("2 posts on Bluesky about our new office")
    await other.card("Wrote 2 drafts")


async def test_more_posts_later_in_the_thread_carry_on_the_numbers(team):
    thread = await team.drafted()
    before = [card.copy for card in thread.posts()]
    await thread.say("add two for Bluesky")
    await (await thread.plan("2 posts on Bluesky")).click("Approve plan")
    await thread.until(lambda: len(thread.posts()) == 5)
    assert [card.copy for card in thread.posts()[:3]] == before
    assert "Post 5  ·  Bluesky*\nTue 13 Apr 2027, 09:00" in thread.posts()[4].text
    assert team.requests("creator", "cold for 24 hours.\nNow asked: add two")


async def test_what_colleagues_said_in_the_thread_is_context_but_starts_nothing(team):
    root = await team.slack.say(WRITER, CHANNEL, "The bottle comes in teal.")
    thread = Thread(team.slack, CHANNEL, root)
    await team.quiet()
    assert not thread.cards()
    await thread.say("2 posts on X about this")
    await thread.plan()
    assert team.requests("manager", "The bottle comes in teal.")


@pytest.mark.long
async def test_sixty_posts_fit_slacks_limits_and_are_approved_in_one_click(team):
    thread = await team.drafted("60 posts on X and LinkedIn about our smart bottle, daily at 9am")
    assert len(thread.posts()) == 60
    await (await thread.card(button="Approve all")).click("Approve all")
    await team.quiet()
    assert {post.state for post in await thread_posts(team.store, thread.id)} == {"scheduled"}
    await thread.say("post this on X, word for word: One more!")
    await thread.card("my limit is 60")
