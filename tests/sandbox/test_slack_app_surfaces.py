"""The Home tab and slash commands, with a real Bolt app behind them."""

import asyncio
import json

import pytest
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp

from sandbox.slack import (
    CHANNEL,
    FORMER,
    LEAD,
    OUTSIDER,
    WRITER,
    AppDidNotRespond,
    SlackError,
    dm_channel,
    socket_mode,
)
from tests.sandbox.test_slack_socket_mode import FORM, Wire, card, field, running
from tests.sandbox.test_slack_web_api import client_of, refusal, section

FEATURES = {
    "app_home": {"home_tab_enabled": True},
    "slash_commands": [{"command": "/desk"}, {"command": "/escaped", "should_escape": True}],
}


def home(*blocks, **fields):
    return {"type": "home", "blocks": list(blocks), **fields}


@pytest.fixture
async def slack():
    async with running(features=FEATURES, bot_events=["app_home_opened"]) as slack:
        yield slack


@pytest.fixture
async def app(slack):
    app = AsyncApp(client=client_of(slack))
    handler = AsyncSocketModeHandler(app, slack.app_token)
    await handler.connect_async()
    await slack.until(lambda: slack.connections)
    yield app
    await handler.close_async()


async def test_opening_home_lets_the_app_publish_one_whose_buttons_open_modals(slack, app):
    events = asyncio.Queue()

    @app.event("app_home_opened")
    async def opened(event, client):
        await client.views_publish(user_id=event["user"], view=home(*card("1")))
        events.put_nowait(event)

    @app.action("edit")
    async def edit(ack, body, client):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=FORM)

    await slack.open_home(LEAD)
    first = await events.get()
    assert (first["tab"], first["channel"], "view" in first) == ("home", dm_channel(LEAD), False)
    shown = slack.home(LEAD)
    await slack.open_home(LEAD)
    assert (await events.get())["view"] == shown
    await slack.open_home(LEAD, "messages")
    assert (await events.get()).keys() == first.keys()

    payload = await slack.click(LEAD, shown, "Edit")
    assert payload["container"] == {"type": "view", "view_id": slack.home(LEAD)["id"]}
    assert not payload.keys() & {"channel", "message"}
    await slack.until(lambda: slack.modal(LEAD))
    assert slack.home(WRITER) is None
    with pytest.raises(LookupError):
        await slack.click(WRITER, shown, "Edit")


@pytest.mark.parametrize(
    ("view", "error"),
    [
        (home(*[section("A")] * 101), "invalid_arguments"),
        (home(*[section("A" * 3000)] * 100), "view_too_large"),
        (home(field("link", "url_text_input")), "invalid_arguments"),
        (home(title=FORM["title"]), "invalid_arguments"),
        (FORM, "invalid_arguments"),
    ],
)
async def test_a_home_that_slack_would_refuse_is_refused(slack, view, error):
    assert await refusal(client_of(slack).views_publish(user_id=LEAD, view=view)) == error


async def test_a_home_is_not_replaced_from_a_stale_hash(slack):
    client = client_of(slack)
    full = home(*[section("A")] * 100)
    first = (await client.views_publish(user_id=LEAD, view=full))["view"]
    await client.views_update(view_id=first["id"], view=home(external_id="a"), hash=first["hash"])
    stale = client.views_publish(user_id=LEAD, view=full, hash=first["hash"])
    assert await refusal(stale) == "hash_conflict"
    twin = client.views_publish(user_id=WRITER, view=home(external_id="a"))
    assert await refusal(twin) == "duplicate_external_id"
    assert slack.home(LEAD)["blocks"] == []


async def test_the_manifest_decides_what_the_app_has():
    async with running() as slack:
        publishing = client_of(slack).views_publish(user_id=LEAD, view=home())
        assert await refusal(publishing) == "not_enabled"
        with pytest.raises(LookupError):
            await slack.open_home(LEAD)
    async with running(features=FEATURES, scopes=["chat:write"]) as slack:
        await slack.open_home(LEAD)
        assert slack.unacked == 0
        with pytest.raises(SlackError, match="invalid_command"):
            await slack.command(LEAD, CHANNEL, "/desk")


async def test_a_home_outlasts_a_restart_and_a_state_without_homes_opens(tmp_path):
    path = tmp_path / "slack.json"
    entry = {"channel": CHANNEL, "message": {"ts": "1.000001", "user": LEAD, "text": "Old"}}
    path.write_text(json.dumps({"entries": [entry], "unacked": {}, "files": {}}))
    async with running(state_file=path, features=FEATURES) as slack:
        published = await client_of(slack).views_publish(user_id=LEAD, view=home(section("A")))
    async with running(state_file=path, features=FEATURES) as slack:
        assert slack.home(LEAD) == published["view"]
        assert slack.messages(CHANNEL) == [entry["message"]]


