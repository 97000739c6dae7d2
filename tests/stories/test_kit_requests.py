"""What a reading may do to the kit at once, what takes a click, and what is left afterwards."""

import pytest

from copydesk.campaigns.campaign import Campaign
from copydesk.kit.history import last_change
from copydesk.kit.proposals import Proposal
from copydesk.kit.records import load_kit
from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Reply
from sandbox.slack import GUEST, WRITER
from tests.team import asked_of

pytestmark = pytest.mark.slow


async def kit(team):
    await team.quiet()
    return [(entry.kind, entry.text) for entry in (await load_kit(team.store, "workspace")).entries]


async def state(team, card):
    await team.quiet()
    return (await thread_posts(team.store, card.thread.id))[0].state


async def approved(team, copy, brief=""):
    team.model.script(Reply(copy), when=asked_of("creator"))
    card = await team.written(f"one post on X about our bottle, tomorrow. {brief}")
    await card.click("Approve")
    return await card.shows("Approved by")


async def test_a_swap_and_a_rule_said_in_passing_hold_at_once_and_can_be_undone(team):
    team.model.script(Reply("Made for our customers."), times=None, when=asked_of("creator"))
    thread = (await team.written()).thread
    await thread.say(team.reads("from now on, say members, not customers", {"kind": "teach"}))
    card = await thread.card("Write “members”, not “customers”.", "Undo")
    assert [block["type"] for block in card.message["blocks"]].count("actions") == 1
    team.model.script(Reply('{"voice": ["keine Emojis"]}'), when=asked_of("kit sorter"))
    await thread.say(team.reads("übrigens: keine Emojis, danke", {"kind": "teach"}))
    await thread.card("keine Emojis", "Undo")
    assert (await team.written()).copy == "Made for our members."
    assert team.requests("creator", "keine Emojis")

    await thread.say("wait no")
    await thread.card("click Undo")
    assert len(await kit(team)) == 2, "a reading alone forgets nothing"
    await thread.say("undo")
    await thread.card("I took that change")
    assert "Guests" in await card.refusal("Undo", GUEST)
    await card.click("Undo")
    assert "Undo" not in (await card.shows("Undone")).buttons
    assert await kit(team) == []


async def test_a_guide_starts_no_campaign_and_its_undo_spares_what_was_known(team):
    await team.teach("remember: It floats.")
    guide = "It floats.\nIt glows.\nIt holds 1 L.\n\nVoice: dry\nBanned words: epic"
    words = team.reads("our new guide, have a read", {"kind": "teach", "from_files": True})
    card = await team.teach(words, files=[("guide.md", guide.encode())])
    assert "Facts: 3  ·  Voice: 1  ·  Banned words: 1" in card.text
    assert not await team.store.find(Campaign, card.thread.id)
    assert not team.requests("manager")

    before = await last_change(team.store)
    await card.click("Undo")
    assert await kit(team) == [("fact", "It floats.")]
    assert await last_change(team.store) == before + 1, "the posts are swept once"


async def test_no_reading_alone_costs_an_approval(team):
    await team.teach("remember: our bottle is made of steel")
    card = await approved(team, "Epic steel, for just $49.", "It costs $49.")
    for words, shown in (
        ("it is now made of glass", "made of steel” with “our bottle is made of glass”"),
        ("the price is now $59", "*Facts*\nthe price is now $59"),
        ("never say epic", "*Banned words*\nepic"),
        ("X limit: 10", "*Limits*\nX limit: 10"),
        ("forget steel", "Forget “our bottle is made of steel”"),
    ):
        preview = await (await team.mention(words)).card(shown, "Apply")
        assert "For the workspace" in preview.text
    assert await kit(team) == [("fact", "our bottle is made of steel")]

    for words in ("never say cheap", "X limit: 500", "remember: the lid is cork"):
        await (await team.mention(words)).card("*Remembered", "Undo")
    assert await state(team, card) == "scheduled"
    await preview.click("Apply")
    assert await state(team, card) == "draft"


