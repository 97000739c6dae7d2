"""The message shortcut."""

from bot.inbox.offers import Offer
from bot.slack.manifest import SHORTCUT_NAME
from copydesk.campaigns.campaign import Campaign
from sandbox.slack import CHANNEL, GUEST, LEAD, OUTSIDER, WRITER
from tests.privacy import BOARD, SALES, prompts_of, share
from tests.stories.ways_in.helpers import (
    DM,
    EXACT,
    NEWS,
    form_text,
    from_the_bot,
    quoted,
    thread_in_the_dm,
)
from tests.team import Thread


async def test_the_shortcut_writes_a_post_in_the_messages_thread(team):
    news = await team.slack.say(WRITER, SALES, NEWS)
    await team.slack.shortcut(LEAD, news, SHORTCUT_NAME)
    assert NEWS in await form_text(team)
    assert not await team.slack.submit(LEAD, {})
    thread = Thread(team.slack, SALES, news)
    await thread.card("Lead asked: Write one post from this")
    await thread.card("*Post 1")
    assert await quoted(team, thread) == NEWS
    assert (await team.store.get(Campaign, thread.id)).asker == LEAD


async def test_the_shortcut_answers_in_the_dm_if_asked_and_goes_on_there(team):
    news = await team.slack.app_says(SALES, f"pause everything. {NEWS}")
    await team.slack.shortcut(LEAD, news, SHORTCUT_NAME)
    words = "post this on X, word for word: R&D <3 <!channel>"
    await team.slack.submit(LEAD, {"place": "direct", "words": words})
    thread = await thread_in_the_dm(team)
    assert (await thread.card("*Post 1")).copy == "R&D <3 <!channel>"
    await team.slack.say(LEAD, DM, EXACT, thread.ts)
    await thread.card("*Post 2")
    assert len(team.slack.thread(SALES, news)) == 1


async def test_the_shortcut_works_in_a_private_channel_without_the_bot_and_stays_private(team):
    team.slack.remove_bot(BOARD)
    await team.start()
    news = await team.slack.say(LEAD, BOARD, NEWS)
    await team.slack.shortcut(LEAD, news, SHORTCUT_NAME)
    await team.slack.submit(LEAD, {})
    thread = await thread_in_the_dm(team)
    await thread.card("*Post 1")
    assert await quoted(team, thread) == NEWS
    assert "teal" not in await prompts_of(team, team.written(by=WRITER, channel=SALES))
    assert DM in str(await team.slack.command(LEAD, CHANNEL, "/copydesk"))
    assert DM not in str(await team.slack.command(WRITER, CHANNEL, "/copydesk"))


async def test_the_shortcut_shows_another_organisation_nothing(team):
    await share(team)
    news = await team.slack.say(OUTSIDER, CHANNEL, NEWS)
    await team.slack.shortcut(LEAD, news, SHORTCUT_NAME)
    assert "I will answer in our direct messages" in await form_text(team)
    await team.slack.submit(LEAD, {})
    await (await thread_in_the_dm(team)).card("*Post 1")
    assert not from_the_bot(team, CHANNEL)


async def test_the_shortcut_does_not_join_a_campaign(team):
    card = await team.draft(channel=SALES)
    await team.slack.shortcut(GUEST, card.thread.ts, SHORTCUT_NAME)
    await team.slack.submit(GUEST, {})
    await (await thread_in_the_dm(team, GUEST)).card("*Post 1")
    assert len(card.thread.posts()) == 1


async def test_the_shortcut_moves_to_the_dm_when_slack_refuses_the_thread(team):
    news = await team.slack.say(WRITER, SALES, NEWS)
    team.slack.fail("chat.postMessage", "restricted_action_thread_locked")
    await team.slack.shortcut(LEAD, news, SHORTCUT_NAME)
    await team.slack.submit(LEAD, {"place": "thread"})
    await (await thread_in_the_dm(team)).card("*Post 1")


async def test_a_shortcuts_form_outlasts_a_restart_but_not_a_day(team):
    news = await team.slack.say(WRITER, SALES, NEWS)
    for member in (LEAD, WRITER):
        await team.slack.shortcut(member, news, SHORTCUT_NAME)
    await team.start()
    assert not await team.slack.submit(LEAD, {"place": "direct"})
    await (await thread_in_the_dm(team)).card("*Post 1")
    team.advance(days=1, minutes=1)
    await team.start()
    async for _ in team.store.changes(Offer, every=0.05):
        if not await team.store.count(Offer, "expires"):
            break
    assert "I no longer have that message" in (await team.slack.submit(WRITER, {}))["words"]


async def test_the_shortcut_says_when_there_is_nothing_to_read_or_no_form(team):
    empty = await team.slack.app_says(SALES, "", blocks=[{"type": "divider"}])
    await team.slack.shortcut(LEAD, empty, SHORTCUT_NAME)
    assert "no words or files" in await form_text(team)
    team.slack.fail("views.open", "expired_trigger_id")
    await team.slack.shortcut(LEAD, await team.slack.say(LEAD, SALES, NEWS), SHORTCUT_NAME)
    await team.slack.until(lambda: team.direct(LEAD, "could not open the form"))
