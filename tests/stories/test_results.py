"""A published post's figures: fetched sparingly, or asked for once, and never made up."""

import csv
import io
import json
from datetime import timedelta

import pytest

from bot.web.api import shapes
from copydesk.access.visibility import Channel
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import WORKSPACE
from copydesk.conversations.places import top_of
from copydesk.posts.post import Post
from copydesk.results.fetches import Fetch
from copydesk.results.figures import results_between
from sandbox.slack import LEAD, WRITER
from scheduler.files.export import export
from scheduler.files.parsing import open_calendar
from scheduler.publishers.mastodon import Mastodon
from tests.privacy import BOARD, SALES, add_channels
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.buffer import BufferServer
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer
from tests.stories.test_brands import slash

pytestmark = pytest.mark.slow

ASKED = "How did th"


@pytest.fixture
async def service(request, team):
    kind = getattr(request, "param", BlueskyServer)
    async with kind(**({} if kind is WebhookServer else {"clock": team.clock})) as server:
        await restart(team, server)
        if kind is BufferServer:
            accounts = await (await team.mention("show accounts")).card("connected accounts")
            await accounts.fill("Add account", where="Threads: Acme, through Buffer")
        yield server


def on(*kinds):
    return pytest.mark.parametrize("service", kinds, indirect=True)


def slowly(*kinds):
    return [pytest.param(kind, marks=pytest.mark.slow) for kind in kinds]


async def restart(team, server, **changes):
    await team.start(**{name.lower(): value for name, value in server.settings.items()} | changes)


async def published(team, service, words="Offline mode has landed!"):
    card = await team.approved(words, f"on {service.network} in 5 minutes")
    await team.pass_time(minutes=5)
    await team.pass_time(minutes=1)
    return await card.shows("Published through")


async def by_hand(team, words="Offline mode has landed!", **options):
    card = await team.approved(words, **options)
    await team.pass_time(minutes=5)
    await card.thread.reminders()[0].click("Posted")
    return await card.shows("Posted by")


async def posted(team):
    return await team.store.scan(Post, "posted")


async def occasions(team):
    return [each.occasion for post in await posted(team) for each in post.live.measurements]


@on(XServer, BufferServer, *slowly(BlueskyServer, MastodonServer, PostizServer))
async def test_figures_are_fetched_after_a_day_and_a_week_and_never_again(team, service):
    card = await published(team, service)
    messages = len(card.thread.cards())
    await team.pass_time(hours=23)
    assert not service.counted
    await team.pass_time(hours=1)
    card = await card.shows("34 likes, 0 comments, 6 shares")
    assert f"From {type(service).__name__.removesuffix('Server')}, " in card.text
    assert not card.buttons
    await restart(team, service)
    await team.pass_time(days=6)
    await team.pass_time(days=60)
    assert (await occasions(team), len(service.counted)) == (["day", "week"], 2)
    assert len(card.thread.cards()) == messages
    assert not team.direct(LEAD)


@on(XServer)
async def test_show_results_fetches_afresh_but_does_not_pay_twice_in_an_hour(team, service):
    card = await published(team, service)
    assert "1,200 impressions, 34 likes" in (await team.reply_to(card.thread, "show results")).text
    service.figures["like_count"] = 35
    await team.pass_time(minutes=30)
    assert "34 likes" in (await team.reply_to(card.thread, "show results")).text
    await team.pass_time(minutes=30)
    assert "35 likes" in (await team.reply_to(card.thread, "show results")).text
    await card.shows("35 likes")
    assert len(service.counted) == 2


async def test_a_failure_is_explained_and_tried_again_and_keeps_earlier_figures(team, service):
    card = await published(team, service)
    service.broken["getPosts"] = 429
    await team.pass_time(days=1)
    card = await card.shows("Figures unknown")
    assert "rate limit" in card.text
    assert "likes" not in card.text
    service.broken.clear()
    await team.pass_time(hours=1)
    assert "unknown" not in (await card.shows("34 likes")).text
    service.published.clear()
    for _ in range(4):
        await team.pass_time(days=6)
    assert "34 likes" in (await card.shows("may have been deleted")).text
    assert not await team.store.count(Fetch, "due")
    assert not team.direct(LEAD)


