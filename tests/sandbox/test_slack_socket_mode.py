"""People talk, click and submit; a real Bolt app hears of it over Socket Mode."""

import asyncio
import contextlib

import pytest
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient

from sandbox.slack import (
    CHANNEL,
    LEAD,
    OUTSIDER,
    TEAM,
    WRITER,
    AppDidNotRespond,
    LocalSlack,
    dm_channel,
    modals,
    socket_mode,
)


def plain(text):
    return {"type": "plain_text", "text": text}


def card(version):
    edit = {"type": "button", "action_id": "edit", "text": plain("Edit"), "value": version}
    menu = {"type": "overflow", "options": [{"text": plain("Skip"), "value": "skip"}]}
    return [{"type": "actions", "block_id": "post", "elements": [edit, menu]}]


def field(name, kind, **element):
    element = {"type": kind, "action_id": "value", **element}
    return {"type": "input", "block_id": name, "label": plain(name), "element": element}


X = {"text": plain("X"), "value": "x"}
FORM = {
    "type": "modal",
    "callback_id": "edit",
    "private_metadata": "post-1",
    "title": plain("Edit"),
    "submit": plain("Save"),
    "blocks": [
        field("copy", "plain_text_input", initial_value="Hello", max_length=10),
        field("day", "datepicker", initial_date="2030-01-02"),
        field("time", "timepicker") | {"optional": True},
        field("network", "static_select", options=[X], initial_option=X),
    ],
}


def client_of(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url, retry_handlers=[])


@contextlib.asynccontextmanager
async def running(**options):
    slack = LocalSlack(**options)
    await slack.start()
    try:
        yield slack
    finally:
        await slack.stop()


class Wire:
    """The SDK's socket client, acknowledging only when told to."""

    def __init__(self, slack):
        self._slack = slack
        self._requests = asyncio.Queue()

    async def __aenter__(self):
        self.client = SocketModeClient(self._slack.app_token, web_client=client_of(self._slack))
        self.client.socket_mode_request_listeners.append(lambda _, got: self._requests.put(got))
        await self.client.connect()
        await self._slack.until(lambda: self._slack.connections)
        return self

    async def __aexit__(self, *_):
        await self.client.close()

    async def next(self, ack=True):
        request = await asyncio.wait_for(self._requests.get(), 5)
        if ack:
            await self.client.send_socket_mode_response(SocketModeResponse(request.envelope_id))
        return request

    async def event(self):
        return (await self.next()).payload["event"]


@pytest.fixture
async def slack():
    async with running() as slack:
        yield slack


@pytest.fixture
async def app(slack):
    app = AsyncApp(client=client_of(slack))
    handler = AsyncSocketModeHandler(app, slack.app_token)
    await handler.connect_async()
    await slack.until(lambda: slack.connections)
    yield app
    await handler.close_async()


async def post_card(slack):
    posted = await client_of(slack).chat_postMessage(channel=CHANNEL, text="A", blocks=card("1"))
    return posted["message"]


async def open_form(slack, app):
    @app.action("edit")
    async def edit(ack):
        await ack()

    click = await slack.click(LEAD, await post_card(slack), "Edit")
    await app.client.views_open(trigger_id=click["trigger_id"], view=FORM)
    return click


async def test_bolt_answers_a_mention_in_its_thread(slack, app):
    @app.event("app_mention")
    async def answer(event, say):
        await say(f"Hello <@{event['user']}>", thread_ts=event["ts"])

    ts = await slack.say(LEAD, CHANNEL, "@Copydesk hello")
    [reply] = await slack.until(lambda: slack.thread(CHANNEL, ts)[1:])
    assert reply["text"] == f"Hello <@{LEAD}>"


