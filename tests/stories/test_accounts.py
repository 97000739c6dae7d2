"""Several accounts on a network. A post goes only to the one that it was approved for."""

import socket

import aiohttp
import pytest

from copydesk.accounts.records import Connection
from sandbox.model.images import stripes
from sandbox.slack import CHANNEL, LEAD, WRITER
from tests.publishers.buffer import BufferServer, channel
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer

PAGE = "LinkedIn: Acme Inc, through Buffer"
MAYA = {
    "title": "Maya's profile",
    "where": "LinkedIn, by hand",
    "poster": WRITER,
    "approver": WRITER,
    "voice": "First person, with no hashtags.",
}
BRIEF = "Launch our bottle on both LinkedIn accounts and X, Tuesday at 9. See acme.com/bottle"
LAUNCH = {
    "kind": "write",
    "title": "Bottle launch",
    "networks": ["LinkedIn", "X"],
    "accounts": ["Acme Inc", "Maya's profile"],
    "when": {"on": [{"day": 30}], "times": ["09:00"]},
}


def keys_of(*servers):
    return {name.lower(): value for each in servers for name, value in each.settings.items()}


@pytest.fixture
async def x(team):
    async with XServer(team.clock) as server:
        yield server


@pytest.fixture
async def buffer(team):
    async with BufferServer(team.clock) as server:
        yield server


async def accounts_card(team, words="", **options):
    return await (await team.mention("show accounts", **options)).card(words, "Add account")


async def add(card, **values):
    assert not await card.fill("Add account", **values)
    return await card.shows(values.get("title") or values["where"].split(": ")[1].split(",")[0])


async def test_a_campaign_reaches_its_live_links_on_three_accounts(team, x, buffer):
    await team.start(**keys_of(x, buffer))
    accounts = await add(await accounts_card(team, "3 connected accounts"), where=PAGE)
    await add(accounts, **MAYA)
    assert not await accounts.fill("Link tracking", domains="https://www.acme.com/")

    thread = await team.mention(team.reads(BRIEF, LAUNCH))
    plan = await thread.plan("LinkedIn (Maya's profile)")
    assert "LinkedIn (Acme Inc)" in plan.text
    assert "Maya's profile on LinkedIn" in team.requests("reader")[-1].messages[-1]["content"]
    await plan.click("Approve plan")
    await thread.card("*Calendar*")
    await team.quiet()
    (in_her_voice,) = team.requests("creator", MAYA["voice"])
    assert "LinkedIn" in in_her_voice.messages[-1]["content"]
    page, maya, tweet = thread.posts()
    for card in page, maya, tweet:
        assert not await card.fill("Edit", copy0="Our bottle is here: acme.com/bottle.")
    await team.quiet()
    page, maya, tweet = thread.posts()
    link = "acme.com/bottle?utm_source={}&utm_medium=social&utm_campaign=bottle-launch"
    assert page.copy == f"Our bottle is here: {link.format('linkedin')}."
    assert f"{len(page.copy)} / 3,000" in page.text
    assert "Link tracking added" in page.text
    assert f"For <@{WRITER}> to approve" in maya.text

    refusal = await (await thread.card("*Calendar*")).refusal("Approve all")
    assert "only by its account's approver" in refusal
    assert (await maya.shows("Draft")).buttons[0] == "Approve"
    await maya.click("Approve", WRITER)
    await maya.shows("Approved by")
    await team.pass_time(days=3, hours=20)
    await team.pass_time(minutes=1)

    (reminder,) = thread.reminders()
    assert f"<@{WRITER}> time to post" in reminder.text
    assert "Maya's profile" in reminder.text
    await reminder.fill("Copy", WRITER, link="https://social.example/maya")
    await maya.shows("social.example/maya")
    await page.shows("social.example/post0")
    await tweet.shows("x.com/acme/status/100")
    assert buffer.texts == [page.copy]
    assert x.texts == [f"Our bottle is here: {link.format('x')}."]
    assert buffer.asked.count("createPost") == buffer.asked.count("post") == 1


