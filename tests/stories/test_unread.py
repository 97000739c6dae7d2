"""It stays safe while the reader is slow, down or rationed."""

import asyncio

import pytest

from copydesk.posts.post import Post
from sandbox.model.faults import Hold, HttpError
from sandbox.slack import GUEST, LEAD, OUTSIDER, WRITER, dm_channel
from scheduler import delivery
from tests.team import Thread, asked_of

UNREAD = "I could not read your message, so nothing has changed"


async def is_let_out(team, card):
    """Rings its alarm, so that a test need not wait to see that it does not act."""
    (post,) = await team.store.scan(Post, f"thread:{card.thread.id}")
    await team.store.run(delivery.handle_alarm, post.id)
    return (await team.store.get(Post, post.id)).state == "due"


@pytest.mark.parametrize("trouble", ["slow", "down"])
async def test_an_unread_message_offers_a_pause_a_form_and_a_retry(team, trouble):
    card = await team.approved(when="on X tomorrow at 9am")
    thread = card.thread
    await team.start(copydesk_reader_timeout=1)
    team.model.script(Hold() if trouble == "slow" else HttpError(503), times=None)
    reply = await team.reply_to(thread, "hold post 1")
    assert UNREAD in reply.text
    assert reply.buttons == ["Retry", "Pause everything", "Write one post myself"]

    form = {"words": "Sorry, <all> & sundry", "network": "linkedin", "day": "2027-03-29"}
    assert await reply.fill("Write one post myself", **form, time="10:30") == {}
    written = await thread.card("Post 2  ·  LinkedIn")
    assert (written.copy, "Mon 29 Mar 2027, 10:30" in written.text) == (form["words"], True)
    await reply.click("Pause everything")
    await thread.card("paused everything")
    for command, said in (("resume", "Resumed"), ("help", "Try:"), ("stop", "holding")):
        assert said in (await team.reply_to(thread, command)).text
    assert "took that back" in (await team.reply_to(thread, "undo")).text

    await team.start()
    team.model.clear_script()
    await reply.click("Retry")
    assert (await reply.shows("I am holding post 1")).buttons == ["Undo"]
    assert "already been retried" in await reply.refusal("Retry")


async def test_a_due_post_waits_a_minute_for_a_teammates_unread_message(team):
    held, other = await team.approved("One"), await team.approved("Two")
    team.advance(minutes=4)
    team.model.script(quick := Hold(), when=asked_of("reader", "hold post 1"))
    team.model.script(stuck := Hold(), when=asked_of("reader", "how are you"))
    await held.thread.say("hold post 1", WRITER)
    await team.mention("how are you", WRITER)
    await quick.reached()
    await stuck.reached()
    team.advance(minutes=1, seconds=59)
    assert not await is_let_out(team, held)
    assert not await is_let_out(team, other)
    quick.release()
    await held.thread.card("I am holding post 1")
    team.advance(seconds=1)
    await other.thread.card("time to post")
    assert not await is_let_out(team, held)


async def test_a_post_waits_for_no_outsider_and_for_a_guest_only_if_it_is_theirs(team):
    ours, theirs = await team.approved("Ours"), await team.approved("Theirs")
    await theirs.fill("Assign", member=GUEST)
    await team.pass_time(minutes=4)
    team.model.script(stuck := Hold(), times=None, when=asked_of("reader"))
    team.slack.share()
    await (await team.mention("hold everything", OUTSIDER)).card("only for people")
    for _ in range(2):
        await theirs.thread.say("hold post 1", GUEST)
    await stuck.reached()
    await team.slack.until(lambda: not team.slack.unacked)
    team.advance(minutes=1)
    await ours.thread.card("time to post")
    assert not await is_let_out(team, theirs)


async def test_a_follow_up_is_read_while_its_campaign_runs(team):
    team.model.script(writing := Hold(), when=asked_of("creator", "LinkedIn post"))
    thread = await team.running()
    await writing.reached()
    await (await thread.card("*Post 1")).click("Approve")
    await thread.say("hold post 1")
    await thread.card("I am holding post 1")
    assert not thread.cards("*Calendar*")
    writing.release()
    await thread.card("*Calendar*")
    await thread.posts()[0].shows("On hold")


async def test_a_stop_that_overtakes_an_unread_brief_still_stops_it(team):
    team.model.script(reading := Hold(), when=asked_of("reader"))
    team.model.script(writing := Hold(), when=asked_of("creator"))
    thread = await team.mention("one post on X about our smart bottle")
    await reading.reached()
    await thread.say("stop")
    await thread.card("I will stop as soon as")
    reading.release()
    await thread.card("Cancelled, so I will not")
    writing.release()
    await team.quiet()
    assert not thread.posts()


async def test_reading_is_rationed_apart_from_campaigns_and_never_blocks_a_pause(team):
    await team.start(copydesk_messages_per_hour=3, copydesk_campaigns_per_hour=1)
    for talk in ("hello", "what is coming up?"):
        await team.mention(talk)
    await team.quiet()
    thread = (await team.approved(when="on X tomorrow at 9am")).thread
    reply = await team.reply_to(thread, "hold post 1")
    assert "limit of 3 messages an hour" in reply.text
    assert len(team.requests("reader")) == 3
    assert "welcome" in (await team.reply_to(thread, "thanks", by=WRITER)).text
    assert "paused everything" in (await team.reply_to(thread, "pause everything", by=LEAD)).text
    team.advance(hours=1)
    await reply.click("Retry")
    await reply.shows("I am holding post 1")


class Slow:
    async def play(self, request, backend):
        await asyncio.sleep(0.4)
        async for event in backend.generate(request):
            yield event


@pytest.mark.slow
async def test_a_burst_waits_in_line_for_a_healthy_model(team):
    """Together they take longer than the limit, and each takes far less."""
    await team.start(copydesk_reader_timeout=6, copydesk_model_concurrency=1)
    team.model.script(Slow(), times=None)
    threads = [await team.mention("thanks") for _ in range(20)]
    await team.quiet()
    assert all(thread.cards("welcome") for thread in threads)


@pytest.mark.slow
async def test_a_burst_does_not_wait_in_line_for_a_stuck_model(team):
    """One after another, they would take 30 seconds."""
    await team.start(copydesk_reader_timeout=1, copydesk_model_concurrency=1)
    team.model.script(Hold(), times=None)
    threads = [await team.mention("thanks") for _ in range(30)]
    async with asyncio.timeout(20):
        for thread in threads:
            await thread.card(UNREAD)


@pytest.mark.parametrize("after_a_campaign", [False, True])
async def test_a_stop_in_the_main_box_stops_the_unread_brief_before_it(team, after_a_campaign):
    async def directly(text):
        return Thread(
            team.slack, dm_channel(LEAD), await team.slack.say(LEAD, dm_channel(LEAD), text)
        )

    if after_a_campaign:
        await (await directly("post this on X tomorrow at 9am, word for word: Hi!")).card("*Post 1")
        await team.quiet()
    team.model.script(reading := Hold(), when=asked_of("reader"))
    team.model.script(writing := Hold(), when=asked_of("creator"))
    thread = await directly("one post on X about our smart bottle")
    await reading.reached()
    await (await directly("stop")).card("follow-up")
    reading.release()
    await thread.card("Cancelled, so I will not")
    writing.release()
    await team.quiet()
    assert not thread.posts()
