"""Nothing goes out between the ack of a brake and its handling, however long that takes."""

import pytest

from copydesk.posts.post import Post
from sandbox.model.faults import Reply
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER
from scheduler import delivery
from tests.conftest import on_redis
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.mastodon import MastodonServer
from tests.team import asked_of

WORDS = "It costs $49."


def settings_of(server):
    return {name.lower(): value for name, value in server.settings.items()}


@pytest.fixture
async def service(request, team):
    async with getattr(request, "param", BlueskyServer)(clock=team.clock) as server:
        await team.start(**settings_of(server))
        yield server


class Outage:
    """`users.info` fails for one member, until it is ended."""

    def __init__(self, team, member=LEAD, how="http_500"):
        self.team, self.is_on = team, True
        team.slack.fail("users.info", how, 10**6, lambda a: self.is_on and a["user"] == member)

    async def outlasts(self, look_ups):
        def failures():
            return sum(c.method == "users.info" and bool(c.error) for c in self.team.slack.calls)

        before = failures()
        await self.team.slack.until(lambda: failures() >= before + look_ups, timeout=60)

    async def end(self):
        self.is_on = False
        await self.team.quiet()


async def ring(team):
    """Rings every alarm that is due, so that a test need not wait to see that none acts."""
    due = await team.store.scan(Post, "alarm", up_to=team.clock().timestamp())
    for post in due:
        await team.store.run(delivery.handle_alarm, post.id)
    return due


BRAKES = {
    "skip": lambda team, card: card.click("Skip"),
    "command": lambda team, card: team.slack.command(LEAD, CHANNEL, "/copydesk pause"),
    "message": lambda team, card: team.mention("pause everything"),
    "hold": lambda team, card: card.thread.say("hold post 1"),
    "new price": lambda team, card: card.thread.cards()[-1].click("Apply"),
}


@pytest.mark.parametrize("brake", BRAKES)
@pytest.mark.parametrize("network", ["Bluesky", "X"])
async def test_a_brake_holds_through_an_outage_and_a_restart(team, service, brake, network):
    await team.teach("remember: the price is $49")
    card = await team.approved(WORDS, f"on {network} in 5 minutes")
    await team.reply_to(card.thread, "the price is now $59")
    await team.pass_time(minutes=4)
    outage = Outage(team)
    await BRAKES[brake](team, card)
    await outage.outlasts(1)
    team.advance(minutes=1)
    assert await ring(team)
    await team.start(**settings_of(service))
    await outage.outlasts(10 if brake == "skip" else 2)
    assert await ring(team)
    await outage.end()
    assert (service.texts, card.thread.reminders()) == ([], [])
    assert ("Skipped" in card.thread.posts()[0].text) == (brake == "skip")


@on_redis
async def test_a_skip_holds_only_its_own_post_and_says_that_it_waits(team):
    skipped, other = await team.approved("One"), await team.approved("Two")
    await team.pass_time(minutes=4)
    outage = Outage(team, how="ratelimited")
    await skipped.click("Skip")
    await outage.outlasts(1)
    team.advance(minutes=1)
    await other.thread.card("time to post")
    await team.slack.until(lambda: "I will keep trying" in str(team.slack.ephemerals(LEAD)))
    await outage.end()
    assert not skipped.thread.reminders()


async def test_a_post_goes_out_once_a_brake_is_refused(team):
    card = await team.approved()
    outage = Outage(team, GUEST)
    await team.slack.command(GUEST, CHANNEL, "/copydesk pause")
    await outage.outlasts(1)
    team.advance(minutes=5)
    assert await ring(team)
    await outage.end()
    assert len(card.thread.reminders()) == 1


async def test_a_brake_from_an_account_that_slack_will_never_describe_is_refused(team):
    card = await team.approved()
    Outage(team, GUEST, how="access_denied")
    await team.slack.command(GUEST, CHANNEL, "/copydesk pause")
    await team.slack.until(lambda: "nothing was changed" in str(team.slack.ephemerals(GUEST)))
    await team.pass_time(minutes=5)
    assert len(card.thread.reminders()) == 1


async def test_a_pause_that_mentions_such_an_account_still_pauses(team):
    Outage(team, WRITER, how="access_denied")
    await (await team.mention("pause everything, @Writer")).card("paused everything")


