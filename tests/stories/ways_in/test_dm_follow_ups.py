"""Messages in a DM's main box that follow an earlier thread."""

from bot.inbox.arrivals import Arrival
from copydesk.posts.saving import thread_posts
from sandbox.slack import LEAD, WRITER, dm_channel
from tests.privacy import SALES
from tests.stories.ways_in.helpers import DM, EXACT, directly


async def followed_by(team, text="help", **options):
    """The thread that a message sent now may continue."""
    ts = await team.slack.say(LEAD, DM, text, **options)
    await team.quiet()
    return (await team.store.get(Arrival, f"{DM}:{ts}")).follows


async def test_a_message_in_the_main_box_follows_the_latest_thread_for_an_hour(team):
    assert await followed_by(team) == ""
    latest = await directly(team, EXACT)
    await latest.card("*Post 1")
    assert await followed_by(team, thread_ts=latest.ts) == ""
    team.advance(minutes=59)
    assert await followed_by(team) == latest.id
    team.advance(minutes=61)
    assert await followed_by(team) == ""


async def test_a_click_or_a_reminder_makes_its_thread_the_latest(team):
    thread = await directly(team, "post this on X today at 3pm, word for word: Hello!")
    card = await thread.card("*Post 1")
    team.advance(hours=1, minutes=30)
    await card.click("Approve")
    assert await followed_by(team) == thread.id
    await team.pass_time(hours=1, minutes=30)
    assert thread.reminders()
    assert await followed_by(team) == thread.id


async def test_nothing_follows_across_people_or_in_a_channel(team):
    await (await directly(team, EXACT)).card("*Post 1")
    theirs = await team.slack.say(WRITER, dm_channel(WRITER), "help")
    mention = await team.mention("help", channel=SALES)
    await team.quiet()
    for id in (f"{dm_channel(WRITER)}:{theirs}", mention.id):
        assert (await team.store.get(Arrival, id)).follows == ""


async def test_follow_ups_are_answered_in_their_thread_even_when_sent_in_a_rush(team):
    team.advance(minutes=3)
    hold = team.slack.hold("users.info")
    first = await directly(team, EXACT)
    later = []
    for text in ("thanks", "hold post 1", "undo"):
        await team.slack.until(lambda: not team.slack.unacked)
        later.append(await directly(team, text))
    thanks, held, undone = later
    await team.slack.until(lambda: not team.slack.unacked)
    hold.release()
    await first.card("I am holding")
    await team.quiet()
    assert [card.text for card in thanks.cards()] == ["You're welcome."]
    for follow_up in (held, undone):
        (pointer,) = follow_up.cards()
        assert "follow-up" in pointer.text
        assert f"thread_ts={first.ts}" in pointer.text
        assert first.cards(f"thread_ts={follow_up.ts}")
    assert not (await thread_posts(team.store, first.id))[0].hold

    await team.slack.say(LEAD, DM, "skip post 1", held.ts)
    await first.card("I skipped post 1")


async def test_the_reader_says_whether_a_new_request_joins_the_latest_thread(team):
    first = await directly(team, EXACT)
    await first.card("*Post 1")
    another = {"kind": "write", "count": 1, "networks": ["LinkedIn"]}
    await directly(team, team.reads("and one for LinkedIn", another, continues_thread=True))
    await first.card("*Post 2")
    await (await directly(team, "one post on X about our new lid")).card("*Post 1")
    assert len(first.posts()) == 2
