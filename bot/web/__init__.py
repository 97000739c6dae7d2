"""The HTTP side of `serve`: health checks, Slack's HTTP mode, the API and calendar feeds."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from slack_bolt.async_app import AsyncApp

from bot.settings import Settings
from bot.slack.channels import Channels
from bot.slack.people import People
from bot.web import api, feed, health, pictures, slack
from copydesk.errors import SetupError
from copydesk.store import Store

SHUTDOWN_SECONDS = 5


@asynccontextmanager
async def listening(
    settings: Settings,
    store: Store,
    people: People,
    channels: Channels,
    bolt: AsyncApp,
    unready: health.Unready,
) -> AsyncIterator[None]:
    """Serves whatever the settings turn on, and nothing without a port."""
    if not (port := settings.port):
        yield
        return
    app = web.Application()
    app.add_routes(health.routes(store, unready))
    if settings.slack_signing_secret and not settings.slack_app_token:
        app.add_routes(slack.routes(store, bolt, settings.slack_signing_secret.get_secret_value()))
    if settings.copydesk_public_url:
        app.add_routes(pictures.routes(store))
    if settings.copydesk_api_token:
        token = settings.copydesk_api_token.get_secret_value()
        app.add_subapp(api.PREFIX, api.build(store, people, channels, bolt.client, token))
        app.add_routes(feed.routes(store, people, token))
    # An access log would hold the feeds' addresses.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, port=port).start()
        except OSError as error:
            raise SetupError(f"PORT: cannot listen on {port}: {error.strerror}.") from error
        yield
    finally:
        await runner.cleanup()
