"""What is planned in a private place shows only to its people, and all of theirs shows to them."""

import pytest

from bot.slack.manifest import REQUIRED_SCOPES
from copydesk.posts.post import Post
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER, dm_channel
from tests.privacy import (
    BOARD,
    SALES,
    SUPPORT,
    add_channels,
    home_shows,
    overview,
    prompts_of,
    share,
    went_out,
)
from tests.team import open_team

pytestmark = pytest.mark.slow

NINE = "on X tomorrow at 9am"
RESEARCH = "2 posts on X about offline mode"


@pytest.fixture(autouse=True)
def channels(idle_team):
    add_channels(idle_team.slack)


async def test_home_follows_who_is_in_a_channel_and_what_kind_it_is(team):
    await team.draft("Falcon lands", channel=BOARD)
    await team.approved("Spring sale", channel=SALES)
    await home_shows(team, WRITER, "Spring sale")
    assert "Falcon" not in await overview(team, WRITER)

    team.slack.set_channel(BOARD, "private_channel", [WRITER])
    team.slack.set_channel(SALES, "private_channel", [LEAD])
    await home_shows(team, WRITER, "Falcon")
    await home_shows(team, LEAD, "Falcon", is_there=False)
    shown = await overview(team, WRITER)
    assert "Spring sale" not in shown
    assert "No posts match" in shown


async def test_when_slack_cannot_list_members_people_keep_only_their_own_posts(team):
    team.slack.set_channel(BOARD, "private_channel", [LEAD, WRITER])
    await team.draft("Falcon lands", channel=BOARD)
    await home_shows(team, WRITER, "Falcon")
    team.slack.fail("conversations.members", "http_500", times=1000)
    await home_shows(team, WRITER, "Falcon", is_there=False)
    assert "Falcon" in await overview(team, LEAD)


@pytest.mark.parametrize("method", ["conversations.members", "users.conversations"])
async def test_someone_who_left_gets_nothing_back_while_slack_cannot_list(team, method):
    team.slack.set_channel(BOARD, "private_channel", [LEAD, WRITER])
    await team.draft("Falcon lands", NINE, by=WRITER, channel=BOARD)
    await home_shows(team, WRITER, "Falcon")
    team.slack.set_channel(BOARD, "private_channel", [LEAD])
    await home_shows(team, WRITER, "Falcon", is_there=False)
    await home_shows(team, LEAD, "Falcon")
    team.slack.fail(method, "http_500", times=10**6)
    await home_shows(team, LEAD, "Falcon", is_there=False)
    assert "Falcon" not in await overview(team, WRITER)


async def test_a_collision_with_a_private_post_is_only_another_post(team):
    await team.draft("Falcon lands", NINE, channel=BOARD)
    card = await (await team.draft("Sale", NINE, channel=SALES)).shows("Collides")
    assert "with another post" in card.text
    assert BOARD not in str(card.message)

    await team.draft("Sale", "on LinkedIn tomorrow at 9am", channel=SALES)
    card = await team.draft("Help", "on LinkedIn tomorrow at 9am", channel=SUPPORT)
    assert SALES in str((await card.shows("another campaign's")).message)


async def test_the_planner_avoids_a_private_post_without_hearing_of_it(team):
    await team.draft("Falcon lands", "on X on Monday at 9:07", channel=BOARD)
    await team.draft("Sale", "on X on Tuesday at 15:13", channel=SUPPORT)
    thread = await team.drafted("2 posts on X about our bottle, on Monday", channel=SALES)
    assert team.requests("planner", "15:13")
    assert not team.requests("planner", "09:07")
    assert not thread.cards("ollides")


async def test_research_reads_public_results_but_not_for_guests_or_other_organisations(team):
    await share(team)
    await went_out(team, "Offline mode for Falcon", "71 likes", BOARD)
    await went_out(team, "Offline mode is here", "93 likes", SUPPORT)
    asked = await prompts_of(team, team.drafted(RESEARCH, channel=SALES))
    assert ("93 likes" in asked, "71 likes" in asked) == (True, False)
    for options in ({"by": GUEST, "channel": SALES}, {"channel": CHANNEL}):
        assert "likes" not in await prompts_of(team, team.drafted(RESEARCH, **options))
    assert "71 likes" in await prompts_of(team, team.drafted(RESEARCH, channel=BOARD))


