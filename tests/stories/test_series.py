"""Standing series and repeated posts. The story begins on Friday 26 March 2027, at noon."""

import pytest

from copydesk.posts.post import Post
from copydesk.series.records import Series
from sandbox.model.faults import HttpError, Reply
from sandbox.slack import GUEST, LEAD, WRITER, dm_channel
from tests.conftest import on_redis
from tests.privacy import BOARD, SALES, SUPPORT, add_channels, home_shows, prompts_of
from tests.standing import TIPS, approve_plan, instalments, start_series
from tests.stories.test_accounts import MAYA, accounts_card, add
from tests.team import Team, asked_of


def steer(to, **more):
    return {"kind": "steer_series", "to": to, **more}


def days_of(team):
    return [thread.heading.partition(", for ")[2][:-5] for thread in instalments(team)]


async def test_a_series_drafts_each_instalment_ahead_and_waits_for_approval(team):
    thread = await team.mention(TIPS)
    plan = await thread.plan("Every Fri at 09:00")
    assert "Fri 2 Apr 2027, drafted on Tue 30 Mar 2027" in plan.text
    await team.pass_time(days=4)
    assert not instalments(team)

    tips = ["Rinse the bottle with warm water.", "Chill it overnight before a long walk."]
    team.model.script(Reply(tips[0]), when=asked_of("creator"))
    await approve_plan(team, thread)
    (first,) = instalments(team)
    (card,) = first.posts()
    assert "Fri 2 Apr 2027, 09:00" in card.text
    assert card.copy == tips[0]
    await card.click("Approve")
    await card.shows("Approved by")
    await team.pass_time(days=2, hours=20)
    assert first.reminders()

    # Its first try repeats last week's.
    for words in tips:
        team.model.script(Reply(words), when=asked_of("creator"))
    await team.start()
    await team.pass_time(days=4, hours=1)
    _, second = instalments(team)
    assert second.posts()[0].copy == tips[1]
    asked = team.requests("creator")[1].messages[-1]["content"]
    assert f"- «{tips[0]}»" in asked
    await team.pass_time(days=3)
    assert not second.reminders()


async def test_it_rests_after_three_unanswered_and_goes_on_when_one_is_answered(team):
    card = await start_series(team, "A bottle tip daily at 9am on X, keep it going")
    for _ in range(5):
        await team.pass_time(days=1)
    assert days_of(team) == ["Sat 27 Mar", "Sun 28 Mar", "Mon 29 Mar"]
    assert len(team.top_level(words="I am resting")) == 1
    await card.shows("Nobody has answered 3")
    # The clocks went forward on the Sunday.
    posts = await team.store.scan(Post, "all")
    assert [post.at.hour for post in posts] == [9, 8, 8]

    await instalments(team)[-1].posts()[0].click("Skip")
    await team.quiet()
    await team.pass_time(minutes=5)
    assert days_of(team)[3:] == ["Thu 1 Apr"]


async def test_downtime_brings_one_instalment(team):
    await start_series(team)
    await team.stop()
    team.advance(weeks=5, days=1)
    await team.start()
    await team.quiet()
    (late,) = instalments(team)
    assert "As soon as it is approved" in late.posts()[0].text
    assert team.top_level(words="I was not running in time for Fri 2 Apr")


async def test_a_series_is_changed_held_resumed_and_ended_in_words(team):
    card = await start_series(team)
    thread = card.thread
    change = {"kind": "change_series", "when": {"weekdays": ["Thursday"]}, "content": True}
    said = await team.reply_to(thread, "Thursdays instead, and no emoji", change)
    assert "every Thu at 09:00" in said.text
    assert "«A bottle tip»: series" in team.requests("reader")[-1].messages[-1]["content"]
    said = await team.reply_to(thread, "not next week", steer("skip the next"))
    assert "leave out Thu 1 Apr" in said.text
    await team.reply_to(thread, "undo")
    await team.pass_time(days=3)
    (first,) = instalments(team)
    assert "no emoji" in team.requests("creator")[0].messages[-1]["content"]
    await (post := first.posts()[0]).click("Approve")
    await post.shows("Approved by")

    await team.reply_to(thread, "stop", by=WRITER)
    await post.shows("On hold")
    await team.reply_to(first, "resume the series")
    assert "On hold" in first.posts()[0].text, "a reading alone releases no approved post"
    await first.apply()
    await team.quiet()
    assert "On hold" not in first.posts()[0].text

    ended = await team.reply_to(thread, "end the series")
    assert "1 approved post will still go out" in ended.text
    await ended.click("Skip what is left")
    await post.shows("Skipped")
    await team.pass_time(days=8)
    assert days_of(team) == ["Thu 1 Apr"]


