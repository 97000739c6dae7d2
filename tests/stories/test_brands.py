"""An agency keeps its clients in one workspace."""

import pytest

from bot.slack.manifest import SHORTCUT_NAME
from sandbox.slack import GUEST, LEAD, WRITER, dm_channel
from tests.privacy import home_shows, prompts_of, went_out
from tests.team import BRIEF, Card, Thread, texts_in

ACME, GLOBEX, SECRET = "C0ACME", "C0GLOBEX", "C0SECRET"


@pytest.fixture
async def agency(idle_team):
    for channel in (ACME, GLOBEX):
        idle_team.slack.set_channel(channel, "public_channel", [LEAD, WRITER, GUEST])
    idle_team.slack.set_channel(SECRET, "private_channel", [LEAD])
    await idle_team.start()
    yield idle_team
    assert not [call for call in idle_team.slack.calls if (call.error or "").startswith("invalid_")]


async def slash(team, channel, words, by=LEAD):
    answer = await team.slack.command(by, channel, f"/copydesk {words}")
    await team.quiet()
    blocks = answer.get("blocks") or [{"type": "section", "text": answer["text"]}]
    return Card(Thread(team.slack, channel, None), answer | {"blocks": blocks})


async def test_a_brand_has_its_own_kit_approvers_zone_and_language(agency):
    await agency.teach("remember: our anvil costs $11", channel=GLOBEX)
    card = await slash(agency, ACME, "brand Acme & <Co>")
    assert "I created a brand" in card.text
    assert "Every full member" in card.text
    assert agency.top_level(ACME, "Lead gave this channel to Acme & <Co>")
    assert "approvers" in await card.fill("Settings", approvers=f"{WRITER} {GUEST}")
    assert "zone" in await agency.slack.submit(LEAD, {"approvers": WRITER, "zone": "EST"})
    chosen = {"approvers": WRITER, "zone": "tokyo", "writes_in": "German", "language": "French"}
    assert not await agency.slack.submit(LEAD, chosen)
    assert "Only an approver of Acme" in await card.refusal("Settings")
    assert "Only an approver of Acme" in (await slash(agency, ACME, "brand workspace")).text
    assert "Only an approver of Acme" in (await slash(agency, GLOBEX, "brand acme & <co>")).text

    await agency.teach("remember: our rocket costs $22", channel=ACME)
    asked = await prompts_of(agency, agency.written("one post on X about it", channel=ACME))
    assert [w in asked for w in ("$22", "German", "French", "$11")] == [True, True, True, False]
    draft = await agency.draft(when="on X tomorrow at 9am", channel=ACME)
    assert "Asia/Tokyo" in draft.text
    assert "Only an approver" in await draft.refusal("Approve")
    await draft.click("Approve", WRITER)
    await draft.shows("Approved by")

    # The command answers in a DM, which has no brand of its own.
    await slash(agency, ACME, "kit")
    (kit,) = agency.direct(LEAD, "Brand kit")
    assert "$22" in kit.text
    assert "$11" not in kit.text
    assert not await kit.fill("Add", words="Our rocket is red.")
    await agency.quiet()
    assert "is red" in await prompts_of(agency, agency.written(channel=ACME))
    assert "is red" not in await prompts_of(agency, agency.written(channel=GLOBEX))


async def test_one_brand_is_paused_alone_and_everything_still_stops_all(agency):
    from_before = await agency.approved(channel=ACME)
    card = await slash(agency, ACME, "brand Acme")
    assert not await card.fill("Settings", approvers=WRITER)
    await slash(agency, GLOBEX, "brand Globex")
    acme = await agency.draft(channel=ACME)
    await acme.click("Approve", WRITER)
    globex = await agency.approved(channel=GLOBEX)
    later = await agency.approved(when="on X in 20 minutes", channel=GLOBEX)
    await card.click("Pause Acme only")
    await agency.quiet()
    await agency.pass_time(minutes=5)
    assert globex.thread.reminders()
    assert not acme.thread.reminders()
    assert not from_before.thread.reminders()
    assert not agency.top_level(GLOBEX, "paused")
    (paused,) = agency.top_level(ACME, "paused the brand Acme")
    assert "you are not one of Acme" in await paused.refusal("Resume")

    await slash(agency, ACME, "pause Globbex")
    await agency.pass_time(minutes=15)
    assert not later.thread.reminders()
    await slash(agency, GLOBEX, "resume")
    assert "paused alone stays paused" in str(agency.slack.ephemerals(LEAD))
    assert agency.top_level(GLOBEX, "while")
    assert not acme.thread.cards("while")
    await home_shows(agency, WRITER, "paused the brand Acme")
    await slash(agency, GLOBEX, "resume acme", WRITER)
    for held in (acme, from_before):
        await held.thread.card("while this brand was paused", "Skip all")
    assert not acme.thread.reminders()

    asked = agency.reads("stop all for Globex", {"kind": "pause", "brand": "globex"})
    told = await (await agency.mention(asked, channel=ACME)).card("I paused that brand")
    await agency.quiet()
    assert "Globex" not in told.text
    assert agency.direct(LEAD, "paused the brand Globex")