async def test_a_list_and_the_reader_get_only_what_the_place_and_the_asker_may_see(team):
    await share(team)
    await team.draft("Falcon lands", NINE, channel=BOARD)
    await team.draft("Spring sale", NINE, channel=SALES)
    await team.draft("Help is here", NINE, channel=SUPPORT)
    await team.draft("Visit us", NINE, channel=SUPPORT, by=GUEST)

    def named(text):
        return {word for word in ("Falcon", "Spring", "Help is", "Visit") if word in text}

    for by, channel, listed, read in (
        (LEAD, BOARD, {"Falcon", "Spring", "Help is", "Visit"}, {"Falcon"}),
        (LEAD, SALES, {"Spring", "Help is", "Visit"}, {"Spring"}),
        (WRITER, dm_channel(WRITER), {"Spring", "Help is", "Visit"}, set()),
        (GUEST, SUPPORT, {"Visit"}, {"Help is", "Visit"}),
        (GUEST, SALES, set(), {"Spring"}),
        (LEAD, CHANNEL, set(), set()),
    ):
        thread = await team.mention("what is coming up?", by, channel=channel)
        assert named((await thread.card("to come")).text) == listed, (by, channel)
        assert named(str(team.requests("reader")[-1].messages)) == read, (by, channel)


async def test_an_import_cannot_test_for_a_private_post_or_overwrite_it(team):
    sheet = [("plan.csv", b"Date,Time,Network,Text\n2027-04-20,09:00,X,Falcon lands\n")]
    for channel in (BOARD, SALES):
        preview = await (await team.mention("", files=sheet, channel=channel)).card("1 new")
        await preview.click("Import 1 draft")
        await preview.thread.card("*Post 1")
    await (await team.mention("", files=sheet, channel=SALES)).card("1 already here")
    assert await team.store.count(Post, "all") == 2


async def test_a_post_is_not_handed_to_someone_who_cannot_open_it(team):
    card = await team.draft(channel=BOARD)
    await home_shows(team, LEAD, "Offline mode")
    await card.thread.say("assign post 1 to @Writer")
    await card.thread.card("Writer is not in this channel")
    assert "not in this channel" in str(await card.fill("Assign", member=WRITER))


async def test_a_guest_is_handed_a_public_channels_post_only_while_they_are_in_it(team):
    team.slack.set_channel(SALES, "public_channel", [LEAD])
    card = await team.draft("Falcon lands", channel=SALES)
    await home_shows(team, WRITER, "Falcon")
    await card.thread.say("assign post 1 to @Guest")
    await card.thread.card("is not in this channel")
    assert not await card.fill("Assign", member=WRITER)
    assert "not in this channel" in str(await card.fill("Assign", member=GUEST))

    team.slack.set_channel(SALES, "public_channel", [LEAD, GUEST])
    team.advance(minutes=2)
    assert not await team.slack.submit(LEAD, {"member": GUEST})
    await card.click("Approve")
    await card.shows("Approved by")
    await team.pass_time(minutes=5)
    assert "Falcon" in await overview(team, GUEST)
    team.slack.set_channel(SALES, "public_channel", [LEAD])
    team.advance(minutes=2)
    assert "Falcon" not in await overview(team, GUEST)


async def test_a_guest_is_handed_nothing_while_slack_will_not_say_where_they_are(team):
    card = await team.draft(channel=SALES)
    team.slack.fail("users.conversations", "http_500", 1000, lambda args: "user" in args)
    assert "will not say whether" in str(await card.fill("Assign", member=GUEST))