async def test_given_words_get_tracked_links_and_their_card_says_so(team):
    accounts = await accounts_card(team)
    card = await team.draft("It is here: acme.com/bottle")
    assert not await accounts.fill("Link tracking", domains="acme.com", words="s={network}")
    tracked = await card.shows("Word for word, with link tracking added")
    assert tracked.copy == "It is here: acme.com/bottle?s=x"
    assert "changed after you saw it" in await card.refusal("Approve")

    assert not await accounts.fill("Link tracking", domains="other.com")
    await team.quiet()
    (card,) = card.thread.posts()
    assert (card.copy, "tracking" in card.text) == ("It is here: acme.com/bottle", False)


async def test_another_account_needs_another_approval(team, buffer):
    await team.start(**keys_of(buffer))
    accounts = await add(await accounts_card(team, "connected"), where=PAGE)
    await add(accounts, title="<!channel> & co", where="LinkedIn, by hand")
    card = await team.draft(when="on LinkedIn in 5 minutes")
    assert not await card.fill("Account")
    assert "changed after you saw it" in await card.refusal("Approve")
    await (await card.shows("A reminder will come")).click("Approve")
    await card.shows("Approved by")

    # Another account may have the same minute, and the same one may not.
    other = await team.approved(when="on LinkedIn in 5 minutes")
    assert "Collides" not in other.text
    to_the_page = {"kind": "change_account", "to": "acme inc"}
    await card.thread.say(team.reads("from the page instead", to_the_page))
    await card.thread.apply("needs approval again")
    assert "Draft" in (await card.shows("Collides")).text
    await (await card.thread.card("now has post 1", "Undo")).click("Undo")
    await card.shows("A reminder will come")

    unknown = {"kind": "write", "networks": ["LinkedIn"], "accounts": ["the founder's profile"]}
    question = await team.reply_to(card.thread, "one from the founder's profile", unknown)
    assert question.buttons == ["<!channel> & co on LinkedIn", "Acme Inc on LinkedIn"]


@pytest.mark.parametrize(
    "change", [{"then": "Remove it"}, {"where": "LinkedIn: Other, through Buffer"}]
)
async def test_a_removed_or_moved_account_publishes_nothing_that_was_approved(team, buffer, change):
    buffer.channels.append(channel("other", "linkedin", "Other"))
    await team.start(**keys_of(buffer))
    accounts = await add(await accounts_card(team, "connected"), where=PAGE)
    accounts = await add(accounts, **MAYA)
    card = await team.approved(when="on LinkedIn in 5 minutes")
    assert not await accounts.fill("Edit", near="Acme Inc", **change)
    await card.thread.card("needs approval again")
    buttons = (await card.shows("Draft")).buttons
    assert ("Approve" in buttons, "Account" in buttons) == ("where" in change, True)
    await team.pass_time(minutes=6)
    assert (buffer.posts, card.thread.reminders()) == ({}, [])


@pytest.mark.parametrize(("token", "authors"), [("7-renewed", ["acme"]), ("8-secret", [])])
async def test_new_keys_publish_only_if_they_open_the_same_account(team, x, token, authors):
    await team.start(**keys_of(x))
    card = await (await team.approved()).shows("@acme")
    await team.stop()
    team.advance(minutes=5)
    await team.start(**keys_of(x) | {"x_access_token": token})
    await (card.shows("Published through") if authors else card.thread.card("another account"))
    await team.quiet()
    assert (list(x.authors.values()), card.thread.reminders()) == (authors, [])


async def test_further_keys_wait_for_an_approver_to_give_them_to_a_brand(team, x):
    maya = keys_of(x) | {"x_access_token": "8-secret"}
    await team.start(copydesk_keys={"maya": maya}, copydesk_approvers=LEAD)
    card = await team.draft()
    assert "A reminder will come" in card.text
    accounts = await accounts_card(team, "1 connected account")
    assert "Only an approver" in await accounts.refusal("Add account", WRITER)
    await add(accounts, title="Maya", where="maya:x")
    await (await card.shows("Will be published")).click("Approve")
    await team.quiet()
    await team.pass_time(minutes=5)
    assert list(x.authors.values()) == ["maya"]