async def test_a_commands_answer_is_ephemeral_even_where_the_bot_is_not(slack, app):
    @app.command("/desk")
    @app.command("/escaped")
    async def answer(ack, command):
        await ack(command["text"], blocks=card("1") if command["text"] else None)

    @app.action("edit")
    async def edit(ack):
        await ack()

    slack.remove_bot()
    assert await slack.command(LEAD, CHANNEL, "/desk") is None
    shown = await slack.command(LEAD, CHANNEL, "/desk ask @Writer")
    assert shown["text"] == "ask @Writer"
    assert slack.ephemerals(LEAD) == [shown]
    assert slack.messages(CHANNEL) == slack.ephemerals(WRITER) == []
    payload = await slack.click(LEAD, shown, "Edit")
    assert payload["container"]["is_ephemeral"]
    assert "message" not in payload
    escaped = await slack.command(LEAD, dm_channel(LEAD), "/escaped ask @Writer")
    assert escaped["text"] == f"ask <@{WRITER}|writer>"


async def test_a_command_fails_in_a_thread_unknown_or_badly_answered(slack, app):
    @app.command("/desk")
    async def answer(ack):
        await ack("Too many", blocks=[section("A")] * 51)

    with pytest.raises(SlackError, match="not supported in threads"):
        await slack.command(LEAD, CHANNEL, "/desk", await slack.say(LEAD, CHANNEL, "Hello"))
    slack.share()
    for user, typed in ((LEAD, "/other"), (OUTSIDER, "/desk")):
        with pytest.raises(SlackError, match="invalid_command"):
            await slack.command(user, CHANNEL, typed)
    with pytest.raises(AppDidNotRespond, match="invalid_blocks"):
        await slack.command(LEAD, CHANNEL, "/desk")
    assert slack.ephemerals(LEAD) == []


async def test_a_command_without_an_ack_fails(slack, monkeypatch):
    monkeypatch.setattr(socket_mode, "ACK_SECONDS", 0.05)
    async with Wire(slack) as wire:
        with pytest.raises(AppDidNotRespond, match="/desk failed because"):
            await slack.command(LEAD, CHANNEL, "/desk")
        request = await wire.next(ack=False)
    assert (request.type, request.accepts_response_payload) == ("slash_commands", True)


async def test_a_command_opens_a_form_that_takes_a_person_and_a_link(slack, app):
    fields = [field("who", "users_select", initial_user=LEAD), field("link", "url_text_input")]
    saved = []

    @app.command("/desk")
    async def answer(ack, command, client):
        await client.views_open(trigger_id=command["trigger_id"], view=FORM | {"blocks": fields})
        await ack()

    @app.view("edit")
    async def save(ack, view):
        saved.append({name: state["value"] for name, state in view["state"]["values"].items()})
        await ack()

    link = {"link": "https://example.com/1"}
    for answers in (link, link | {"who": "Writer"}):
        await slack.command(LEAD, CHANNEL, "/desk")
        assert await slack.submit(LEAD, {"link": "soon"}) == {"link": "Please enter a valid URL."}
        with pytest.raises(LookupError):
            await slack.submit(LEAD, {"who": FORMER})
        assert await slack.submit(LEAD, answers) == {}
    assert [values["who"]["selected_user"] for values in saved] == [LEAD, WRITER]
    assert saved[0]["link"] == {"type": "url_text_input", "value": link["link"]}


async def test_a_clicks_response_url_replaces_an_ephemeral_message_up_to_five_times(slack, app):
    answers = []

    @app.command("/desk")
    async def desk(ack):
        await ack(text="First", blocks=card("1"))

    @app.action("edit")
    async def edit(ack, respond):
        for blocks in ([section("a")] * 51, *([section(f"Page {n}")] for n in range(2, 7))):
            answer = await respond(text="Later", blocks=blocks, replace_original=True)
            answers.append(answer.status_code)
        await ack()

    await slack.click(LEAD, await slack.command(LEAD, CHANNEL, "/desk"), "Edit")
    assert answers == [400, 200, 200, 200, 200, 404]
    (shown,) = slack.ephemerals(LEAD)
    assert [block["text"]["text"] for block in shown["blocks"]] == ["Page 5"]
