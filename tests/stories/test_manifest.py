"""The manifest asks for everything that Copydesk uses, and for nothing else."""

import re

import pytest
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.manifest import COMMAND, EVENTS, SCOPES
from sandbox.model.images import stripes
from sandbox.slack.directory import CHANNEL, GROUP_DM, LEAD, PRIVATE_CHANNEL, dm_channel
from sandbox.slack.events import SCOPE_FOR_EVENT
from sandbox.slack.methods import METHODS
from tests.conftest import ROOT
from tests.team import Thread, open_team

POST = "post this on X in 5 minutes, word for word: Offline mode has landed!"
SOURCE = "\n".join(path.read_text() for path in (ROOT / "bot").rglob("*.py"))


@pytest.fixture
async def team(tmp_path, request):
    events, more = getattr(request, "param", EVENTS), (PRIVATE_CHANNEL, GROUP_DM)
    async with open_team(tmp_path, bot_events=events, more_channels=more) as team:
        await team.start()
        yield team


async def mention(team):
    await team.draft()


async def write_directly(team):
    dm = dm_channel(LEAD)
    await Thread(team.slack, dm, await team.slack.say(LEAD, dm, POST)).card("*Post 1")


async def open_home(team):
    await team.slack.open_home(LEAD)
    await team.slack.until(lambda: team.slack.home(LEAD))


ANSWERED = {"app_mention": mention, "message.im": write_directly, "app_home_opened": open_home}


@pytest.mark.parametrize(
    ("team", "event"), [([event], event) for event in EVENTS], indirect=["team"]
)
async def test_each_event_is_answered_when_it_is_the_only_one(team, event):
    await ANSWERED[event](team)


def test_every_event_that_is_listened_for_is_subscribed_to():
    named = re.findall(r'(?:app\.event\(|event\["type"\] == )"(\w+)"', SOURCE)
    assert set(named) == {event.partition(".")[0] for event in EVENTS}
    assert set(ANSWERED) == set(EVENTS)


def test_every_call_in_the_source_has_its_scope():
    called = {
        name for name in re.findall(r"\.([a-z]+_\w+)", SOURCE) if hasattr(AsyncWebClient, name)
    }
    scopes = {METHODS[name.replace("_", ".")].scope for name in called - {"api_call"}}
    assert {"chat:write"} < scopes <= {None, *SCOPES}


async def test_daily_use_needs_every_scope_and_no_other(team):
    slack = team.slack
    # In a shared channel, a file must be looked up.
    slack.share()
    for channel in (CHANNEL, PRIVATE_CHANNEL, GROUP_DM):
        root = await slack.say(LEAD, channel, "Who will announce it?")
        picture = ("bottle.png", stripes("bottle", 64, 64))
        await slack.say(LEAD, channel, f"@Copydesk {POST}", root, files=[picture])
        await Thread(slack, channel, root).card("*Post 1")
    await slack.command(LEAD, CHANNEL, f"{COMMAND} kit")
    await slack.until(lambda: team.direct(LEAD))
    await team.quiet()
    to_be_told = {"commands", *(SCOPE_FOR_EVENT[event] for event in EVENTS)} - {None}
    assert slack.scopes_needed | to_be_told == set(SCOPES)
