"""Plans that learn from results, and lessons from edits."""

import json
from datetime import timedelta

from copydesk.kit.records import entries_for
from sandbox.model.faults import Reply
from sandbox.slack import CHANNEL, GUEST, LEAD, dm_channel
from tests.history import past_post, past_quarter, remember
from tests.privacy import BOARD, add_channels
from tests.team import START, asked_of

BRIEF = "3 posts on Bluesky about our smart bottle"
LESSON = "End on the last fact, with no closing question."


def last_asked(team, role):
    return team.requests(role)[-1].messages[-1]["content"]


async def test_a_plan_uses_what_did_better_and_says_from_how_many_posts(team):
    await remember(team, *past_quarter(START, times=3))
    plan = await (await team.mention(BRIEF)).plan()
    assert plan.text.count("Bluesky thread") == 3
    assert plan.text.count(", 18:00") == 3
    found = [line for line in plan.text.splitlines() if "× the engagement" in line]
    assert sorted(line.split(" got ")[0] for line in found) == [
        "Multi-part threads",
        "Posts at 18:00",
    ]
    assert all(" posts against " in line and "for 3 of 3 posts" in line for line in found)
    for role in ("manager", "planner"):
        for words in ("By account", "By hour", "By format", "Our best posts", "A note on bottles"):
            assert words in last_asked(team, role)

    plan = await (await team.mention(f"{BRIEF}, Tue and Thu at 9am")).plan()
    assert plan.text.count(", 09:00") == 3
    assert "This plan does not use that." in plan.text


async def test_no_results_add_nothing_and_few_or_even_ones_claim_nothing(team):
    await remember(team, past_post(START - timedelta(days=1), None))
    plan = await (await team.mention(BRIEF)).plan()
    assert "results" not in plan.text + last_asked(team, "manager") + last_asked(team, "planner")
    assert "as asked" not in repr(team.requests("manager")[-1])

    lucky = [past_post(START.replace(day=day, hour=18), 900) for day in (2, 9, 16)]
    await remember(team, *lucky, *(past_post(START.replace(day=day), 9) for day in (3, 10, 17)))
    plan = await (await team.mention(BRIEF)).plan()
    assert "6 of the 20 that it takes. This plan relies on no such pattern." in plan.text
    assert "18:00" not in plan.text

    await remember(team, *past_quarter(START))
    plan = await (await team.mention(BRIEF)).plan()
    assert "In 66 posts, no hour, format or angle did better" in plan.text


async def edit(team, words, channel=CHANNEL):
    card = await team.written("one post on X about our bottle, on 20 May", channel=channel)
    assert not await card.fill("Edit", copy0=words)
    await (await card.shows(words)).click("Approve")
    await card.shows("Approved by")


async def test_an_edit_that_keeps_coming_is_offered_once_and_kept_by_a_click(idle_team):
    add_channels((team := idle_team).slack)
    await team.start()
    habits = [{"edits": [1, 2, 3], "lesson": LESSON}, {"edits": [1, 1, 2, 9], "lesson": "Shout."}]
    team.model.script(Reply(json.dumps({"habits": habits})), 9, asked_of("coach"))
    for channel in (BOARD, dm_channel(LEAD)):
        await edit(team, "A secret bottle.", channel)
    for words in ("A blue bottle.", "A green bottle."):
        await edit(team, words)
    await team.pass_time(days=1)
    assert not team.top_level(CHANNEL, "similar change")
    await edit(team, "A red bottle.")
    await team.pass_time(days=1)
    (offer,) = team.top_level(CHANNEL, "similar change")
    assert "3 recent drafts" in offer.text
    assert LESSON in offer.text
    assert "secret" not in last_asked(team, "coach")
    assert not await entries_for(team.store, f"{CHANNEL}:")

    assert "Only full members" in await offer.refusal("Keep it", GUEST)
    await offer.click("Keep it")
    assert "already kept" in await offer.refusal("Keep it")
    await edit(team, "A grey bottle.")
    assert LESSON in last_asked(team, "creator")
    await team.pass_time(days=1)
    assert not team.top_level(CHANNEL, "similar change")


async def test_a_threads_own_reply_is_not_engagement(team):
    unread = [
        past_post(post.at, 0, post.text, comments=int(post.is_thread), is_thread=post.is_thread)
        for post in past_quarter(START)
    ]
    await remember(team, *unread)
    assert "In 60 posts, no hour, format" in (await (await team.mention(BRIEF)).plan()).text


async def test_results_that_were_pasted_in_reach_the_next_plan(team):
    card = await team.approved("Home workers, this one is for you")
    await team.pass_time(minutes=5)
    await card.thread.reminders()[0].click("Posted")
    await card.shows("Posted by")
    await team.reply_to(card.thread, "results for post 1: went mad, 19 signups")
    team.advance(days=1)
    plan = await (await team.mention("3 posts on X about our bottle")).plan()
    assert "I read your notes on how 1 earlier post did." in plan.text
    asked = last_asked(team, "manager")
    assert "Home workers" in asked
    assert "went mad, 19 signups" in asked