async def test_a_brand_neither_uses_nor_takes_anothers_accounts(team, x, buffer):
    await team.start(**keys_of(x, buffer))
    await add(await accounts_card(team, "connected"), where=PAGE)
    brand_card = await team.slack.command(LEAD, CHANNEL, "/copydesk brand Zenith")
    await team.slack.click(LEAD, brand_card, "Accounts")
    await team.slack.until(lambda: team.direct(LEAD, "Accounts of Zenith"))
    accounts = await accounts_card(team, "Accounts of Zenith")
    assert "acme" not in accounts.text.lower()
    with pytest.raises(LookupError, match="No option"):
        await accounts.fill("Add account", where=PAGE)
    card = await team.approved(when="on X")
    await card.thread.card("time to post")
    assert not x.published


async def test_expired_keys_are_known_a_day_ahead_and_told_once(team, x):
    await team.start(**keys_of(x))
    card = await (await team.approved(when="on X on Monday at 9am")).shows("@acme")
    x.expire_token()
    await team.pass_time(hours=45)
    warning = await card.thread.card("I could not publish it now")
    assert "X_ACCESS_TOKEN" in warning.text
    await card.shows("Publishing would fail now")
    await team.pass_time(hours=4)
    async for _ in team.store.changes(Connection, every=0.1):
        if (await team.store.get(Connection, "x")).checked_at == team.clock():
            break
    x.renew_token()
    await team.pass_time(hours=4)
    await card.thread.until(lambda: not card.thread.cards("would fail now"))
    assert len(card.thread.cards("I could not publish it now")) == 1


async def test_buffer_gets_a_picture_from_an_address_that_expires(team, buffer):
    await team.start(**keys_of(buffer))
    await add(await accounts_card(team, "connected"), where="Instagram: acme.shop, through Buffer")
    card = await team.draft(when="on Instagram", files=[("bottle.png", stripes("bottle", 64, 64))])
    assert "A reminder will come" in (await card.shows("COPYDESK_PUBLIC_URL")).text

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    await team.start(**keys_of(buffer), port=port, copydesk_public_url=f"http://127.0.0.1:{port}")
    await (card := await card.shows("Will be published")).click("Approve")
    await team.quiet()
    [picture] = buffer.published[0].media
    assert [(picture.data, picture.alt)] == card.pictures
    url = buffer.posts["post0"]["assets"][0]["image"]["url"]
    for days, status in (1, 200), (1, 404):
        await team.pass_time(days=days)
        async with aiohttp.request("GET", url) as response:
            assert response.status == status


async def test_a_post_that_sits_in_buffers_queue_costs_few_calls(team, buffer):
    buffer.status = "scheduled"
    await team.start(**keys_of(buffer))
    await add(await accounts_card(team, "connected"), where=PAGE)
    card = await team.draft(when="on LinkedIn")
    await card.click("Approve")
    await team.quiet()
    for seconds in 15, 45, 240:
        await team.pass_time(seconds=seconds)
    await card.thread.card("still in the queue")
    for _ in range(8):
        await team.pass_time(hours=4)
    assert (buffer.asked.count("createPost"), buffer.asked.count("post")) == (1, 6)


async def test_a_brief_waits_while_the_account_that_it_names_is_added(team):
    async with WebhookServer() as network:
        await team.start(**keys_of(network) | {"copydesk_webhook_networks": "linkedin"})
        write = {"kind": "write", "count": 1, "networks": ["LinkedIn"], "accounts": ["Maya"]}
        thread = await team.mention(team.reads("one from Maya: she fainted on a train", write))
        assert (await thread.card("I know no account")).buttons == ["LinkedIn"]
        await thread.say("show accounts")
        await add(await thread.card("", "Add account"), title="Maya", where="LinkedIn, by hand")
        await thread.say(team.reads("added her, go", write))
        await thread.card("*Post 1")
        assert team.requests("creator", "she fainted on a train")

        for_the_page = team.reads("two for the page", write | {"count": 2, "accounts": []})
        assert "1. LinkedIn  \n" in (await (await team.mention(for_the_page)).plan()).text
