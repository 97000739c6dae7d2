"""What every process does: runs the graph's turns and the timers. It knows nothing of Slack."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

import aiohttp
import structlog

from bot.runtime.jobs import Jobs
from bot.runtime.pruning import keep_pruning
from bot.runtime.startup import sole_use_of
from bot.sending.budget import Pace
from bot.settings import Settings
from copydesk.clock import Clock, system_clock
from copydesk.pictures.files import Files
from copydesk.store import Store
from copydesk.store.fence import LeaseLost
from copydesk.store.opening import open_store
from copydesk.telemetry.tracing import Tracer
from graph.build import build_graph
from graph.model.client import Model
from graph.runtime.checkpoints import open_checkpoints
from graph.runtime.warm_up import warm_up
from graph.state import Services
from graph.turns import take_turns
from graph.verifier import Verifier
from graph.web import Fetcher, search_service
from scheduler.follow_ups.digests import MorningDigests
from scheduler.reports.making import keep_reporting
from scheduler.timers import Timers

HTTP_TIMEOUT_SECONDS = 15

Part = Callable[[], Awaitable[None]]

log = structlog.get_logger()


@dataclass(frozen=True)
class Process:
    store: Store
    files: Files
    session: aiohttp.ClientSession
    fetcher: Fetcher
    jobs: Jobs
    verifier: Verifier | None
    parts: Sequence[Part]


@asynccontextmanager
async def open_process(
    settings: Settings, clock: Clock, pace: Pace, fetcher: Fetcher | None = None
) -> AsyncIterator[Process]:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        if not settings.redis_url:
            stack.enter_context(sole_use_of(settings.copydesk_data_dir))
        store = await enter(open_store(settings, clock, take_over=True))
        graph = build_graph(await enter(open_checkpoints(settings, store)))
        model = await enter(Model(settings, store, pace.retry_seconds))
        timeout = aiohttp.ClientTimeout(total=HTTP_TIMEOUT_SECONDS)
        session = await enter(aiohttp.ClientSession(timeout=timeout))
        warm_up()
        services = Services(
            store,
            model,
            Files(store.backend),
            await enter(fetcher or Fetcher()),
            search_service(settings, session),
            Tracer(store, settings),
            settings.copydesk_prompt_tokens,
            Verifier(model, settings) if settings.verifies else None,
            settings.drafts,
        )
        jobs = Jobs(settings, store, partial(take_turns, graph, services))
        digests = MorningDigests(settings.copydesk_digest_time)
        timers = Timers(store, digests, pace.sweep_seconds)
        parts: list[Part] = [
            store.listen,
            jobs.run,
            timers.run,
            partial(keep_reporting, store, pace.sweep_seconds),
            partial(keep_pruning, store),
            model.check_access,
        ]
        yield Process(
            store, services.files, session, services.fetcher, jobs, services.verifier, parts
        )


async def run_without_slack(
    settings: Settings, on_ready: Callable[[Store], None], stopping: asyncio.Event
) -> None:
    async with open_process(settings, system_clock, Pace()) as process, running(process.parts):
        on_ready(process.store)
        await stopping.wait()
        await drain(settings, process.jobs)


@asynccontextmanager
async def running(parts: Sequence[Part]) -> AsyncIterator[None]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(_kept_alive(part)) for part in parts]
        yield
        for task in tasks:
            task.cancel()


async def drain(settings: Settings, jobs: Jobs, *is_busy: Callable[[], Awaitable[bool]]) -> None:
    """Waits for the work in hand before a shutdown. The next process takes up what is left."""
    jobs.takes_more = False
    with suppress(TimeoutError):
        async with asyncio.timeout(settings.copydesk_drain_seconds):
            while jobs.is_busy or any([await check() for check in is_busy]):  # noqa: ASYNC110
                await asyncio.sleep(0.05)


async def _kept_alive(part: Part) -> None:
    """Restarts a loop that fails. Its work is in the store, so nothing is lost."""
    while True:
        try:
            return await part()
        except Exception as error:
            if lost := ExceptionGroup("", [error]).subgroup(LeaseLost):
                raise lost from None
            log.exception("a part of the bot failed; starting it again")
            await asyncio.sleep(1)