async def test_typed_text_arrives_escaped_and_with_tokens(slack):
    async with Wire(slack) as wire:
        typed = "@copydesk R&D <!here> 🎉 a.com, https://a.com/?x=1&y=2 [shop](https://a.com/@Lead)"
        slack.share()
        await slack.say(OUTSIDER, CHANNEL, typed)
        payload = (await wire.next()).payload
    assert payload["event"]["text"] == (
        f"<@{slack.bot_user_id}> R&amp;D &lt;!here&gt; :tada: <http://a.com|a.com>, "
        "<https://a.com/?x=1&amp;y=2> <https://a.com/@Lead|shop>"
    )
    assert payload["team_id"] == TEAM != payload["event"]["user_team"]
    assert payload["authorizations"][0]["user_id"] == slack.bot_user_id


async def test_a_channel_raises_only_mentions_and_a_dm_only_messages(slack):
    async with Wire(slack) as wire:
        await slack.say(LEAD, CHANNEL, "Not for the bot")
        await slack.say(LEAD, dm_channel(LEAD), "@Copydesk hello")
        await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        first, second = await wire.event(), await wire.event()
    assert (first["type"], first["channel_type"]) == ("message", "im")
    assert second["type"] == "app_mention"


async def test_a_subscriber_to_the_channel_hears_a_mention_twice():
    events = ("app_mention", "message.channels")
    async with running(bot_events=events) as slack, Wire(slack) as wire:
        ts = await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        heard = [await wire.event(), await wire.event()]
    assert {(e["type"], e["ts"]) for e in heard} == {("message", ts), ("app_mention", ts)}


async def test_the_bot_hears_its_own_messages_in_a_dm(slack):
    async with Wire(slack) as wire:
        posted = await client_of(slack).chat_postMessage(channel=LEAD, text="One")
        await client_of(slack).chat_update(channel=posted["channel"], ts=posted["ts"], text="Two")
        assert "bot_id" in await wire.event()
        assert (await wire.event())["subtype"] == "message_changed"


async def test_an_edit_is_a_new_event_and_a_retry_is_the_same_one(slack):
    async with Wire(slack) as wire:
        ts = await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        first = await wire.next()
        await slack.redeliver(CHANNEL, ts)
        retry = await wire.next()
        await slack.edit(LEAD, CHANNEL, ts, "@Copydesk hello again")
        edit = (await wire.next()).payload
        await slack.until(lambda: not slack.unacked)
    assert (first.retry_attempt, retry.retry_attempt, retry.payload) == (0, 1, first.payload)
    assert edit["event_id"] != first.payload["event_id"]
    assert (edit["event"]["ts"], edit["event"]["edited"]["user"]) == (ts, LEAD)


async def test_an_unacknowledged_event_comes_again_even_to_the_next_connection(slack, monkeypatch):
    monkeypatch.setattr(socket_mode, "ACK_SECONDS", 0.05)
    async with Wire(slack) as wire:
        await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        attempts = [(await wire.next(ack=False)).retry_attempt for _ in range(2)]
    async with Wire(slack) as wire:
        attempts.append((await wire.next()).retry_attempt)
    assert attempts == [0, 1, 2]


async def test_a_mention_survives_a_restart_and_reaches_a_bot_that_connects_later(tmp_path):
    async with running(state_file=tmp_path / "slack.json") as slack:
        ts = await slack.say(LEAD, CHANNEL, "@Copydesk hello")
    async with running(state_file=tmp_path / "slack.json") as slack, Wire(slack) as wire:
        request = await wire.next()
    assert (request.payload["event"]["ts"], request.retry_attempt) == (ts, 1)


async def test_a_click_carries_the_message_as_the_person_saw_it(slack):
    old = await post_card(slack)
    await client_of(slack).chat_update(channel=CHANNEL, ts=old["ts"], text="B", blocks=card("2"))
    async with Wire(slack) as wire:
        sent, got = await asyncio.gather(slack.click(WRITER, old, "Edit"), wire.next())
        _, again = await asyncio.gather(slack.send_interaction(sent), wire.next())
        menu, _ = await asyncio.gather(slack.click(WRITER, old, "Skip"), wire.next())
    assert sent == got.payload == again.payload
    assert (sent["actions"][0]["value"], sent["user"]["team_id"]) == ("1", TEAM)
    assert (sent["container"]["message_ts"], sent["channel"]["id"]) == (old["ts"], CHANNEL)
    assert menu["actions"][0]["selected_option"]["value"] == "skip"


