"""Builds each part once, and runs them together."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

import aiohttp
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_sdk.web.async_client import AsyncWebClient

from bot.jobs import run_turns
from bot.listeners import build_app
from bot.overviews import Overviews
from bot.people import People
from bot.reception.attachments import Attachments
from bot.reception.drain import Reception
from bot.research import search_service
from bot.sending.budget import Pace
from bot.sending.sender import Sender
from bot.sending.uploads import Uploads
from bot.sending.wire import Wire
from bot.startup import identify, socket_address, sole_use_of
from bot.web import listening
from copydesk.accounts import routes
from copydesk.calendar import set_routes
from copydesk.clock import Clock, system_clock
from copydesk.files import Files
from copydesk.rate_limit import set_campaign_limit
from copydesk.settings import Settings
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from copydesk.tracing import Tracer
from graph.build import build_graph
from graph.checkpoints import open_checkpoints
from graph.model.client import Model
from graph.state import Services
from graph.turns import take_turns
from graph.web import Fetcher
from scheduler.digests import Mornings
from scheduler.publishers import connect
from scheduler.publishing import Publishing
from scheduler.timers import Timers

SLACK_TIMEOUT_SECONDS = 15
SLACKS_PACE = Pace()


async def run_bot(
    settings: Settings,
    on_ready: Callable[[Store], None],
    clock: Clock = system_clock,
    pace: Pace = SLACKS_PACE,
    fetcher: Fetcher | None = None,
) -> None:
    """Runs until it is cancelled."""
    bot_token, app_token = settings.slack_tokens()
    folder = settings.copydesk_data_dir
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        stack.enter_context(sole_use_of(folder))
        store = Store(await enter(open_sqlite(folder)), clock)
        graph = build_graph(await enter(open_checkpoints(folder)))
        model = await enter(Model(settings, store, pace.retry_seconds))

        timeout = aiohttp.ClientTimeout(total=SLACK_TIMEOUT_SECONDS)
        session = await enter(aiohttp.ClientSession(timeout=timeout))
        # The SDK's default retry sends a message twice when only its answer was lost.
        client = AsyncWebClient(
            bot_token, settings.slack_api_url, session=session, retry_handlers=[]
        )
        me = await identify(client)
        people = People(
            client, settings, clock, {id for id in (me.team_id, me.enterprise_id) if id}
        )
        address = await socket_address(client, app_token)
        if settings.port:
            await enter(listening(settings.port))
        await store.run(set_routes, routes(settings))
        await store.run(set_campaign_limit, settings.copydesk_campaigns_per_hour)
        overviews = Overviews(store, client, people, me.url or "", pace)
        socket = AsyncSocketModeHandler(build_app(client, me, store, people, overviews), app_token)
        stack.push_async_callback(socket.close_async)
        socket.client.wss_uri = address

        files = Files(folder)
        services = Services(
            store,
            model,
            files,
            await enter(fetcher or Fetcher()),
            search_service(settings, session),
            settings.copydesk_language,
            Tracer(store, settings),
        )
        attachments = Attachments(session, bot_token, settings.slack_api_url, files)
        wire = Wire(client, session, me.bot_id or "")
        mornings = Mornings(settings.copydesk_digest_time, settings.copydesk_timezone)
        async with asyncio.TaskGroup() as parts:
            for part in (
                Reception(
                    store, client, people, attachments, me.bot_user_id or "", pace.retry_seconds
                ).run(),
                run_turns(store, partial(take_turns, graph, services)),
                Timers(store, mornings, pace.sweep_seconds).run(),
                Publishing(store, files, connect(settings, session), pace.sweep_seconds).run(),
                overviews.run(),
                Sender(store, wire, Uploads(store, wire, files), pace, me.url or "").run(),
                model.check_access(),
            ):
                parts.create_task(part)
            await socket.connect_async()  # type: ignore[no-untyped-call]
            on_ready(store)