async def test_after_downtime_a_weeks_figures_do_not_pass_for_a_days(team, service):
    await published(team, service)
    await team.pass_time(days=9)
    assert await occasions(team) == ["week"]


@on(XServer)
async def test_keys_for_another_account_fetch_nothing(team, service):
    card = await published(team, service)
    await restart(team, service, x_access_token="8-secret")
    await team.pass_time(days=1)
    await card.shows("now belong to another account")
    assert not service.counted


@on(BufferServer)
async def test_buffers_figures_bear_its_own_time_and_it_is_asked_seldom(team, service):
    card = await published(team, service)
    service.lag = timedelta(hours=20)
    await team.pass_time(days=1)
    [post] = await posted(team)
    assert post.live.latest.at == team.clock() - service.lag
    await restart(team, service)
    await team.pass_time(hours=1)
    assert "34 likes" in (await team.reply_to(card.thread, "show results")).text
    assert len(service.counted) == 1
    # Those were counted four hours in, so the day's figures are fetched again.
    service.figures["reactions"], service.lag = 50, timedelta(hours=1)
    await team.pass_time(hours=6)
    await card.shows("50 likes")
    assert await occasions(team) == ["day"]


@on(BufferServer)
async def test_a_restart_does_not_forget_that_buffers_allowance_is_low(team, service):
    card = await published(team, service)
    await team.stop()
    team.advance(days=1)
    service.allowance = 40
    await restart(team, service)
    await card.shows("allowance for posting")
    assert not service.counted


@on(WebhookServer)
async def test_the_owner_is_asked_when_a_service_gives_no_figures(team, service):
    card = await published(team, service)
    await team.pass_time(days=1)
    assert "Add figures" in (await card.shows("I cannot get figures through")).buttons
    await team.pass_time(days=6)
    assert len(team.direct(LEAD, ASKED)) == 1


async def test_an_owner_is_asked_once_in_one_direct_message(team):
    noted, first = await by_hand(team, "Noted"), await by_hand(team, "First")
    await team.reply_to(noted.thread, "results for post 1: our best yet")
    await team.pass_time(days=2)
    second = await by_hand(team, "Second")
    messages = len(first.thread.cards())
    await team.pass_time(days=5)
    [asked] = team.direct(LEAD)
    assert "First" in asked.text
    assert "Second" in asked.text
    assert "Noted" not in asked.text
    await team.start()
    await team.pass_time(days=30)
    assert (len(team.direct(LEAD)), len(first.thread.cards())) == (1, messages)

    assert await first.fill("Add figures") == {"impressions": "Enter at least one figure."}
    assert list(await team.slack.submit(LEAD, {"likes": "lots"})) == ["likes"]
    assert await team.slack.submit(LEAD, {"impressions": "1.2k", "likes": "0"}) == {}
    first = await first.shows("1,200 impressions, 0 likes\n")
    await team.quiet()
    [asked] = team.direct(LEAD, "1,200 impressions")
    assert await asked.fill("Add figures", clicks="7") == {}
    await second.shows("7 clicks")
    assert await first.fill("Edit figures", impressions="", likes="") == {}
    await team.quiet()
    assert await occasions(team) == ["hand"]

    await asked.click("Stop asking me")
    await by_hand(team, "Third")
    await team.pass_time(days=7)
    [asked] = team.direct(LEAD)
    assert "I will not ask you" in asked.text


async def test_nobody_is_asked_about_a_private_channel_that_they_have_left(team):
    add_channels(team.slack)
    await by_hand(team, "The merger", channel=BOARD)
    team.slack.set_channel(BOARD, "private_channel", [WRITER])
    await team.pass_time(days=1)
    async for _ in team.store.changes(Channel, every=0.1):
        if (await team.store.get(Channel, BOARD)).members.count(LEAD) == 0:
            break
    await team.pass_time(days=6)
    assert not team.direct(LEAD)


