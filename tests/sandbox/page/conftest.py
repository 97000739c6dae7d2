"""The page in Chromium, with a small Bolt app behind it."""

import asyncio

import pytest
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from sandbox.slack import LocalSlack
from tests.sandbox.page.helpers import card, form, home


@pytest.fixture
async def slack(tmp_path):
    slack = LocalSlack(
        tmp_path / "slack.json",
        "stand-in",
        "Replies follow simple rules.",
        bot_events=["app_mention", "app_home_opened"],
        features={
            "app_home": {"home_tab_enabled": True},
            "slash_commands": [{"command": "/desk", "description": "What is due"}],
        },
    )
    await slack.start()
    yield slack
    await slack.stop()


@pytest.fixture
def client(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url)


@pytest.fixture
async def used(slack, client):
    """Run an app that answers a mention with a card. Yields a queue of what people then use."""
    app, used = AsyncApp(client=client), asyncio.Queue()

    @app.event("app_mention")
    async def answer(event, say):
        await say("A post", blocks=card("Cold for a day."), thread_ts=event["ts"])

    @app.event("app_home_opened")
    async def opened(event):
        if event["tab"] == "home":
            await client.views_publish(user_id=event["user"], view=home(*card(event["user"])))

    @app.command("/desk")
    async def command(ack, command):
        await ack("Due", blocks=card(f"Due {command['text']}"))

    @app.action("Open")
    async def ignore(ack):
        await ack()

    @app.action("Edit")
    async def edit(ack, body, action):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=form(action["value"]))

    @app.action("Stop")
    @app.action("Forget")
    @app.action("menu")
    async def note(ack, body, action):
        await ack()
        choice = action.get("selected_option", action)["text"]["text"]
        used.put_nowait((body["user"]["id"], choice))

    @app.view("edit")
    async def save(ack, body, view):
        copy = view["state"]["values"]["copy"]["value"]["value"]
        if "best" in copy:
            await ack(response_action="errors", errors={"copy": "Prove it."})
        else:
            await ack()
            used.put_nowait((body["user"]["id"], copy))

    @app.view("brand")
    async def keep(ack, view):
        await ack()
        used.put_nowait(view["state"]["values"])

    handler = AsyncSocketModeHandler(app, slack.app_token)
    await handler.connect_async()
    yield used
    await handler.close_async()
