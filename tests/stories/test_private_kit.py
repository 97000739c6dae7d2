"""What is taught in a private place stays there until someone shares it."""

import pytest

from copydesk.kit.records import load_kit
from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Reply
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER, dm_channel
from tests.privacy import BOARD, PRIVATE, SALES, SUPPORT, add_channels, overview, prompts_of
from tests.team import asked_of, texts_in

pytestmark = pytest.mark.slow

SHARE = "Share with the workspace"


@pytest.fixture(autouse=True)
def channels(idle_team):
    add_channels(idle_team.slack)


async def kit(team, scope="workspace"):
    await team.quiet()
    return [entry.text for entry in (await load_kit(team.store, scope)).entries]


async def approved(team, copy, channel, by=LEAD):
    team.model.script(Reply(copy), when=asked_of("creator"))
    card = await team.written("one post on X about our bottle, tomorrow", channel=channel, by=by)
    await card.click("Approve")
    return await card.shows("Approved by")


async def state(team, card):
    await team.quiet()
    return (await thread_posts(team.store, card.thread.id))[0].state


@pytest.mark.parametrize("place", PRIVATE)
async def test_a_private_fact_holds_there_and_reaches_others_by_a_click(team, place):
    card = await team.teach("remember: our bottle is called Falcon", channel=place)
    assert "is private, so it stays here" in card.text
    assert "Falcon" in await prompts_of(team, team.written(channel=place))
    assert "Falcon" not in await prompts_of(team, team.written(channel=SALES))
    assert "Falcon" not in await overview(team, WRITER)

    await card.click(SHARE)
    assert SHARE not in (await card.shows("Remembered for the workspace")).buttons
    assert "Falcon" in await prompts_of(team, team.written(channel=SALES))
    assert await kit(team, place) == []
    assert "already shared" in await card.refusal(SHARE)


async def test_files_forms_and_lessons_stay_too(team):
    card = await team.teach("", files=[("embargo.txt", b"It ships in May.")], channel=BOARD)
    await card.fill("Add", words="It floats.")
    await card.fill("Add", files=[("more.txt", b"It glows.")])
    await card.thread.apply("It glows.")
    draft = await team.written(channel=BOARD)
    await draft.click("Skip")
    await (await draft.shows("Shall I learn")).fill("Remember", words="Hint at Falcon")
    assert await kit(team, BOARD) == [
        "It ships in May.",
        "It floats.",
        "It glows.",
        "Hint at Falcon",
    ]
    assert await kit(team) == []


async def test_a_channel_that_was_just_made_private_keeps_what_it_is_taught(team):
    await team.teach("remember: it is red", channel=SALES)
    team.slack.set_channel(SALES, "private_channel", [LEAD])
    await team.teach("remember: it ships in May", channel=SALES)
    assert await kit(team) == ["it is red"]


async def test_teaching_stays_put_when_slack_cannot_say_what_the_channel_is(team):
    team.slack.fail("users.conversations", "http_500", times=1000)
    await team.slack.until(lambda: any(call.error == "http_500" for call in team.slack.calls))
    team.slack.fail("conversations.info", "ratelimited", times=1000)
    card = await team.teach("remember: it ships in May", channel=SALES)
    assert "Slack did not tell me" in card.text
    assert await kit(team) == []


async def test_failed_looks_at_a_channel_do_not_keep_a_new_price_from_others(team):
    await team.teach("remember: Price: $49")
    card = await approved(team, "Just $49.", SALES)
    team.slack.fail("conversations.info", "ratelimited", times=1000)
    assert "for the workspace" in (await team.teach("the price is now $59")).text
    assert await state(team, card) == "draft"


async def test_failed_looks_do_not_open_a_channel_that_was_just_made_private(team):
    await team.teach("remember: it is red", channel=SALES)
    team.slack.fail("conversations.info", "ratelimited", times=1000)
    team.slack.set_channel(SALES, "private_channel", [LEAD])
    await team.teach("remember: it ships in May", channel=SALES)
    assert await kit(team) == ["it is red"]


@pytest.mark.parametrize("own", ["$12", "$49"])
async def test_the_workspaces_new_price_leaves_a_channels_own_alone(team, own):
    await team.teach("remember: Price: $49", channel=SUPPORT)
    await team.teach(f"remember for this channel: Price: {own}", channel=SALES)
    team.model.script(Reply(f"Just {own}."), when=asked_of("creator"))
    card = await team.written(f"one post on X, tomorrow. The price is {own}.", channel=SALES)
    await card.click("Approve")
    await card.shows("Approved by")
    await team.teach("the price is now $59", channel=SUPPORT)
    assert await state(team, card) == "scheduled"
    assert "$59" not in await prompts_of(team, team.written(channel=SALES))


