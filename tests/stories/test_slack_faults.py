"""No message is lost or doubled, whatever happens on the wire."""

import pytest
from slack_sdk.web.async_client import AsyncWebClient

from bot.sending.budget import Rate
from sandbox.slack import CHANNEL
from tests.team import BRIEF, QUICK

pytestmark = pytest.mark.slow


def is_a_reminder(args):
    return "time to post" in args["text"]


@pytest.mark.parametrize(
    "how", ["drop_response", "drop_request", "http_500", "ratelimited", "internal_error"]
)
async def test_a_reminder_arrives_once(team, how):
    team.slack.fail("chat.postMessage", how, when=is_a_reminder)
    team.slack.fail("conversations.replies", "http_500")
    thread = (await team.approved(when="on X")).thread
    reminder = await thread.card("time to post")
    await team.quiet()
    assert len(thread.reminders()) == 1
    await reminder.click("Posted")
    await reminder.shows("Posted by")


async def test_a_campaign_whose_every_answer_is_lost_has_no_doubles(team):
    team.slack.fail("chat.postMessage", "drop_response", times=100)
    team.slack.fail("chat.update", "drop_response", times=3)
    thread = await team.drafted()
    assert len(thread.cards()) == 6  # plan, summary, three posts, calendar
    assert thread.cards("*Done.*")


async def test_an_update_that_lands_after_a_restart_does_not_leave_a_card_stale(team):
    card = await team.draft(when="on X in 60 minutes")
    on_its_way = team.slack.delay("chat.update", lambda args: "Approved by" in str(args))
    await card.click("Approve")
    await on_its_way.reached()
    await team.start()
    await (await card.shows("Approved by")).click("Skip")
    await card.shows("Skipped")
    await team.quiet()
    on_its_way.release()
    await card.shows("Approved by")
    team.advance(minutes=1)
    await card.shows("Skipped")


async def test_a_reminder_overtaken_while_it_waits_is_never_sent(team):
    team.slack.fail("chat.postMessage", "ratelimited", times=1000, when=is_a_reminder)
    card = await team.approved(when="on X")
    await (await card.shows("Due now")).click("Skip")
    await team.quiet()
    assert not card.thread.reminders()


async def test_a_mention_that_arrives_only_as_a_retry_is_handled(team):
    await team.stop()
    thread = await team.mention(BRIEF)
    await team.start()
    await thread.plan()


async def test_a_mention_outlasts_a_failing_look_up_of_its_author(team):
    team.slack.fail("users.info", "http_500", times=2)
    await (await team.mention(BRIEF)).plan()


async def test_a_deleted_card_comes_back_when_its_post_changes(team):
    card = await team.approved()
    client = AsyncWebClient(team.slack.bot_token, team.slack.api_url)
    await client.chat_delete(channel=CHANNEL, ts=card.ts)
    team.advance(minutes=5)
    assert (await card.thread.card("Due now")).ts != card.ts


async def test_a_message_that_slack_will_not_show_is_not_retried_for_ever(idle_team):
    await idle_team.start()
    idle_team.slack.fail("chat.postMessage", "invalid_blocks", 100, lambda a: "Try:" in str(a))
    await (await idle_team.mention("help")).card("Slack refused to show this message")
    await idle_team.quiet()


async def test_a_reminder_goes_ahead_of_cards_that_wait_for_the_channel(team, monkeypatch):
    card = await team.draft(when="on X")
    thread = await team.mention("10 posts on X about our bottle")
    plan = await thread.plan()
    await team.quiet()
    # The rate limit's clock stands still, so the channel takes one message each time it is moved.
    seconds = 0
    monkeypatch.setattr("bot.sending.budget.monotonic", lambda: seconds)
    await team.start(QUICK._replace(posts_per_channel=Rate(per_second=50, burst=1)))
    await plan.click("Approve plan")
    await thread.card("*Done.*")
    team.advance(minutes=1)  # By age alone, the reminder would come last.
    await card.click("Approve")
    await card.shows("Due now")
    assert not thread.posts()

    while not card.thread.reminders():
        before = len(team.slack.messages(CHANNEL))
        seconds += 1
        await thread.until(lambda before=before: team.slack.messages(CHANNEL)[before:])
    assert len(thread.posts()) < 10


@pytest.mark.parametrize(
    ("how", "answer"), [("internal_error", "*Post 1"), ("file_deleted", "would not give me a file")]
)
async def test_a_file_in_a_shared_channel_is_looked_up_or_said_to_be_gone(team, how, answer):
    team.slack.share()
    team.slack.fail("files.info", how)
    files = [("notes.md", b"The battery lasts 10 days.")]
    await (await team.mention("write one post on X about our bottle", files=files)).card(answer)
    assert bool(team.requests("creator", "From notes.md")) == (how == "internal_error")


async def test_a_card_that_can_no_longer_be_edited_is_posted_again(team):
    card = await team.draft()
    await team.quiet()
    team.slack.fail("chat.update", "edit_window_closed")
    await card.click("Approve")
    assert (await card.thread.card("Approved by")).ts != card.ts


async def test_a_refusal_names_the_file_that_could_not_be_read(team):
    words = team.reads("here is our spec sheet", {"kind": "teach", "from_files": True})
    thread = await team.mention(words, files=[("specs.pdf", b"%PDF-1.7 torn")])
    await team.quiet()
    (reply,) = thread.cards()
    assert "specs.pdf" in reply.text


async def test_many_messages_do_not_ask_about_their_channel_past_slacks_limit(team):
    await team.start(QUICK._replace(tier_3=Rate(per_second=0.0001, burst=2)))
    for _ in range(5):
        await (await team.mention("help")).card()
    assert [call.method for call in team.slack.calls].count("conversations.info") == 2
