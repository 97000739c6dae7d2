"""Moves, collisions, the pause, and the end of a campaign."""

from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER


async def approve_all(team, thread):
    await (await thread.card("*Calendar*", "Approve all")).click("Approve all")
    await team.quiet()


async def test_moving_the_launch_is_previewed_and_flags_copy_that_names_a_day(team):
    thread = await team.drafted(
        "Our smart bottle launches on Monday 5 April. 3 posts on X, at 9am."
    )
    await thread.posts()[0].fill("Edit", copy0="Our bottle arrives on Monday, the 5th.")
    for card in thread.posts()[1:]:
        await card.fill("Edit", copy0="Meet our bottle.")
    await team.quiet()
    await approve_all(team, thread)
    await thread.say("move the launch to the 7th")
    preview = await thread.card("*Move 3 posts*")
    assert "Mon 5 Apr 2027, 09:00 → Wed 7 Apr 2027, 09:00" in preview.text
    assert preview.text.count("It says") == 1
    assert "“Monday” and “5th”" in preview.text
    assert "Mon 5 Apr" in thread.posts()[0].text

    await preview.click("Apply")
    await team.quiet()
    assert "already made" in await preview.refusal("Apply")
    first, second, third = thread.posts()
    assert "Approved by" not in first.text
    assert "Approved by" in second.text
    assert "Fri 9 Apr 2027, 09:00" in third.text
    assert not thread.cards("*Calendar*")[0].buttons, "it is left out of Approve all"

    await first.fill("Edit", copy0="Our bottle arrives on Wednesday, the 7th.")
    await team.quiet()
    await approve_all(team, thread)
    assert "Approved by" in thread.posts()[0].text


async def test_a_move_keeps_the_time_of_day_across_a_clock_change_and_a_stale_one_is_refused(team):
    card = await team.approved(when="on X tomorrow at 9am")
    await card.thread.say("push it back two days")
    stale = await card.thread.card("Mon 29 Mar 2027, 09:00")
    await card.fill("Edit", copy0="Other words")
    assert "changed after this preview" in await stale.refusal("Apply")
    await card.thread.say("bring it forward a week")
    await card.thread.card("which has passed")


async def test_a_quick_post_warns_that_it_collides_and_the_planner_keeps_clear(team):
    await team.approved(when="on LinkedIn on 30 March at 9am")
    hiring = await team.draft("We are hiring", when="on LinkedIn on 30 March at 10am")
    assert "Collides" in hiring.text
    assert "Collides" not in (await team.draft(when="on X on 30 March at 9am")).text

    thread = await team.drafted("2 posts on LinkedIn about our bottle, on 30 March and 31 March")
    assert team.requests("planner", "LinkedIn Tue 30 Mar 09:00")
    assert "Tue 30 Mar 2027, 12:00" in thread.posts()[0].text
    assert not thread.cards("ollides")


async def test_any_member_pauses_an_approver_resumes_and_passed_posts_need_new_times(team):
    await team.start(copydesk_approvers=LEAD)
    due, soon = await team.approved(when="on X"), await team.approved("Soon")
    later = await team.approved("Later", when="on X in 3 hours")
    await (await team.mention("pause everything", GUEST)).card("Only full members")
    brake = await (await team.mention("Bad news. Pause everything!", WRITER)).card("paused")
    await due.thread.card("Do not post this")
    assert "paused" in await soon.refusal("Post now")

    await team.pass_time(hours=1)
    assert "Only an approver" in await brake.refusal("Resume", WRITER)
    await team.slack.command(LEAD, CHANNEL, "/copydesk resume")
    await team.quiet()
    (question,) = team.top_level(CHANNEL, "2 posts fell due while everything was paused")
    assert not soon.thread.reminders()

    await question.click("Skip all")
    await team.pass_time(hours=2)
    assert len(later.thread.reminders()) == 1
    assert not soon.thread.reminders()


async def test_a_campaign_ends_with_a_wrap_up_that_takes_results(team):
    thread = await team.drafted()
    await thread.say("assign the LinkedIn posts to @Writer")
    await thread.card("You now look after 1 post")
    await thread.posts()[1].click("Skip")
    await thread.posts()[0].click("Post now")
    await (await thread.card("time to post")).fill("Copy", link="https://x.example/9")
    await team.quiet()
    assert not thread.cards("*Wrap-up*")

    await team.pass_time(days=30)
    (wrap_up,) = thread.cards("*Wrap-up*")
    assert "1 of 3 posted, 1 skipped, 1 missed" in wrap_up.text
    assert "x.example/9" in wrap_up.text
    assert " tokens" in wrap_up.text
    assert {"type": "user", "user_id": LEAD} in wrap_up.message["blocks"][1]["elements"][0][
        "elements"
    ]
    await thread.say("results for post 1: 1,200 views")
    await wrap_up.shows("1,200 views")


async def test_a_post_missed_long_ago_does_not_hold_up_a_move(team):
    thread = await team.drafted("2 posts on X about our bottle, on 29 March and 9 April")
    await team.pass_time(days=9)
    await thread.say("move everything to 12 April")
    await (await thread.card("*Move 1 post*")).click("Apply")
    await thread.posts()[1].shows("Mon 12 Apr")


async def test_copy_that_names_a_day_needs_approval_again_however_it_is_moved(team):
    moved, held = [await team.approved("Doors open tonight") for _ in range(2)]
    await moved.fill("Move", day="2027-04-20", time="10:00")
    assert "Approve" in (await moved.shows("the dates have moved")).buttons
    await team.pass_time(days=2)
    await (await held.thread.card("fell due")).click("Space them out")
    await (await held.thread.card("needs approval again")).click("Apply")
    await held.shows("the dates have moved")
    await team.pass_time(minutes=5)
    assert not held.thread.reminders()


async def test_a_brief_that_begins_like_the_brake_pauses_and_says_that_it_did_no_more(team):
    thread = await team.mention("Stop everything! Our sale starts soon. 3 posts on X")
    await thread.card("paused everything")
    await thread.card("I did only the pause")
    await (await team.mention("pause everything and skip post 2")).card("I did only the pause")
    assert not team.model.requests


async def test_a_pause_in_other_words_needs_a_click_to_end_and_an_approver_is_told_of_it(team):
    card = await team.draft()
    brake = await team.reply_to(card.thread, "先暂停", {"kind": "pause"})
    assert "nothing goes out" in await card.refusal("Approve")
    assert "click Undo" in (await team.reply_to(card.thread, "wait no")).text
    offer = await team.reply_to(card.thread, "恢复", {"kind": "needs_click", "to": "resume"})
    assert (await brake.shows("paused everything")).buttons == ["Resume"]
    await offer.click("Resume")
    await brake.shows("resumed by")