@pytest.mark.slow
async def test_a_hold_with_an_end_and_a_pause_leave_out_their_weeks(team):
    card = await start_series(team)
    until = {"day": 8, "month": "April"}
    await team.reply_to(card.thread, "take a break until 8 April", steer("hold", until=until))
    await card.shows("On hold until Thu 8 Apr")
    await team.pass_time(days=10)
    assert not instalments(team)
    await team.pass_time(days=1)
    assert days_of(team) == ["Fri 9 Apr"]

    await team.reply_to(card.thread, "pause everything")
    await team.pass_time(days=7)
    await card.shows("Everything is paused")
    await team.pass_time(days=4)
    await team.reply_to(card.thread, "resume")
    await team.pass_time(days=3)
    assert days_of(team) == ["Fri 9 Apr", "Fri 23 Apr"]


@pytest.mark.slow
async def test_its_budget_is_by_the_month(team):
    await team.start(copydesk_series_token_budget=10)
    card = await start_series(team, "A bottle tip every Sun and Tue at 9am on X, keep it going")
    await team.pass_time(days=2)
    assert team.top_level(words="has used its 10 tokens for this month")
    assert "next month" in await (await card.shows("💤")).refusal("Resume")
    await team.pass_time(days=6)
    assert days_of(team) == ["Sun 28 Mar", "Sun 4 Apr"]


async def test_a_repeated_post_keeps_its_words_and_meets_todays_facts(team):
    await team.teach("remember: our bottle costs $49")
    post = await team.approved(words := "Our bottle costs $49.", "on X on 31 March at 10am")
    await post.thread.say("repeat this post every quarter")
    card = await approve_plan(team, post.thread)
    assert "Wed 30 Jun 2027" in card.text
    await team.teach("remember: our bottle now costs $59")
    await team.pass_time(days=94)
    (again,) = instalments(team)[0].posts()
    assert (again.copy, again.marked) == (words, ["$49"])
    assert "Wed 30 Jun 2027, 10:00" in again.text
    assert "Approve" not in again.buttons
    assert not team.requests("creator")
    await card.shows("Thu 30 Sep 2027")


async def test_who_may_start_approve_and_end_one_and_who_hears_of_it(idle_team):
    add_channels((team := idle_team).slack)
    await team.start(copydesk_approvers=LEAD)
    await (await team.mention(TIPS, GUEST)).card("Only full members")
    thread = await team.mention(TIPS, channel=SALES)
    assert "or an approver" in await (plan := await thread.plan()).refusal("Approve plan", WRITER)
    assert not await plan.fill("Change", words="every Mon at 10am")
    await thread.plan("Every Mon at 10:00")
    assert "changed after you saw it" in await plan.refusal("Approve plan")
    card = await approve_plan(team, thread)
    assert "or an approver" in await card.refusal("End", WRITER)
    await start_series(team, "A merger hint every Monday on X, keep it going", channel=BOARD)
    assert len(instalments(team, BOARD)) == 1

    listing = await (await team.mention("show series", channel=SUPPORT)).card("Series and feeds")
    assert ("bottle" in listing.text, "merger" in listing.text) == (True, False)
    guests = team.mention("end the series", GUEST, channel=dm_channel(GUEST))
    assert "bottle tip" not in await prompts_of(team, guests)
    await home_shows(team, WRITER, "A bottle tip")
    assert "merger" not in str(team.slack.home(WRITER))
    await team.slack.click(WRITER, team.slack.home(WRITER), "Hold")
    await card.shows("On hold")
    await home_shows(team, WRITER, "On hold")
    await team.slack.click(WRITER, team.slack.home(WRITER), "Resume")
    await thread.card("I resumed")


