"""What a host asks: whether we are alive, whether we are ready, and how the work is going."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import get_args

import structlog
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from bot.inbox.arrivals import Arrival
from copydesk.campaigns.campaign import Turn
from copydesk.outbox.views import View
from copydesk.posts.post import Post, State
from copydesk.store import Store
from copydesk.store.backend import Unavailable

# Gives the reason why this process should get no traffic, or None.
Unready = Callable[[], Awaitable[str | None]]

STORE_SECONDS = 2
_QUEUES = (
    ("copydesk_inbox", "Messages and clicks not handled yet.", Arrival, "open"),
    ("copydesk_open_turns", "Turns that wait or run.", Turn, "open"),
    ("copydesk_unsent_views", "Messages that Slack does not show as they are.", View, "changed"),
)

log = structlog.get_logger()


def routes(store: Store, unready: Unready) -> list[web.RouteDef]:
    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        reason = await unready()
        return web.Response(status=503 if reason else 200, text=f"{reason or 'ok'}\n")

    async def metrics(_: web.Request) -> web.Response:
        # The process's own figures matter most while the store is down.
        stored = (
            b""
            if await store_trouble(store, writing=False)
            else generate_latest(await _gauges(store))
        )
        return web.Response(
            body=generate_latest() + stored, headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    return [web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)]


async def store_trouble(store: Store, *, writing: bool = True) -> str | None:
    try:
        async with asyncio.timeout(STORE_SECONDS):
            await store.count(Arrival, "open")
            if writing:
                await store.backend.require_writable()
    except Unavailable as trouble:
        return str(trouble)
    except Exception as error:
        log.warning("the store does not answer", cause=type(error).__name__)
        return "The store does not answer."
    return None


async def _gauges(store: Store) -> CollectorRegistry:
    registry, now = CollectorRegistry(), store.clock().timestamp()
    posts = Gauge("copydesk_posts", "Posts by state.", ["state"], registry=registry)
    for state in get_args(State):
        posts.labels(state).set(await store.count(Post, state))
    for name, meaning, kind, index in _QUEUES:
        Gauge(name, meaning, registry=registry).set(await store.count(kind, index))
    oldest = await store.scan(Post, "alarm", up_to=now, limit=1)
    Gauge("copydesk_overdue_seconds", "Age of the oldest overdue alarm.", registry=registry).set(
        next((now - post.alarm.timestamp() for post in oldest if post.alarm), 0)
    )
    return registry
