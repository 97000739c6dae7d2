"""Talk never costs an approval, and a wish to stop is never lost."""

import pytest
from graph.reading.holds import asks_to_hold, asks_to_pause
from graph.reading.moves import read_move
from graph.reading.rewording import read_rewording
from graph.reading.timing import read_timing

from tests.team import START

UNCHANGED, STILL_GOES = "I have changed nothing", "Still to go out:\n• Post 1 on X"


@pytest.fixture
async def thread(team):
    """Three approved posts."""
    thread = await team.drafted()
    await (await thread.card("*Calendar*")).click("Approve all")
    await team.quiet()
    return thread


async def replies_to(team, thread, message):
    before = len(thread.cards())
    await thread.say(message)
    await team.quiet()
    return "\n".join(card.text for card in thread.cards()[before:])


def approved(thread):
    return ["Approved by" in card.text for card in thread.posts()]


async def test_only_a_plain_wish_for_other_words_costs_an_approval(team, thread):
    for message, *replies in (
        ("sarah loved post 1", UNCHANGED),
        ("don't change post 2", UNCHANGED),
        ("they should all do well", UNCHANGED),
        ("第一条很好", UNCHANGED),
        ("hold post 2 until legal signs off", STILL_GOES),
        ("cancel the linkedin one and move post 1 to friday", STILL_GOES, "*Move 1 post*"),
        ("cancel", "I cancelled the move"),
        ("the supplier is 2 weeks late. push everything back 2 days", "*Move 3 posts*"),
        ("what time is post 2? hey can u move it to 5pm", "things stand", "*Move 1 post*"),
        ("第二条周五发", "*Move 1 post*"),
        ("bad news, pause everything pls", "paused everything"),
        ("ok all clear, resume please", "Resumed"),
    ):
        said = await replies_to(team, thread, message)
        assert all(reply in said for reply in replies), (message, said)
        assert approved(thread) == [True] * 3, message
    await replies_to(team, thread, "post 1 is perfect. post 2 should sound like post 3")
    assert approved(thread) == [True, False, True]


async def test_the_channel_is_answered_about_its_campaign_and_starts_no_new_one(team, thread):
    for message, reply in (
        ("hold the bottle launch, we have a recall", STILL_GOES),
        ("what's going out next week?", "Thu 1 Apr 2027"),
        ("the supplier is late. push the launch back a week", "*Move 3 posts*"),
        ("post 2 shorter", "the campaign's own thread"),
    ):
        await (await team.mention(message)).card(reply)
    assert len(team.requests("manager")) == 1


async def test_meaning_another_post_puts_the_first_one_back(team):
    thread = await team.drafted()
    await replies_to(team, thread, "post 2 shorter")
    assert "I rewrote post 3" in await replies_to(team, thread, "sorry i meant post 3")
    assert "restored" in thread.posts()[1].text


async def test_a_change_to_a_plan_and_a_lesson_in_one_message_both_happen(team):
    thread = await team.mention("Launch our bottle: 2 posts on X and LinkedIn")
    await thread.plan()
    await thread.say("no linkedin pls, and remember: never say cheap")
    await thread.plan("2 posts on X")
    await thread.card("*Banned words*")


@pytest.mark.parametrize(
    ("message", "heard"),
    [
        ("bad news pause everything", "pause"),
        ("why is this still scheduled? pause everything", "pause"),
        ("put everything on hold till monday", "pause"),
        ("先暂停一下", "pause"),
        ("wait dont send that!!", "hold"),
        ("stop posting on linkedin", "hold"),
        ("take post 2 off the schedule", "hold"),
        ("第二条先别发", "hold"),
        ("no need to pause everything", ""),
        ('post 2, end with "stop everything"', ""),
        ("post 2, stop using emojis", ""),
        ("drop the hashtags", ""),
        ("remove post 2's last line", ""),
        ("it holds 750 ml, cancel any time", ""),
    ],
)
def test_a_wish_to_stop_is_heard_and_a_wish_about_words_is_not_one(message, heard):
    assert ("pause" if asks_to_pause(message) else "hold" * asks_to_hold(message)) == heard


@pytest.mark.parametrize(
    "wish",
    [
        "warmer", "no emojis", "it should mention the lid", "cut the intro", "短一点",
        "post 2: like a pirate", "great, but make it sound less perfect", "in Spanish please",
    ],
)  # fmt: skip
def test_a_wish_about_wording_is_plain(wish):
    assert read_rewording(wish).is_plain


def test_a_post_can_be_left_out_of_a_rewrite():
    wish = read_rewording("make all shorter except post 2")
    assert (wish.numbers, wish.is_for_all, wish.spared) == ([], True, [2])


def test_a_reason_is_no_part_of_a_move():
    def move(text):
        return read_move(text).move("UTC", START)

    assert move("push everything back 2 days, the supplier is 1 week late").days == 2
    assert move("move post 2 to friday because we have a 3pm meeting").to_time is None
    assert move("move post 2 to friday, 3pm").to_time.hour == 15


@pytest.mark.parametrize("change", ["dont post on thursday", "周四不要发", "thursday is a holiday"])
def test_a_day_can_be_ruled_out_in_many_words(change):
    timing = read_timing(change, "UTC", START, is_change=True)
    assert (timing.not_weekdays, timing.start) == ((3,), None)