@on(MastodonServer)
async def test_a_backlog_is_spread_out_and_none_of_it_is_lost(team, service, monkeypatch):
    monkeypatch.setattr(Mastodon, "terms", Mastodon.terms._replace(at_once=2))
    for number in ["one", "two", "three", "four", "five"]:
        await published(team, service, f"Tip {number}")
    await team.pass_time(days=1)
    await restart(team, service)
    for so_far in (2, 4, 5, 5):
        await team.quiet()
        assert len(service.counted) == so_far
        team.advance(minutes=1)
    assert await occasions(team) == ["day"] * 5


async def test_results_stay_with_their_brand_until_their_campaign_is_moved(team):
    add_channels(team.slack)
    await by_hand(team, channel=SALES)
    offer = await slash(team, SALES, "brand Acme")
    acme, now = await brand_id_of(team.store, top_of(SALES)), team.clock()

    async def listed(brand):
        day = timedelta(days=1)
        return len(await results_between(team.store, brand, now - day, now + day, shown_to=brand))

    assert (await listed(WORKSPACE), await listed(acme)) == (1, 0)
    await offer.click("Move to Acme")
    await team.quiet()
    assert (await listed(WORKSPACE), await listed(acme)) == (0, 1)


async def test_figures_and_notes_reach_the_wrap_up_the_exports_and_the_api(team):
    thread = await team.scheduled("launch our flask: 3 posts on X, Tue and Thu at 9am")
    for post in await team.store.scan(Post, "scheduled"):
        team.clock.now = post.at
        await team.quiet()
        await thread.reminders()[-1].click("Posted")
        await team.quiet()
    one, two, _ = thread.posts()
    await one.fill("Add figures", impressions="1,000", likes="0")
    await two.fill("Add figures", impressions="200")
    await team.reply_to(thread, "results for post 1: =best yet")
    wrap_up = await thread.card("*Wrap-up*")
    assert "1,200 impressions (2 of 3 posts), 0 likes (1 of 3 posts)" in wrap_up.text
    assert "=best yet" in wrap_up.text

    posts, now = await posted(team), team.clock()
    table = export(posts, "csv", now)
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    cells = [(row["impressions"], row["likes"], row["results_note"]) for row in rows]
    assert cells == [("1000", "0", "'=best yet"), ("200", "", ""), ("", "", "")]
    assert open_calendar(table, "calendar.csv").layout.roles[8:18] == ("unused",) * 10
    [exported] = json.loads(export(posts, "json", now))[0]["measurements"]
    [served] = shapes.Post.model_validate(posts[0]).model_dump(mode="json")["measurements"]
    assert exported["figures"] == served["figures"]
    assert (served["figures"]["likes"], served["figures"]["clicks"]) == (0, None)
    assert served["source"] == rows[0]["figures_source"] != ""
    assert b"COMMENT:Results: 200 impressions" in export(posts, "ics", now)

    since, until = posts[0].at, posts[2].at
    listed = await results_between(team.store, WORKSPACE, since, until, shown_to=thread.id)
    assert [result.post.live.latest.figures.impressions for result in listed] == [1000, 200]


async def test_figures_that_are_pasted_as_a_note_are_led_to_the_form(team):
    card = await by_hand(team)
    reply = await team.reply_to(card.thread, "results for post 1: about 4.2k views")
    assert not await reply.fill("Add figures", impressions="4.2k")
    await card.shows("4,200 impressions")


async def test_saying_that_a_due_post_went_out_brings_the_button_for_it(team):
    card = await team.approved()
    await team.pass_time(minutes=5)
    await (await team.reply_to(card.thread, "results for post 1: posted it")).click("Posted")
    assert "Add link" in (await card.shows("Posted by")).buttons
