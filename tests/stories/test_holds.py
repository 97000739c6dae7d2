"""A post on hold keeps its approval, and nothing sends it until a person or its date says so.

The campaign: post 1 on X on Tue 30 March, 2 on LinkedIn on Thu 1 April, 3 on X on Tue 6 April.
"""

from sandbox.slack import GUEST, LEAD, WRITER
from tests.publishers.bluesky import BlueskyServer


def on_hold(thread):
    return ["On hold" in card.text for card in thread.posts()]


async def test_a_held_network_stays_back_across_a_restart_and_needs_a_new_time(team):
    thread = await team.scheduled()
    reply = await team.reply_to(thread, "hold the X ones")
    assert "holding post 1 and post 3 until further notice" in reply.text
    assert (on_hold(thread), thread.approvals()) == ([True, False, True], [True] * 3)

    await team.start()
    await team.pass_time(days=3, hours=20)
    assert "needs a new time" in thread.posts()[0].text
    preview = await team.reply_to(thread, "release the X ones")
    assert on_hold(thread) == [True, False, True]
    await preview.click("Apply")
    question = await thread.card("1 post fell due while on hold")
    await team.quiet()
    assert (on_hold(thread), thread.approvals()) == ([False] * 3, [True] * 3)
    assert not thread.reminders()

    await question.click("Post now")
    assert "Post 1" in (await thread.card("time to post")).text


async def test_a_hold_ends_on_its_date_and_only_what_is_still_to_come_is_published(team):
    async with BlueskyServer(clock=team.clock) as network:
        settings = {name.lower(): value for name, value in network.settings.items()}
        await team.start(**settings)
        early = await team.approved("Early", "on Bluesky on 28 March at 23:55")
        late = await team.approved("Late", "on Bluesky on 29 March at 00:05")
        await team.approved("Elsewhere", "on X on 6 April at 9am")
        until = {"until": {"weekday": "Monday"}, "every_campaign": True}
        hold = {"kind": "hold", "networks": ["Bluesky"], **until}
        reply = await team.reply_to(late.thread, "nothing on bsky before monday", hold)
        assert "holding 2 posts until Mon 29 Mar 2027, 00:00" in reply.text

        await team.stop()
        team.advance(days=2, hours=11, minutes=5)
        await team.start(**settings)
        await late.shows("Published through")
        await early.thread.card("fell due while on hold")
        await team.quiet()
        assert network.texts == ["Late"]


async def test_a_hold_withdraws_a_reminder_and_its_nudges(team):
    card = await team.approved(when="on X")
    reminder = await card.thread.card("time to post")
    await card.thread.say("hold post 1")
    assert (await reminder.shows("Do not post this")).buttons == []
    await team.pass_time(hours=2)
    assert not team.direct(LEAD)
    await card.thread.posts()[0].click("Release")
    await card.thread.card("fell due while on hold")
    await team.pass_time(minutes=1)
    assert not card.thread.cards("time to post")


async def test_a_campaign_is_held_by_name_from_the_channel_or_from_another_thread(team):
    bottle, other = await team.scheduled(), (await team.approved("We are hiring")).thread
    hold = {"kind": "hold", "campaign": "bottle"}
    reply = await team.reply_to(other, "hold the bottle launch", hold)
    assert (on_hold(bottle), on_hold(other)) == ([True] * 3, [False])
    await reply.click("Undo")
    await team.quiet()
    assert on_hold(bottle) == [False] * 3

    await (await team.mention(team.reads("recall! sit on the bottle", hold))).card("holding")
    await team.quiet()
    assert (on_hold(bottle), on_hold(other)) == ([True] * 3, [False])


async def test_a_hold_takes_what_it_can_and_says_when_it_took_nothing(team):
    thread = await team.scheduled()
    await thread.posts()[0].click("Skip")
    await team.quiet()
    reply = await team.reply_to(thread, "hold posts 1 and 2")
    assert "holding post 2" in reply.text
    assert "could not hold post 1" in reply.text
    for words, by in (("hold post 9", LEAD), ("hold post 3", GUEST)):
        reply = await team.reply_to(thread, words, by=by)
        assert "held nothing" in reply.text
        assert reply.buttons == ["Pause everything"]
    assert on_hold(thread) == [False, True, False]


async def test_a_second_hold_is_no_way_to_end_the_first(team):
    await team.start(copydesk_approvers=LEAD)
    thread = await team.scheduled()
    first = await team.reply_to(thread, "hold post 1")
    await team.reply_to(thread, "hold post 1", by=WRITER)
    for words in ("release post 1", "hold post 1 until Monday"):
        assert "or an approver" in (await team.reply_to(thread, words, by=WRITER)).text
    assert "changed again since" in await first.refusal("Undo")

    await team.reply_to(thread, "hold everything until Monday")
    assert ["Until Mon 29 Mar" in card.text for card in thread.posts()] == [False, True, True]
    await thread.apply("Hold 1 post only until Mon 29 Mar")
    await thread.posts()[0].shows("Until Mon 29 Mar")