async def test_an_owner_is_told_once_that_an_unhandled_brake_holds_their_post(team):
    card = await team.approved()
    outage = Outage(team, WRITER)
    await team.slack.command(WRITER, CHANNEL, "/copydesk pause")
    await outage.outlasts(1)
    team.advance(minutes=8)
    told = await card.thread.card("I am holding it back")
    assert LEAD in str(told.message)
    assert await ring(team)
    await outage.end()
    assert (len(card.thread.cards("I am holding it back")), card.thread.reminders()) == (1, [])


async def test_a_reminder_that_waits_for_slack_is_stopped_by_a_pause_not_yet_handled(team):
    is_busy = True
    team.slack.fail(
        "chat.postMessage", "ratelimited", 10**6, lambda a: is_busy and "time to" in a["text"]
    )
    card = await team.approved(when="on X")
    await card.shows("Due now")
    outage = Outage(team, WRITER)
    await team.slack.command(WRITER, CHANNEL, "/copydesk pause")
    await outage.outlasts(2)
    is_busy = False
    await outage.outlasts(7)
    await outage.end()
    assert not card.thread.reminders()


async def test_a_resume_that_is_handled_late_does_not_undo_a_later_pause(team):
    card = await team.approved(when="on X in 60 minutes")
    await card.thread.say("pause everything", WRITER)
    await team.pass_time(minutes=3)
    outage = Outage(team)
    await team.slack.command(LEAD, CHANNEL, "/copydesk resume")
    await outage.outlasts(1)
    team.advance(seconds=5)
    await card.thread.say("pause everything", WRITER)
    await card.thread.card("already paused")
    await outage.end()
    await team.slack.until(lambda: "paused after you resumed" in str(team.slack.ephemerals(LEAD)))
    await team.pass_time(minutes=60)
    assert not card.thread.reminders()


async def test_a_skip_from_before_a_move_still_skips(team):
    card = await team.approved()
    await card.fill("Move", day="2027-03-26", time="15:00")
    await card.shows("15:00")
    await card.click("Skip")
    await card.shows("Skipped")


@pytest.mark.parametrize("service", [MastodonServer], indirect=True)
async def test_a_skip_stops_the_second_try_of_a_post_in_doubt(team, service):
    card = await team.approved(WORDS, "on Mastodon in 5 minutes")
    service.refuse(500)
    await team.pass_time(minutes=5)
    await card.shows("Unknown")
    assert "may be live" in await card.refusal("Skip")
    for _ in range(7):
        await team.pass_time(minutes=1)
    assert (service.texts, card.thread.reminders()) == ([], [])


@pytest.mark.parametrize("service", [MastodonServer], indirect=True)
@pytest.mark.parametrize("answer", ["It is not", "It is live"])
async def test_an_answer_about_a_skipped_thread_in_doubt_brings_no_reminder(team, service, answer):
    team.model.script(Reply("One\n\n---\n\nTwo"), when=asked_of("creator"))
    card = await team.written("one thread on Mastodon about our bottle, in 5 minutes")
    await card.click("Approve")
    await card.shows("Approved by")
    service.refuse(500)
    await team.pass_time(minutes=5)
    await card.shows("Unknown")
    assert "may be live" in await card.refusal("Skip")
    for _ in range(7):
        await team.pass_time(minutes=1)
    await (await card.shows("Please look for part 1")).click(answer)
    await card.shows("Skipped")
    await team.quiet()
    assert (service.texts, card.thread.reminders()) == ([], [])


@pytest.mark.parametrize(
    ("words", "waits"), [("help", False), ("export csv", False), ("undo", True), ("hmm", True)]
)
async def test_a_due_post_waits_only_for_a_message_that_could_stop_it(team, words, waits):
    card = await team.approved()
    await team.pass_time(minutes=4)
    outage = Outage(team, WRITER, how="ratelimited")
    await card.thread.say(words, WRITER)
    await outage.outlasts(1)
    team.advance(minutes=1)
    await ring(team)
    (post,) = await team.store.scan(Post, f"thread:{card.thread.id}")
    assert (post.state != "due") == waits
