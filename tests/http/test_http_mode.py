import hmac
import json
import time
from urllib.parse import urlencode

import pytest

from bot.inbox.arrivals import Arrival
from bot.settings import Settings
from bot.slack.manifest import app_manifest
from copydesk.errors import SetupError
from sandbox.slack import CHANNEL, LEAD
from sandbox.slack.socket_mode import SocketMode
from tests.team import Thread

SECRET = "the-signing-secret"
HTTP_MODE = {"slack_app_token": None, "slack_signing_secret": SECRET, "copydesk_api_token": None}


async def send(http, body, at=None, secret=SECRET):
    at = int(at or time.time())
    signature = hmac.digest(secret.encode(), f"v0:{at}:{body}".encode(), "sha256").hex()
    headers = {
        "Content-Type": f"application/{'json' if body[0] == '{' else 'x-www-form-urlencoded'}",
        "X-Slack-Request-Timestamp": str(at),
        "X-Slack-Signature": f"v0={signature}",
    }
    async with http.session.post(f"{http.url}/slack/events", data=body, headers=headers) as answer:
        return answer.status, await answer.text()


async def test_mentions_clicks_forms_and_commands_work_over_http(http, monkeypatch):
    async def deliver(_, kind, payload, **__):
        form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
        status, ack = await send(
            http, json.dumps(payload) if kind == "events_api" else urlencode(form)
        )
        assert status == 200
        return json.loads(ack) if ack.startswith("{") else {"text": ack} if ack else {}

    # The local Slack speaks only Socket Mode, so its envelopes are signed and posted here.
    monkeypatch.setattr(SocketMode, "send", deliver)
    await http.start(**HTTP_MODE)
    card = await http.team.draft()
    assert not await card.fill("Edit", copy0="Offline mode is here!")
    await (await card.shows("is here!")).click("Approve")
    await card.shows("Approved by")
    assert "Got it" in (await http.team.slack.command(LEAD, CHANNEL, "/copydesk kit"))["text"]
    assert (await http.get("/api/v1/openapi.json"))[0] == 404


async def test_only_a_fresh_signature_that_has_not_succeeded_is_taken(http, monkeypatch):
    await http.start(**HTTP_MODE)
    team, now = http.team, time.time()
    challenge = json.dumps({"type": "url_verification", "challenge": "abc"})
    assert json.loads((await send(http, challenge))[1]) == {"challenge": "abc"}
    ts = await team.slack.say(LEAD, CHANNEL, "help")
    event = {"type": "app_mention", "user": LEAD, "channel": CHANNEL, "ts": ts, "text": "help"}
    body = json.dumps({"type": "event_callback", "event": event})
    assert (await send(http, body, secret="another"))[0] == 401
    assert (await send(http, body, now - 310))[0] == 401

    async def full_disk(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as broken:
        broken.setattr(team.store, "_commit", full_disk)
        broken.setattr(team.store, "count", full_disk)
        assert (await send(http, body, now))[0] == 500
        assert await http.get("/readyz") == (503, "The store does not answer.\n")
    assert (await send(http, body, now))[0] == 200
    assert await team.store.find(Arrival, f"{CHANNEL}:{ts}")
    await team.quiet()

    await http.start(**HTTP_MODE)
    assert await send(http, body, now) == (401, "That request was already used.\n")
    assert (await send(http, body, now + 1))[0] == 200
    await team.quiet()
    assert len(Thread(team.slack, CHANNEL, ts).cards()) == 1


def test_http_mode_needs_a_port_and_a_public_address():
    with pytest.raises(SetupError, match="PORT is not set"):
        Settings(_env_file=None, **HTTP_MODE).require(slack=True)
    with pytest.raises(SetupError, match="--url"):
        app_manifest("example.com")
    manifest = app_manifest("https://example.com/")
    assert not manifest["settings"]["socket_mode_enabled"]
    assert json.dumps(manifest).count('"https://example.com/slack/events"') == 3
