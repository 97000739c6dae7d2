"""Secrets are planted in private places, and looked for in every prompt and view elsewhere."""

import json
import random

import pytest

from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER, dm_channel
from tests.privacy import (
    BOARD,
    PRIVATE,
    SALES,
    add_channels,
    home_shows,
    overview,
    prompts_of,
    went_out,
)

pytestmark = pytest.mark.slow

NINE = "on X tomorrow at 9am"


async def as_a_fact(team, place, secret):
    await team.teach(f"remember: our bottle is called {secret}", channel=place)


async def as_a_change(team, place, secret):
    await team.teach(f"the bottle is now made of {secret}", channel=place)


async def as_a_preview(team, place, secret):
    thread = await team.mention(f"the lid is now made of {secret}", channel=place)
    await thread.card(secret, "Apply")


async def as_a_question(team, place, secret):
    await (await team.mention(f"post this: {secret}", channel=place)).card("Which network")


async def as_a_sheet(team, place, secret):
    sheet = f"Voice: like {secret}\nExample posts:\n- Our bottle, by {secret}"
    await team.teach("", files=[("kit.txt", sheet.encode())], channel=place)


async def as_a_correction(team, place, secret):
    card = await (await team.mention("show the brand kit", channel=place)).card("*Brand kit*")
    await card.fill("Correct", near="lid is cork", words=f"The lid is {secret}")
    await card.shows(secret)


async def as_a_plan(team, place, secret):
    await (await team.mention(f"{secret} bottle: 2 posts on X", channel=place)).plan()


async def as_a_draft(team, place, secret):
    await team.draft(f"{secret} bottle, $49", NINE, channel=place)


async def as_an_approved_post(team, place, secret):
    await team.approved(f"{secret} bottle", NINE, channel=place)


async def as_a_result(team, place, secret):
    await went_out(team, f"{secret} bottle", f"12 likes from {secret}", place)


PLANTINGS = [
    *(as_a_fact, as_a_change, as_a_preview, as_a_question, as_a_sheet, as_a_correction),
    *(as_a_plan, as_a_draft, as_an_approved_post, as_a_result),
]


async def daily_work(team, by, channel):
    await team.drafted("2 posts on X about our bottle and its lid", by=by, channel=channel)
    await team.draft("Our bottle", NINE, by=by, channel=channel)
    for words in ("what is coming up?", "how is our bottle?", "show the brand kit", "export json"):
        await team.mention(words, by, channel=channel)


async def feed_of(http, member):
    _, feed = await http.api("/feed", by=member)
    return (await http.get(feed["url"].removeprefix(http.url)))[1]


@pytest.mark.parametrize(
    ("seed", "by", "channel"),
    [(1, WRITER, SALES), (2, GUEST, CHANNEL), (3, WRITER, dm_channel(WRITER))],
)
async def test_no_secret_leaves_its_place(http, seed, by, channel):
    team, chance = http.team, random.Random(seed)
    add_channels(team.slack)
    await http.start()
    await team.teach("remember: The bottle is made of steel. The lid is cork. Price: $49")
    for plant in chance.sample(PLANTINGS, len(PLANTINGS)):
        await plant(team, chance.choice(PRIVATE), "Zq" + "".join(chance.choices("aeiklmn", k=6)))
    assert "Zq" in await overview(team, LEAD)
    assert "Zq" in await feed_of(http, LEAD)

    seen = [await prompts_of(team, daily_work(team, by, channel))]
    await team.teach("the price is now $59")
    await team.pass_time(hours=20)
    await home_shows(team, WRITER, "$59")
    seen += [await overview(team, WRITER), await feed_of(http, WRITER), team.slack.home(WRITER)]
    for message in [m for place in {channel, CHANNEL} for m in team.slack.messages(place)]:
        seen += [
            message,
            *(team.slack.file_content(f["id"]).decode() for f in message.get("files", [])),
        ]
    everything = json.dumps(seen)
    assert "Our bottle" in everything
    assert [trace for trace in ("Zq", *PRIVATE) if trace in everything] == []


async def test_the_api_keeps_a_private_channel_to_its_members(http):
    team = http.team
    add_channels(team.slack)
    await http.start()
    path = f"/campaigns/{(await team.draft(channel=BOARD)).thread.id}"
    for route, body in (
        ("", None),
        ("/posts", None),
        ("/events", None),
        ("/messages", {"text": "hi"}),
    ):
        assert (await http.api(path + route, body, WRITER))[0] == 404
    start = {"channel": BOARD, "text": "what do you remember?"}
    assert (await http.api("/campaigns", start, WRITER))[0] == 403

    team.slack.set_channel(BOARD, "private_channel", [LEAD, WRITER])
    assert (await http.api("/campaigns", start, WRITER))[0] == 202
    assert (await http.api(path, by=WRITER))[0] == 200
    async with http.events(path.removeprefix("/campaigns/")) as stream:
        await stream.until("post")
        team.slack.set_channel(BOARD, "private_channel", [WRITER])
        await stream.until()
    assert (await http.api(path))[0] == 404


async def test_when_slack_describes_no_channel_the_api_starts_where_a_member_has_spoken(http):
    slack = http.team.slack
    for method in ("conversations.info", "users.conversations"):
        slack.fail(method, "missing_scope", times=1000)
    await http.start()
    await slack.say(LEAD, CHANNEL, "Good morning")
    start = {"channel": CHANNEL, "text": "help"}
    assert (await http.api("/campaigns", start, WRITER))[0] == 403
    assert (await http.api("/campaigns", start, LEAD))[0] == 202
