"""What an edit to a message does."""

import pytest

from sandbox.slack import CHANNEL, LEAD
from tests.stories.ways_in.helpers import (
    DM,
    EXACT,
    NEWS,
    directly,
    whispered,
)
from tests.team import Thread


@pytest.mark.parametrize(("channel", "mention"), [(CHANNEL, "@Copydesk "), (DM, "")])
async def test_an_edit_does_nothing_and_is_explained_once(team, channel, mention):
    ts = await team.slack.say(LEAD, channel, mention + EXACT)
    thread = Thread(team.slack, channel, ts)
    await thread.card("*Post 1")
    for ending in (" Try it.", " Try it now."):
        await team.slack.edit(LEAD, channel, ts, mention + EXACT + ending)
        await team.slack.redeliver(channel, ts)
        await team.quiet()
    assert [post.copy for post in thread.posts()] == ["Offline mode has landed!"]
    (told,) = await thread.until(lambda: whispered(team))
    assert "new message" in told["text"]
    assert "thread_ts" not in told


async def test_an_edited_reply_is_explained_in_its_thread(team):
    card = await team.draft()
    ts = await card.thread.say("help")
    await team.quiet()
    await team.slack.edit(LEAD, CHANNEL, ts, "@Copydesk skip post 1")
    await team.quiet()
    (told,) = await card.thread.until(lambda: whispered(team))
    assert told["thread_ts"] == card.thread.ts
    assert "Approve" in card.thread.posts()[0].buttons


async def test_an_edit_that_adds_the_mention_is_a_new_message(team):
    ts = await team.slack.say(LEAD, CHANNEL, EXACT)
    await team.slack.edit(LEAD, CHANNEL, ts, f"@Copydesk {EXACT}")
    thread = Thread(team.slack, CHANNEL, ts)
    await thread.card("*Post 1")
    await team.slack.redeliver(CHANNEL, ts)
    await team.quiet()
    assert len(thread.posts()) == 1
    assert not whispered(team)


async def test_a_links_preview_and_the_bots_own_updates_are_not_edits(team):
    thread = await directly(team, EXACT)
    card = await thread.card("*Post 1")
    await team.slack.unfurl(DM, thread.ts, "https://example.com/teal", NEWS)
    await card.click("Approve")
    await card.shows("Approved by")
    await team.quiet()
    assert not whispered(team)
    assert not thread.cards("An app sent this")