async def test_a_click_that_nobody_acknowledges_is_lost(slack, monkeypatch):
    monkeypatch.setattr(socket_mode, "ACK_SECONDS", 0.05)
    message = await post_card(slack)
    with pytest.raises(AppDidNotRespond):
        await slack.click(LEAD, message, "Edit")
    async with Wire(slack) as wire:
        with pytest.raises(AppDidNotRespond):
            await slack.click(LEAD, message, "Skip")
        await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        assert (await wire.next(ack=False)).payload["actions"][0]["type"] == "overflow"
        assert (await wire.next()).type == "events_api"


async def test_a_trigger_works_once_and_not_for_long(slack, app, monkeypatch):
    click = await open_form(slack, app)
    with pytest.raises(SlackApiError, match="exchanged_trigger_id"):
        await app.client.views_open(trigger_id=click["trigger_id"], view=FORM)
    monkeypatch.setattr(modals, "TRIGGER_SECONDS", -1)
    with pytest.raises(SlackApiError, match="expired_trigger_id"):
        await open_form(slack, app)


async def test_a_form_is_checked_by_the_client_and_then_by_the_app(slack, app):
    views = []

    @app.view("edit")
    async def save(ack, view):
        views.append(view)
        if view["state"]["values"]["copy"]["value"]["value"] == "Best ever":
            await ack(response_action="errors", errors={"copy": "Prove it."})
        else:
            await ack()

    await open_form(slack, app)
    assert (await slack.submit(LEAD, {"copy": " ", "day": "soon"})).keys() == {"copy", "day"}
    assert "10 characters" in (await slack.submit(LEAD, {"copy": "x" * 11}))["copy"]
    assert views == []
    assert await slack.submit(LEAD, {"copy": "Best ever"}) == {"copy": "Prove it."}
    assert await slack.submit(LEAD, {}) == {}
    assert slack.modal(LEAD) is None
    assert views[-1]["private_metadata"] == "post-1"
    assert {name: state["value"] for name, state in views[-1]["state"]["values"].items()} == {
        "copy": {"type": "plain_text_input", "value": "Hello"},
        "day": {"type": "datepicker", "selected_date": "2030-01-02"},
        "time": {"type": "timepicker", "selected_time": None},
        "network": {"type": "static_select", "selected_option": X},
    }


async def test_an_acknowledgement_can_change_stack_or_clear_the_modal(slack, app):
    answers = [
        {"response_action": "errors", "errors": {"no_such_block": "Lost"}},
        {"response_action": "update", "view": FORM | {"title": plain("Changed")}},
        {"response_action": "push", "view": FORM | {"title": plain("On top")}},
        {"response_action": "clear"},
    ]

    @app.view("edit")
    async def save(ack):
        await ack(**answers.pop(0))

    await open_form(slack, app)
    with pytest.raises(AppDidNotRespond, match="no_such_block"):
        await slack.submit(LEAD, {})
    for title in ("Changed", "On top"):
        await slack.submit(LEAD, {})
        assert slack.modal(LEAD)["title"] == plain(title)
    await slack.submit(LEAD, {})
    assert slack.modal(LEAD) is None


async def test_a_view_update_needs_the_current_hash(slack, app):
    await open_form(slack, app)
    view = slack.modal(LEAD)
    update = {"view_id": view["id"], "hash": view["hash"], "view": FORM | {"title": plain("New")}}
    await app.client.views_update(**update)
    assert slack.modal(LEAD)["title"] == plain("New")
    with pytest.raises(SlackApiError, match="hash_conflict"):
        await app.client.views_update(**update)


async def test_the_sdk_gets_its_pong(slack):
    async with Wire(slack) as wire:
        # The SDK pings as it connects, so the pong is ahead of anything sent after an ack.
        await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        await wire.next()
        await slack.until(lambda: not slack.unacked)
        await slack.say(LEAD, CHANNEL, "@Copydesk hello")
        await wire.next()
        assert wire.client.last_ping_pong_time is not None
