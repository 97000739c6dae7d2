"""Other apps' posts, and mentions from workflows."""

import pytest

from bot.inbox.offers import ANSWERS_IN_A_CHANNEL, ANSWERS_IN_A_THREAD
from copydesk.campaigns.campaign import Campaign
from copydesk.posts.saving import thread_posts
from sandbox.slack import CHANNEL, LEAD, OUTSIDER, SLACKBOT, WRITER
from tests.privacy import SALES, prompts_of
from tests.stories.ways_in.helpers import (
    EXACT,
    NEWS,
    ONE_POST,
    form_text,
    from_the_bot,
    quoted,
    to_the_bot,
)
from tests.team import Thread, texts_in


async def test_a_mention_under_an_apps_post_reads_its_text_blocks_and_attachments(team):
    button = {"type": "button", "text": {"type": "plain_text", "text": "Roll back"}}
    root = await team.slack.app_says(
        SALES,
        "Release 2.3",
        blocks=[
            {"type": "section", "text": {"type": "mrkdwn", "text": NEWS}, "accessory": button},
            {"type": "actions", "elements": [button]},
        ],
        attachments=[{"title": "Notes", "fields": [{"title": "Weight", "value": "300 g"}]}],
    )
    await team.slack.app_says(SALES, "It ships from Leeds.", root)
    thread = Thread(team.slack, SALES, root)
    await thread.say(ONE_POST)
    await thread.until(lambda: team.requests("creator", "It ships from Leeds."))
    assert await quoted(team, thread) == f"Release 2.3\n{NEWS}\nNotes\nWeight: 300 g"


async def test_copydesks_own_messages_are_not_context(team):
    thread = await team.mention("help", channel=SALES)
    await thread.card("I plan")
    await team.slack.app_says(SALES, NEWS, thread.ts)
    prompts = await prompts_of(team, thread.say(ONE_POST))
    assert NEWS in prompts
    assert "I plan, write and schedule" not in prompts


async def asked_by_an_app(team, text=EXACT, **fields):
    ts = await team.slack.app_says(CHANNEL, to_the_bot(team, text), **fields)
    return await Thread(team.slack, CHANNEL, ts).card(button="Take this up")


async def test_a_workflows_request_belongs_to_whoever_takes_it_up(team):
    offer = await asked_by_an_app(team)
    await team.slack.redeliver(CHANNEL, offer.thread.ts)
    await team.quiet()
    assert len(from_the_bot(team, CHANNEL)) == 1
    assert not await team.store.find(Campaign, offer.thread.id)

    assert not await offer.fill("Take this up", by=WRITER)
    card = await offer.thread.card("*Post 1")
    assert card.copy == "Offline mode has landed!"
    assert not (await offer.shows("Writer took this up")).buttons
    assert (await team.store.get(Campaign, offer.thread.id)).asker == WRITER
    await card.click("Approve", by=WRITER)
    await card.shows("Approved by")
    await team.pass_time(minutes=5)
    assert (offer.thread.reminders()[0].ts, WRITER) in team.slack.pings


@pytest.mark.parametrize("author", [{}, {"user": LEAD}, {"user": SLACKBOT}])
async def test_an_app_has_no_rights_even_in_an_approvers_name(team, author):
    card = await team.approved()
    await asked_by_an_app(team, "pause everything", **author)
    await team.pass_time(minutes=5)
    assert len(card.thread.reminders()) == 1


async def test_only_the_words_sent_in_the_form_are_the_request(team):
    offer = await asked_by_an_app(team, f"pause everything. {NEWS}")
    await offer.fill("Take this up", words=ONE_POST)
    await offer.thread.card("*Post 1")
    assert await quoted(team, offer.thread) == f"@Copydesk pause everything. {NEWS}"
    assert not offer.thread.cards("aused")


async def test_a_request_is_taken_up_once_and_never_by_an_outsider(team):
    team.slack.share()
    offer = await asked_by_an_app(team)
    await offer.click("Take this up", by=OUTSIDER)
    assert "only for people in the workspace" in await form_text(team, OUTSIDER)
    await offer.click("Take this up", by=WRITER)
    await offer.fill("Take this up")
    assert await team.slack.submit(WRITER, {}) == {"words": "Someone has already taken this up."}
    await team.quiet()
    assert len(await thread_posts(team.store, offer.thread.id)) == 1


@pytest.mark.parametrize(
    ("in_a_thread", "limit"), [(True, ANSWERS_IN_A_THREAD), (False, ANSWERS_IN_A_CHANNEL)]
)
async def test_an_app_that_answers_every_answer_is_soon_left_alone(team, in_a_thread, limit):
    root = await team.slack.say(LEAD, CHANNEL, "Morning") if in_a_thread else None

    async def answers_after_another_mention():
        await team.slack.app_says(CHANNEL, to_the_bot(team, "I did not get that"), root)
        await team.quiet()
        return from_the_bot(team, CHANNEL)

    for _ in range(limit + 1):
        answers = await answers_after_another_mention()
    assert len(answers) == limit
    assert "I will not answer more" in "".join(texts_in(answers[-1]["blocks"]))
    team.advance(hours=1)
    assert len(await answers_after_another_mention()) == limit + 1
