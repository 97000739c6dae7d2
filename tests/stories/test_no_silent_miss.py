"""What cannot reach its thread reaches its person, and a backlog is one question."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.access.members import Member
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER
from scheduler.delivery import handle_alarm
from scheduler.moves.spacing import in_daytime
from scheduler.pauses.pausing import resume
from tests.publishers.postiz import PostizServer

pytestmark = pytest.mark.slow


def close_the_channel(team, error, methods=("chat.postMessage", "chat.update")):
    state = {"is_closed": True}
    for method in methods:
        team.slack.fail(
            method, error, 10**6, lambda a: state["is_closed"] and a["channel"] == CHANNEL
        )
    return state


@pytest.mark.parametrize(
    "error",
    [
        "restricted_action_read_only_channel",
        "restricted_action_thread_locked",
        "cannot_reply_to_message",
        "ekm_access_denied",
        "a_refusal_that_slack_adds_later",
    ],
)
async def test_a_reminder_that_the_channel_refuses_reaches_its_owner(team, error):
    card = await team.approved()
    await team.quiet()
    channel = close_the_channel(team, error)
    await team.pass_time(minutes=5)
    (reminder,) = team.direct(LEAD, "time to post")
    await reminder.click("Posted")
    await team.quiet()
    assert len(team.direct(LEAD, "will not let me write")) == 1

    channel["is_closed"] = False
    team.advance(minutes=10)
    await card.shows("Posted by")


async def test_a_reminder_that_may_have_arrived_says_so_when_it_comes_directly(team):
    card = await team.approved()
    await team.quiet()
    team.slack.fail("chat.postMessage", "drop_response")
    team.slack.fail("conversations.replies", "not_in_channel", 10**6)
    await team.pass_time(minutes=5)
    assert len(card.thread.reminders()) == 1
    (reminder,) = team.direct(LEAD, "time to post")
    assert "Post it only once" in reminder.text


async def test_a_refusal_that_cannot_be_shown_in_the_channel_comes_directly(team):
    card = await team.approved()
    close_the_channel(team, "restricted_action", ["chat.postEphemeral"])
    assert "Guests" in await card.refusal("Skip", GUEST)


async def test_the_channels_copy_of_a_reminder_leads_to_its_buttons(team):
    thread = (await team.approved(when="on X")).thread
    reminder = await thread.card("time to post")
    for text in (reminder.text, reminder.message["text"]):
        assert re.search(rf"<\S+thread_ts={thread.ts}\|Answer in the thread>", text)


async def test_a_publication_in_doubt_brings_a_nudge_and_then_goes_to_the_approver(team):
    async with PostizServer(clock=team.clock) as postiz:
        await team.start(**{name.lower(): value for name, value in postiz.settings.items()})
        postiz.is_paused = True
        card = await team.approved(when=f"on {postiz.network} in 5 minutes")
        await card.fill("Assign", member=WRITER)
        await team.pass_time(minutes=5)
        await team.pass_time(minutes=6)
        await card.shows("Please look")
        assert not team.direct(WRITER)
        await team.pass_time(minutes=30)
        assert len(team.direct(WRITER, "cannot tell whether")) == 1
        assert not team.direct(LEAD)
        await team.pass_time(minutes=30)
        await team.pass_time(hours=2)
        assert (len(team.direct(WRITER)), len(team.direct(LEAD, "no answer"))) == (1, 1)


async def test_spacing_out_at_night_previews_times_in_the_morning(team):
    cards = [await team.approved(f"News {letter}") for letter in "abc"]
    await team.stop()
    team.advance(hours=10, minutes=30)
    await team.start()
    await team.quiet()
    await team.top_level(CHANNEL, "fell due")[0].click("Space them out")
    await team.quiet()
    (preview,) = team.top_level(CHANNEL, "Move 3 posts")
    assert re.findall(r"→ Sat 27 Mar 2027, (\S+)", preview.text) == ["09:00", "11:00", "13:00"]
    assert all("Held back" in card.thread.posts()[0].text for card in cards)


async def test_a_preview_whose_first_time_has_passed_offers_new_times(team):
    cards = [await team.approved(f"News {letter}") for letter in "ab"]
    await team.stop()
    team.advance(hours=2)
    await team.start()
    await team.quiet()
    await team.top_level(CHANNEL, "fell due")[0].click("Space them out")
    await team.quiet()
    team.advance(minutes=6)
    (outdated,) = await team.slack.until(lambda: team.top_level(CHANNEL, "has passed"))
    await outdated.click("Show new times")
    (fresh,) = await team.slack.until(lambda: team.top_level(CHANNEL, "Move 2 posts"))
    await fresh.click("Apply")
    for card in cards:
        await card.shows("✅ Approved by")


@given(
    st.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from(["Europe/London", "America/Santiago", "Asia/Kathmandu", "Pacific/Auckland"]),
)
def test_a_spaced_post_is_never_at_night_nor_earlier(at, zone):
    moved = in_daytime(at, zone)
    assert at <= moved <= at + timedelta(hours=12)
    assert 7 <= moved.astimezone(ZoneInfo(zone)).hour < 22


async def test_a_resume_lets_out_none_of_the_posts_whose_timers_had_not_rung(team):
    card = await team.approved()
    (post,) = await team.store.scan(Post, "scheduled")
    copies = [post.but(id=f"copy{n}", card=f"copy{n}", number=n) for n in range(2, 131)]
    await team.store.run(save_posts, copies)
    await team.slack.command(LEAD, CHANNEL, "/copydesk pause")
    await team.quiet()
    await team.stop()
    team.advance(minutes=6)
    async with open_sqlite(team.folder) as backend:
        store, lead = (
            Store(backend, team.clock),
            Member(id=LEAD, name="Lead", zone="UTC", standing="approver"),
        )
        await store.run(resume, lead, team.clock())
        left = await store.scan(Post, "scheduled")
        assert left
        await store.run(handle_alarm, left[0].id)
    await team.start()
    await card.thread.card("130 posts fell due while everything was paused")
    assert (await team.store.count(Post, "missed"), card.thread.reminders()) == (130, [])


@pytest.mark.parametrize("is_paused", [False, True])
async def test_hundreds_of_overdue_posts_become_one_short_question(team, is_paused):
    await team.approved()
    (post,) = await team.store.scan(Post, "scheduled")
    copies = [post.but(id=f"copy{n}", card=f"copy{n}", number=n) for n in range(2, 131)]
    await team.store.run(save_posts, copies)
    if is_paused:
        await team.slack.command(LEAD, CHANNEL, "/copydesk pause")
        await team.quiet()
    await team.stop()
    team.advance(hours=3)
    await team.start()
    await team.quiet()
    if is_paused:
        await team.slack.command(LEAD, CHANNEL, "/copydesk resume")
    await team.slack.until(lambda: "fell due" in str(team.slack.messages(CHANNEL)))
    await team.quiet()
    assert await team.store.count(Post, "missed") == 130
    (question,) = [m for m in team.slack.messages(CHANNEL) if "fell due" in m["text"]]
    assert "130 posts" in question["text"]
    assert "And 100 more" in str(team.slack.messages(CHANNEL))
