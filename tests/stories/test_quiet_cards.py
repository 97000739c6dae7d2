"""One message where one will do, and no line that tells its reader nothing."""

import pytest

from sandbox.model.faults import Reply
from tests.history import past_quarter, remember
from tests.standing import instalments, start_series
from tests.team import BRIEF, START, asked_of

pytestmark = pytest.mark.slow


def move(number, day):
    return {"kind": "move", "posts": [number], "to": {"day": day}}


async def test_two_moves_bring_one_preview_and_one_undo(team):
    thread = await team.scheduled("Launch our bottle: 3 posts on X, Tue and Thu at 9am")
    refusal = await team.reply_to(thread, "1 and 2 on the 31st", move(1, 31), move(2, 31))
    assert refusal.text.startswith("I moved nothing. That puts posts 1 and 2 on X")

    # By itself, the first would land on post 2.
    await team.reply_to(thread, "1 on the 1st, 2 on the 2nd", move(1, 1), move(2, 2))
    (preview,) = [card for card in thread.cards() if "Apply" in card.buttons]
    assert "Move 2 posts" in preview.text
    await preview.click("Apply")
    await team.quiet()
    days = [card.text.splitlines()[1][:9] for card in thread.posts()]
    assert days == ["Thu 1 Apr", "Fri 2 Apr", "Tue 6 Apr"]
    assert thread.approvals() == [True] * 3
    assert "Move 2 posts" in (await team.reply_to(thread, "undo")).text

    at_five = {"kind": "move", "time": "17:00"}
    both = await team.reply_to(thread, "3 on the 7th, and all at 5", move(3, 7), at_five)
    assert "Tue 6 Apr 2027, 09:00 → Wed 7 Apr 2027, 17:00" in both.text


async def test_a_changed_plan_does_not_repeat_that_search_is_off(team):
    thread = await team.mention(BRIEF)
    first = await thread.plan()
    changed = await team.reply_to(thread, "make it 4")
    assert ["search is off" in card.text for card in (first, changed)] == [True, False]
    assert "Creator" in changed.text
    assert "Planner" not in first.text + changed.text


async def test_a_price_that_is_given_in_words_for_a_gap_is_no_lesson(team):
    team.model.script(Reply("Our smart bottle: just $49."), None, asked_of("creator", "$49"))
    card = await team.written()
    await card.fill("Edit", copy0="Our smart bottle, for [price].")
    await card.shows("gap")
    await team.reply_to(card.thread, "post 1: it costs $49")
    card = await card.shows("just $49")
    assert "Approve" in card.buttons
    assert "Shall I learn" not in card.text


async def test_a_hold_across_campaigns_names_its_posts(team):
    await team.approved("Offline mode has landed!", "on X tomorrow at 9am")
    card = await team.approved("The shop opens late", "on X tomorrow at 5pm")
    everywhere = {"kind": "hold", "networks": ["X"], "every_campaign": True}
    _, *named = (await team.reply_to(card.thread, "nothing on X", everywhere)).text.splitlines()
    assert [line.split(": Post 1 on X, ")[1][:22] for line in named] == [
        "Sat 27 Mar 2027, 09:00",
        "Sat 27 Mar 2027, 17:00",
    ]
    assert "Offline mode" in named[0]


async def test_a_series_with_no_time_takes_the_hour_that_has_done_best(team):
    await remember(team, *past_quarter(START, times=3))
    plan = await (await team.mention("A tip every Friday on LinkedIn, keep it going")).plan()
    assert "Every Fri at 18:00" in plan.text
    assert "the time at which your posts have done best" in plan.text
    await (await team.mention("A joke every Monday at 9am on X, keep it going")).plan("at 09:00")


async def test_a_hold_on_a_series_can_end_when_only_its_last_post_is_left(team):
    when = {"weekdays": ["Monday"], "every": "week", "times": ["09:00"], "end": {"day": 30}}
    series = {"kind": "start_series", "posts": [{"network": "X"}], "when": when}
    card = await start_series(team, team.reads("a tip on Mondays, until the 30th", series))
    (post,) = instalments(team)[0].posts()
    await post.click("Approve")
    await card.click("Hold")
    await (await card.shows("On hold")).click("Resume")
    await team.quiet()
    await team.pass_time(days=2, hours=20)
    assert instalments(team)[0].reminders()