async def test_earlier_posts_keep_their_brand_until_someone_moves_them(agency):
    await agency.teach("remember: our anvil costs $11", channel=GLOBEX)
    await agency.teach("remember for this channel: delivery is free", channel=ACME)
    post = await agency.approved("Anvils!", "on X tomorrow at 9am", channel=ACME)
    card = await slash(agency, ACME, "brand Acme")
    assert "1 earlier campaign" in card.text
    assert "1 post will need approval again" in card.text
    await agency.teach("remember: never say anvils", channel=ACME)
    await agency.quiet()
    assert post.thread.approvals() == [True]
    asked = await prompts_of(agency, agency.written(channel=ACME))
    assert ("delivery is free" in asked, "Anvils!" in asked, "$11" in asked) == (True, False, False)

    assert "Only full members" in await card.refusal("Move to Acme", GUEST)
    await card.click("Move to Acme")
    await post.thread.card("now belongs to Acme")
    await agency.quiet()
    assert post.thread.approvals() == [False]
    assert post.thread.posts()[0].marked == ["Anvils"]
    assert "already moved" in await card.refusal("Move to Acme")

    await slash(agency, ACME, "brand Globex")
    assert "delivery is free" not in await prompts_of(agency, agency.written(channel=ACME))


async def test_a_private_brand_is_for_its_people_in_dms_and_at_home(agency):
    await slash(agency, SECRET, "brand Initech")
    taught = await agency.teach("remember: our stapler costs $33", channel=SECRET)
    await taught.click("Share with Initech")
    await agency.draft("Staplers!", channel=SECRET)
    assert (
        "no channel of" in (await slash(agency, dm_channel(WRITER), "brand Initech", WRITER)).text
    )
    assert "Choose another" in (await slash(agency, ACME, "brand Initech", WRITER)).text
    await home_shows(agency, LEAD, "Initech")
    await home_shows(agency, WRITER, "Waiting for you")
    assert "Initech" not in str(agency.slack.home(WRITER))
    assert "Staplers" not in (await slash(agency, ACME, "")).text
    await agency.slack.click(LEAD, agency.slack.home(LEAD), "Initech")
    await agency.slack.until(
        lambda: "$33" in "".join(texts_in(agency.slack.home(LEAD))), timeout=30
    )

    direct = dm_channel(LEAD)
    assert "$33" not in await prompts_of(agency, agency.written(channel=direct))
    await slash(agency, direct, "brand initech")
    assert "$33" in await prompts_of(agency, agency.written(channel=direct))
    agency.slack.set_channel(SECRET, "private_channel", [WRITER])
    await home_shows(agency, LEAD, "Staplers", is_there=False)
    await (await agency.mention("show the brand kit", channel=direct)).card("cannot see you in")


async def test_research_and_a_private_shortcut_keep_to_their_brand(agency):
    await slash(agency, ACME, "brand Acme")
    await agency.teach("remember: our rocket costs $22", channel=ACME)
    await went_out(agency, "Smart bottle anvils!", "77 likes", GLOBEX)
    await went_out(agency, "Smart bottle rockets!", "88 likes", ACME)
    asked = await prompts_of(agency, agency.drafted(f"{BRIEF} Research it first.", channel=ACME))
    assert ("88 likes" in asked, "77 likes" in asked, "anvils" in asked) == (True, False, False)

    news = await agency.slack.say(WRITER, ACME, "The rocket ships today")
    await agency.slack.shortcut(LEAD, news, SHORTCUT_NAME)
    assert "$22" in await prompts_of(agency, agency.slack.submit(LEAD, {"place": "direct"}))
