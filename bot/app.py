"""Builds each part of `serve` once, and runs them together."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from bot.home.overviews import Overviews
from bot.inbox.attachments import Attachments
from bot.inbox.calendar_files import CalendarFiles
from bot.inbox.messages import Messages
from bot.inbox.reception import Reception
from bot.listeners import build_app
from bot.runtime.leader import Leader
from bot.runtime.process import drain, open_process, running
from bot.runtime.startup import identify, socket_address
from bot.sending.budget import Pace
from bot.sending.sender import Sender
from bot.sending.slack_api import SlackApi
from bot.sending.uploads import Uploads
from bot.settings import Settings
from bot.slack.channels import Channels
from bot.slack.client import MeasuredClient
from bot.slack.people import People
from bot.web import listening
from bot.web.health import store_trouble
from copydesk.access.rate_limit import set_campaign_limit
from copydesk.brands.brand import BrandDefaults, set_brand_defaults
from copydesk.checks.sources import set_verifying
from copydesk.clock import Clock, system_clock
from copydesk.series.records import set_series_budget
from copydesk.store import Store
from copydesk.telemetry.tracing import Tracer
from graph.kit.keeper import KitKeeper
from graph.learning import keep_learning
from graph.model.client import Model
from graph.reader import MessageReader
from graph.reader.usual_schemas import prepare_usual_schemas
from graph.verifier.queue import keep_verifying
from graph.web import Fetcher
from graph.web.previews import preview
from scheduler.feeds.watching import FeedWatcher
from scheduler.pauses.pending_brakes import restart_waits
from scheduler.publishers import LinkCard
from scheduler.publishing.calls import Publishing
from scheduler.publishing.connections import Connections
from scheduler.results.fetching import Fetching
from scheduler.series.timers import SeriesTimers

SLACKS_PACE = Pace()


async def run_bot(
    settings: Settings,
    on_ready: Callable[[Store], None],
    stopping: asyncio.Event,
    clock: Clock = system_clock,
    pace: Pace = SLACKS_PACE,
    fetcher: Fetcher | None = None,
) -> None:
    """Runs until `stopping` is set, and then finishes the work in hand."""
    bot_token, app_token = settings.slack_tokens()
    async with AsyncExitStack() as stack:
        process = await stack.enter_async_context(open_process(settings, clock, pace, fetcher))
        store, files, session = process.store, process.files, process.session
        # The SDK's default retry sends a message twice when only its answer was lost.
        client = MeasuredClient(
            bot_token, settings.slack_api_url, session=session, retry_handlers=[]
        )
        me = await identify(client)
        people = People(client, clock, {id for id in (me.team_id, me.enterprise_id) if id})
        defaults = BrandDefaults(
            approvers=settings.copydesk_approvers,
            zone=settings.copydesk_timezone or "",
            language=settings.copydesk_language,
        )
        await store.run(set_brand_defaults, defaults)
        public_url = settings.copydesk_public_url
        connections = Connections(
            store, settings.key_sets, session, pace.sweep_seconds, hosts_pictures=bool(public_url)
        )
        await connections.record()
        await store.run(set_campaign_limit, settings.copydesk_campaigns_per_hour)
        await store.run(set_series_budget, settings.copydesk_series_token_budget)
        await store.run(set_verifying, settings.verifies)
        await store.run(restart_waits)
        channels = Channels(store, client, pace)
        overviews = Overviews(store, client, people, me.url or "", pace)
        bolt, socket = build_app(client, me, store, people, overviews), None
        if app_token:
            socket = AsyncSocketModeHandler(bolt, app_token)
            stack.push_async_callback(socket.close_async)
            socket.client.wss_uri = await socket_address(client, app_token)

        async def unready() -> str | None:
            if stopping.is_set():
                return "It is stopping."
            if socket and not await socket.client.is_connected():
                return "Slack is not connected."
            return await store_trouble(store) or await client.token_trouble()

        await stack.enter_async_context(listening(settings, store, people, channels, bolt, unready))

        async def read_link(url: str) -> LinkCard | None:
            found = await preview(process.fetcher, url)
            return LinkCard(*found) if found else None

        attachments = Attachments(client, session, files)
        # The reader has a client of its own, so that it never queues behind the writers.
        reading = Model(settings, store, pace.retry_seconds, has_a_budget=False)
        reader = MessageReader(store, await stack.enter_async_context(reading), settings)
        prepare_usual_schemas()
        per_hour = settings.copydesk_messages_per_hour
        calendars = CalendarFiles(store, reading, settings, per_hour)
        messages = Messages(store, reader, calendars, channels, Tracer(store, settings), per_hour)
        # The kit has its own too, because a long document keeps it busy.
        sorting = Model(settings, store, pace.retry_seconds, has_a_budget=False)
        await stack.enter_async_context(sorting)
        keeper = KitKeeper(store, sorting, process.fetcher, Tracer(store, settings), settings)
        slack = SlackApi(client, session, me.bot_id or "")
        feeds = FeedWatcher(store, process.fetcher.poll)
        leader = Leader(
            settings,
            store,
            Reception(
                store,
                client,
                people,
                messages,
                attachments,
                me.bot_user_id or "",
                pace.retry_seconds,
            ),
            Sender(store, slack, Uploads(store, slack, files), people, pace, me.url or ""),
            Publishing(store, files, connections, read_link, public_url, pace.sweep_seconds),
            Fetching(store, connections, pace.sweep_seconds).run,
            partial(
                keep_verifying,
                store,
                process.verifier,
                # An import must leave room for the writers.
                at_once=max(1, settings.copydesk_model_concurrency // 2),
                every=pace.sweep_seconds,
            ),
            keeper,
            SeriesTimers(store, feeds, people.get, pace.sweep_seconds).run,
            partial(keep_learning, store, sorting, settings, pace.sweep_seconds),
        )
        async with running([*process.parts, leader.run, overviews.run, channels.run]):
            if socket:
                await socket.connect_async()  # type: ignore[no-untyped-call]
            on_ready(store)
            await stopping.wait()
            # Slack stays connected: it never sends a click again, and the inbox will keep one.
            await drain(settings, process.jobs, leader.is_busy)
