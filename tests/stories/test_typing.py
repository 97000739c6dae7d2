"""People type as they talk: with slips, two things at once, thanks and second thoughts."""

import pytest
from graph.reading.clauses import requests_in
from graph.reading.spelling import respelled

from sandbox.model.faults import Hold, Reply
from sandbox.slack import WRITER
from tests.team import BRIEF, asked_of


async def test_slips_in_networks_and_days_are_forgiven_but_exact_words_keep_theirs(team):
    plan = await (await team.mention("2 posts on linkdin and instgram tommorow at 9")).plan()
    assert "1 on LinkedIn and 1 on Instagram" in plan.text
    assert "09:00 on Sat 27 Mar" in plan.text
    card = await team.draft("helo linkdin", when="on twiter wendesday 3pm")
    assert card.copy == "helo linkdin"
    assert "Wed 31 Mar 2027, 15:00" in card.text
    await card.thread.say("mvoe it to thrusday")
    await card.thread.card("→ Thu 1 Apr", "Apply")


def test_real_words_are_not_slips():
    text = "Frida sells a sundae, a twister and sundry pots on Mondays at linkdin.example #fridy"
    assert respelled(text) == text


@pytest.mark.parametrize(
    "requests",
    [
        "post 2 shorter and move it to friday => post 2 shorter | move post 2 to friday",
        "move post 2 to 5pm, then make it warmer => move post 2 to 5pm | post 2, make it warmer",
        "make post 2 shorter and post 3 longer => make post 2 shorter | post 3 longer",
        "post 1 on friday, post 3 at 5pm => move post 1 to friday | move post 3 to 5pm",
        "post 2 shorter, friday instead => post 2 shorter | move post 2 to friday",
        "post 2 shorter and add one for bluesky => post 2 shorter | add one for bluesky",
        "post 2 shorter, and remember: no puns => post 2 shorter | remember: no puns",
        "write 2 more posts and move post 1 a day => write 2 more posts | move post 1 a day",
        "move the x posts a day and shorten them => move the x posts a day"
        " | the x posts, shorten them",
        "move post 1 a day and make all shorter => move post 1 a day | make all shorter",
        "thanks! move post 1 a day and export ics => move post 1 a day | export ics",
        "第二条短一点，改到周五 => 第二条短一点 | 第2条改到周五",
        "make post 1 and post 3 shorter",
        "post 2, shorter and push the discount",
        "post 2, say we open monday, tuesday and friday",
        'post 2, end with "stay cool, and move it to friday"',
        "move everything but post 3 to friday",
        "write 3 more posts. post 1 is about the lid",
        "actually make it 4",
    ],
)
def test_a_message_is_taken_apart_only_between_requests(requests):
    text, _, parts = requests.partition(" => ")
    assert requests_in(text) == (parts or text).split(" | ")


async def test_a_rewrite_and_a_move_in_one_message_both_happen(team):
    thread = await team.drafted()
    team.model.script(Reply("Cold for 24 hours."), when=asked_of("creator"))
    await thread.say("post 2 shorter and move it to friday")
    await thread.card("I rewrote post 2")
    await (await thread.card("*Move 1 post*")).click("Apply")
    assert (await thread.posts()[1].shows("Fri 2 Apr")).copy == "Cold for 24 hours."


async def test_a_request_that_is_refused_is_named_and_does_not_hold_up_the_other(team):
    card = await team.approved()
    await card.thread.say("move post 9 to friday and pause everything")
    await card.thread.card("“move post 9 to friday”: There is no post 9")
    await card.thread.card("paused everything")


async def test_small_talk_starts_no_work(team):
    for text, reply in (
        ("thanks, that's great", "welcome"),
        ("谢谢", "welcome"),
        ("ok", "👍"),
        ("hmm", "undo"),
    ):
        await (await team.mention(text)).card(reply)
    assert not team.model.requests
    card = await team.draft()
    await card.thread.say("ok")
    await card.thread.card("takes a click")


async def test_the_answer_to_which_post_completes_the_request(team):
    thread = await team.drafted()
    await thread.say("less salesy")
    await thread.card("Which post do you mean?")
    await thread.say("3")
    await thread.card("I rewrote post 3")
    assert team.requests("creator", "less salesy")
    await thread.say("no more changes")
    await thread.card("takes a click")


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
    await thread.say("a bit shorter")
    await before.shows("Draft, rewritten")

    await thread.say("post 2 on friday instead")
    await (await thread.card(button="Apply")).click("Apply")
    await before.shows("Fri 2 Apr")
    await thread.say("撤销")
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


async def test_move_it_means_the_post_that_was_just_reworded(team):
    thread = await team.drafted()
    await thread.say("post 2, less salesy")
    await thread.card("I rewrote post 2")
    await thread.say("move it to friday")
    preview = await thread.card("Post 2 on LinkedIn", "Apply")
    assert "Post 1" not in preview.text


async def test_a_new_total_during_a_run_adds_only_the_difference(team):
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


async def test_wait_no_during_a_run_drops_what_is_queued_and_then_stops_the_run(team):
    team.model.script(stuck := Hold(), when=asked_of("analyzer"))
    thread = await team.running()
    await stuck.reached()
    await thread.say("actually make it 4")
    await thread.say("wait no")
    await thread.card("Taken back")
    await thread.say("no wait")
    await thread.card("Kept 0 of 3 drafts")
    await team.quiet()
    assert not thread.posts()


async def test_a_waiting_plan_does_not_swallow_words_about_an_earlier_post(team):
    thread = await team.drafted()
    await thread.say("add two more")
    plan = await thread.plan("1 on LinkedIn")
    await thread.say("post 1 shorter")
    await thread.card("I rewrote post 1")
    await plan.click("Approve plan")
    await thread.card("*Post 5")


@pytest.mark.parametrize(
    ("amount", "day"),
    [
        ("a month", "Fri 30 Apr"),
        ("4 business days", "Mon 5 Apr"),
        ("forward 2 working days", "Fri 26 Mar"),
    ],
)
async def test_a_move_by_months_or_business_days(team, amount, day):
    card = await team.approved(when="on X on tuesday at 5pm")
    await card.thread.say(f"move post 1 {amount}")
    await card.thread.card(f"→ {day} 2027, 17:00", "Apply")