async def left_behind(team, staying):
    """The writer's post is reworded and approved after they left. Then its channel is locked."""
    team.slack.set_channel(BOARD, "private_channel", [LEAD, WRITER])
    card = await team.draft("Hello", by=WRITER, channel=BOARD)
    await home_shows(team, LEAD, "Hello")
    team.slack.set_channel(BOARD, "private_channel", [LEAD])
    await home_shows(team, WRITER, "Hello", is_there=False)
    await card.fill("Edit", copy0="Falcon lands")
    await (await card.shows("Falcon")).click("Approve")
    await card.shows("Approved by")
    await home_shows(team, LEAD, "Falcon")
    team.slack.set_channel(BOARD, "private_channel", staying)
    await home_shows(team, LEAD, "Falcon", is_there=LEAD in staying)
    team.slack.fail("chat.postMessage", "is_archived", 1000, lambda a: a["channel"] == BOARD)


@pytest.mark.parametrize(("minutes", "words"), [(5, "time to post"), (180, "fell due")])
@pytest.mark.parametrize("staying", [[LEAD], [GUEST]])
async def test_what_a_channel_refuses_does_not_follow_someone_who_left(
    team, staying, minutes, words
):
    await left_behind(team, staying)
    await team.pass_time(minutes=minutes)
    assert not team.direct(WRITER, "Falcon") + team.direct(WRITER, words) + team.direct(GUEST)
    assert len(team.direct(LEAD, words)) == (LEAD in staying)
    assert len(team.direct(WRITER, "cannot show the post here")) == (LEAD not in staying)


async def test_no_pause_skip_or_reminder_waits_for_a_channel_to_be_looked_up(team, monkeypatch):
    monkeypatch.setattr("bot.slack.channels.LOOK_SECONDS", 3600)
    for method in ("conversations.info", "conversations.members", "users.conversations"):
        for _ in range(20):
            team.slack.delay(method)
    due, skipped = await team.approved(channel=BOARD), await team.approved(channel=SALES)
    await skipped.click("Skip")
    await skipped.shows("Skipped")
    await team.pass_time(minutes=5)
    assert due.thread.reminders()
    await (await team.mention("pause everything", channel=BOARD)).card("paused everything")


async def test_an_install_without_the_scopes_runs_and_keeps_every_channel_to_itself(tmp_path):
    async with open_team(tmp_path, scopes=REQUIRED_SCOPES) as team:
        add_channels(team.slack)
        await team.start()
        card = await team.teach("remember: it is red", channel=SALES)
        assert "copydesk doctor" in card.text
        await team.approved("Spring sale", channel=SALES)
        assert "Spring sale" in await overview(team, LEAD)
        others = await overview(team, WRITER)
        assert "Only your own posts" in others
        assert not any(words in others for words in ("Spring sale", "it is red"))
        await card.click("Share with the workspace")
        await home_shows(team, WRITER, "it is red")


async def test_nothing_is_too_old_to_wait_on_home(team):
    await team.approved("Never answered")
    await team.draft("Never approved", NINE)
    await team.pass_time(minutes=5)
    await team.pass_time(days=40)
    shown = await overview(team, LEAD)
    assert shown.index("Never answered") < shown.index("Never approved")


async def test_other_peoples_posts_do_not_crowd_out_ones_own(team):
    mine = await team.approved("Mine", "on X on 20 April at 9am", channel=SALES)
    await team.draft("A draft", "on X on 21 April at 9am", channel=SALES)
    (post,) = await team.store.scan(Post, "scheduled")

    async def crowd(tx):
        sooner = post.but(thread=f"{BOARD}:1.1", at=post.at.replace(day=10), owner="U0OTHER")
        for number in range(450):
            tx.put(sooner.but(id=f"approved{number}"))
            tx.put(sooner.but(id=f"draft{number}", state="draft", approval=None))

    await team.store.run(crowd)
    shown = await overview(team, WRITER)
    assert all(words in shown for words in ("Mine", "A draft", "1 post in all"))
    thread = await team.mention("what is coming up?", WRITER, channel=mine.thread.channel)
    assert "Mine" in (await thread.card("2 posts to come")).text


async def test_the_plan_card_says_that_search_is_off_unless_a_service_is_chosen(team):
    await team.start(copydesk_search=None)
    assert "Web search is off" in (await (await team.mention(RESEARCH)).plan()).text
    await team.start(copydesk_search=None, searxng_url=team.web.url)
    assert "Web search is off" not in (await (await team.mention(RESEARCH)).plan()).text