async def test_a_guests_words_reach_the_kit_only_by_a_members_click(team):
    thread = await team.mention("the bottle cures colds", GUEST)
    await thread.card("only the stand-in")
    await thread.say(
        team.reads("noted", {"kind": "teach", "words": {"begins": "the bottle cures"}})
    )
    await thread.card("cures colds", "Apply")
    assert await kit(team) == []


async def test_repeating_news_of_a_change_takes_a_click_too(team):
    await team.teach("the price is now $59")
    card = await approved(team, "Just $49.", "Today it costs $49.")
    await (await team.mention("the price is now $59")).card(button="Apply")
    assert await state(team, card) == "scheduled"


async def test_undoing_a_fact_that_an_approved_post_relies_on_is_shown_first(team):
    taught = await team.teach("remember: our bottle costs $49")
    card = await approved(team, "Just $49.")
    await taught.click("Undo")
    preview = await taught.thread.card("Forget “our bottle costs $49”", "Apply")
    assert (len(await kit(team)), await state(team, card)) == (1, "scheduled")
    await preview.click("Apply")
    assert (await kit(team), await state(team, card)) == ([], "draft")


async def test_a_preview_is_applied_once_and_only_while_it_is_true(team):
    await team.teach("remember: Price: $49")
    first, second, forget, cancelled = [
        await (await team.mention(words)).card(button="Apply")
        for words in ("the price is now $59", "the price is now $69", *["forget the price"] * 2)
    ]
    await cancelled.click("Cancel")
    await cancelled.shows("Cancelled by")
    assert "already cancelled" in await cancelled.refusal("Apply")
    assert "Only full members" in await first.refusal("Apply", GUEST)
    await first.click("Apply", WRITER)
    await first.shows("Applied by")
    assert "already done" in await first.refusal("Apply")
    for stale in (second, forget):
        assert "Things changed" in await stale.refusal("Apply")
    assert await kit(team) == [("fact", "Price: $59")]


async def test_what_is_forgotten_stays_only_in_the_replies_that_slack_shows(team):
    asks = {"kind": "unclear", "question": "Shall I keep that?", "choices": ["Keep it"]}
    thread = await team.mention(team.reads("our bottle is made of zircon", asks))
    team.reads("Keep it", {"kind": "teach", "words": {"begins": "our bottle"}})
    await (await thread.card(button="Keep it")).click("Keep it")
    await thread.taught()
    await thread.say("the bottle is now made of zinc")
    await thread.apply("zinc")
    await thread.say("what do you remember about zinc?")
    assert "holds more" not in (await thread.card("From the brand kit")).text
    for decide in ("Cancel", "undo", "Apply"):
        await thread.say("forget zinc")
        preview = await thread.card("Forget “", "Apply")
        await (thread.say(decide) if decide == "undo" else preview.click(decide))
        await team.quiet()
    assert await kit(team) == []

    stored = await team.store._backend.dump()
    holding = {w.key.table for w in stored if "zinc" in w.json or "zircon" in w.json}
    assert holding == {"kit_card"}
    await thread.say("hello")
    await thread.card("Hello!")
    assert "made of z" not in str(team.requests("reader")[-1].messages)


async def test_a_preview_that_nobody_decides_expires(team):
    thread = await team.mention("the price is now $59")
    await thread.card(button="Apply")
    team.advance(days=31)
    await team.start()
    async for _ in team.store.changes(Proposal, every=0.05):
        if not await team.store.find(Proposal, thread.id):
            break
    assert "has expired" in await thread.cards()[-1].refusal("Apply")


async def test_exact_words_from_an_earlier_message_arrive_whole(team):
    words = "Cold all day. " * 200 + "The end."
    thread = await team.mention(team.reads(f"a thought: {words}", {"kind": "ask"}))
    await team.quiet()
    post = {"kind": "post_exactly", "networks": ["LinkedIn"], "words": {"begins": "Cold all"}}
    await thread.say(team.reads("put that on LinkedIn as it is", post))
    assert (await thread.card("*Post 1")).copy == words