async def test_a_private_correction_changes_nothing_elsewhere_until_it_is_shared(team):
    await team.teach("remember: Price: $49")
    public = await approved(team, "Just $49.", SALES)
    card = await (await team.mention("show the brand kit", channel=BOARD)).card("*Brand kit*")
    await card.fill("Correct", near="$49", words="Price: $19")
    card = await card.shows("Price: $19  (this channel)")
    asked = await prompts_of(team, team.written(channel=BOARD))
    assert ("$19" in asked, "Price: $49" in asked) == (True, False)
    assert (await kit(team), await state(team, public)) == (["Price: $49"], "scheduled")

    await card.click("Share this entry", near="$19")
    await public.shows("This has changed to: Price: $19")
    assert (await kit(team), await state(team, public)) == (["Price: $19"], "draft")


async def test_a_preview_made_in_private_is_not_applied_to_the_workspace(team):
    thread = await team.mention("the price is now $19", channel=BOARD)
    preview = await thread.card("For this conversation only", "Apply")
    team.slack.set_channel(BOARD, "public_channel", [LEAD])
    await team.teach("remember: it is red", channel=BOARD)
    assert "Things changed" in await preview.refusal("Apply")
    assert await kit(team) == ["it is red"]


async def test_words_that_were_corrected_meanwhile_are_not_shared_unseen(team):
    card = await team.teach("remember: it ships soon", channel=BOARD)
    await card.fill("Correct", words="It ships on 4 May")
    await card.shows("4 May")
    assert "changed after you saw it" in await card.refusal(SHARE)
    assert "Only full members" in await (
        await team.teach("remember for this channel: it is red")
    ).refusal(SHARE, GUEST)
    assert await kit(team) == []


async def test_forgetting_for_everyone_from_a_private_place_takes_a_click(team):
    await team.teach("remember: the discount is 10%")
    thread = await team.mention("forget the discount", channel=dm_channel(LEAD))
    await thread.card("For the workspace", "Apply")
    assert await kit(team) == ["the discount is 10%"]
    await thread.apply()
    assert await kit(team) == []


@pytest.mark.parametrize("words", ["the price is now $14", "remember: Price: $14"])
async def test_a_change_in_a_channel_with_its_own_kit_stays_there(team, words):
    await team.teach("remember: Price: $49")
    await team.teach("remember for this channel: Price: $12", channel=SALES)
    here = await approved(team, "Just $12.", SALES)
    elsewhere = await approved(team, "Just $49.", SUPPORT)
    assert "for this channel" in (await team.teach(words, channel=SALES)).text
    await here.shows("has changed to")
    assert (await state(team, here), await state(team, elsewhere)) == ("draft", "scheduled")
    assert (await kit(team), await kit(team, SALES)) == (["Price: $49"], ["Price: $14"])


async def test_the_commands_kit_buttons_answer_in_private_and_say_where_words_go(team):
    shown = await team.slack.command(LEAD, CHANNEL, "/copydesk")
    await team.slack.click(LEAD, shown, "Add")
    form = await team.slack.until(lambda: team.slack.modal(LEAD))
    assert "goes to the whole workspace" in "".join(texts_in(form))
    await team.slack.submit(LEAD, {"words": "It is red."})
    await team.slack.click(LEAD, shown, "Open the kit")
    await team.slack.until(lambda: team.direct(LEAD, "*Brand kit*"))
    assert await kit(team) == ["It is red."]
    assert team.slack.messages(CHANNEL) == []


async def test_a_guests_work_draws_only_on_their_channel(team):
    await team.teach("remember: our bottle costs $49 at Falcon. Never say epic.")
    await team.teach("remember for this channel: our bottle is teal", channel=SALES)

    async def work():
        thread = await team.drafted("2 posts on X about our bottle", by=GUEST, channel=SALES)
        assert "A guest started this" in (await thread.card("Plan:")).text
        await thread.say("what do we know about our bottle?", GUEST)
        await thread.say("make post 1 shorter", LEAD)
        await team.quiet()
        await thread.posts()[0].fill("Edit", GUEST, copy0="Epic: our bottle costs $1.")
        assert "$49" not in (await thread.posts()[0].shows("bans this")).text

    asked = await prompts_of(team, work())
    assert "teal" in asked
    assert not any(word in asked for word in ("Falcon", "$49", "epic"))


async def test_a_guest_who_is_handed_a_post_cannot_read_the_kit_through_its_checks(team):
    await team.teach("remember: our bottle costs $49")
    card = await team.written()
    await card.fill("Assign", member=GUEST)
    assert "Guests" in str(await card.fill("Edit", GUEST, copy0="Our bottle costs $1."))
    await card.fill("Edit", LEAD, copy0="Our bottle costs $1.")
    await card.shows("The facts say “our bottle costs $49”")


async def test_a_guests_post_is_stopped_by_a_changed_price_but_not_told_it(team):
    await team.teach("remember: Price: $49")
    team.model.script(Reply("Just $49."), when=asked_of("creator"))
    card = await team.written("one post on X about our bottle. It costs $49.", by=GUEST)
    await card.click("Approve")
    await card.shows("Approved by")
    await team.teach("the price is now $59", channel=SALES)
    await card.shows("no longer says")
    assert await state(team, card) == "draft"
    assert not card.thread.cards("$59")