@pytest.mark.slow
async def test_it_works_in_a_dm_and_a_double_click_drafts_one(team):
    card = await start_series(team, channel=dm_channel(LEAD))
    await card.click("Draft the next now")
    await team.quiet()
    assert "drafted already" in await card.refusal("Draft the next now")
    (thread,) = instalments(team, dm_channel(LEAD))
    assert "Fri 2 Apr" in thread.posts()[0].text


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ({"when": {"every": "week"}, "posts": []}, "Which network"),
        ({}, "How often"),
        ({"when": {"every": "hour"}}, "cannot post every hour"),
        ({"when": {"every": "day", "times": ["09:00", "09:30"]}}, "two hours between"),
    ],
)
@pytest.mark.slow
async def test_what_cannot_be_a_series_is_asked_about(team, request_, reply):
    asked = {"kind": "start_series", "posts": [{"network": "X"}]} | request_
    await (await team.mention(team.reads("tips from now on", asked))).card(reply)
    assert not await team.store.scan(Series, "standing")


@pytest.mark.slow
async def test_it_rests_without_its_account_its_owner_or_its_brand(idle_team):
    (team := idle_team).slack.set_channel(BOARD, "private_channel", [LEAD, WRITER])
    await team.start()
    accounts = await add(await accounts_card(team, channel=BOARD), **MAYA)
    card = await start_series(team, by=WRITER, channel=BOARD)
    assert not await accounts.fill("Edit", then="Remove it")
    await team.pass_time(days=5)
    (rests,) = team.top_level(BOARD, "Maya's profile on LinkedIn was removed")
    await home_shows(team, WRITER, "A bottle tip")
    team.slack.set_channel(BOARD, "private_channel", [LEAD])
    await home_shows(team, WRITER, "A bottle tip", is_there=False)
    await rests.click("Resume")
    await team.quiet()
    await team.pass_time(minutes=5)
    assert not instalments(team, BOARD)
    await team.top_level(BOARD, "can no longer look after it")[0].click("Resume")
    await team.quiet()
    assert len(instalments(team, BOARD)) == 1
    assert [post.owner for post in await team.store.scan(Post, "all")] == [LEAD]

    await team.slack.command(LEAD, BOARD, "/copydesk brand Globex")
    await team.pass_time(days=7)
    await card.thread.card("now belongs to another brand")
    assert len(instalments(team, BOARD)) == 1


@pytest.mark.slow
async def test_a_failed_instalment_can_be_retried_and_a_lost_answer_doubles_none(team):
    await start_series(team)
    team.slack.fail("chat.postMessage", "drop_response")
    team.model.script(HttpError(400), when=asked_of("creator"))
    await team.pass_time(days=4)
    (thread,) = instalments(team)
    await (await thread.card(button="Retry")).click("Retry")
    await thread.card("*Post 1")


@on_redis
async def test_two_processes_draft_each_instalment_once(team):
    await start_series(team)
    other = Team(team.slack, team.model, team.web, team.folder / "other", team.redis_url)
    other.clock = team.clock
    await other.start()
    try:
        await team.pass_time(days=4)
        await team.stop()
        await other.pass_time(days=7)
    finally:
        await other.stop()
    assert days_of(team) == ["Fri 2 Apr", "Fri 9 Apr"]
    assert [len(thread.posts()) for thread in instalments(team)] == [1, 1]


@pytest.mark.slow
async def test_written_out_words_repeat_until_the_last_date(team):
    when = {"weekdays": ["Monday"], "times": ["10:00"], "end": {"day": 6, "month": "April"}}
    asked = {"kind": "repeat_post", "words": {"begins": "We open"}, "networks": ["X"], "when": when}
    message = team.reads("on X each Monday until 6 April: We open today!", asked)
    card = await start_series(team, message)
    for _ in range(4):
        await team.pass_time(days=3)
    posts = [thread.posts()[0] for thread in instalments(team)]
    assert [post.copy for post in posts] == ["We open today!"] * 2
    assert "Is “today” still right?" in posts[0].text
    await card.shows("its dates have run out")


@pytest.mark.slow
async def test_an_instalment_waits_while_the_bot_is_out_of_the_channel(team):
    await start_series(team)
    team.slack.remove_bot()
    await team.pass_time(days=4)
    team.slack.invite_bot()
    team.advance(minutes=2)
    (thread,) = await team.slack.until(lambda: instalments(team), timeout=30)
    await thread.card("*Post 1")
