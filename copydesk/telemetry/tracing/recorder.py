"""Stores a run's spans in batches. No failure here fails the run."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from uuid import uuid4

import structlog

from copydesk.campaigns.campaign import Turn
from copydesk.settings import CoreSettings
from copydesk.store import Store, Transaction
from copydesk.telemetry.redaction import Redactor
from copydesk.telemetry.tracing.records import Run, SpanBatch
from copydesk.telemetry.tracing.spans import Trace, current, span

FLUSH_SECONDS = 2
PATIENCE_SECONDS = 5

Change = Callable[[Transaction], Awaitable[None]]

log = structlog.get_logger()


def run_id(turn: Turn) -> str:
    """Derived, so that whichever process resumes the turn gives it the same one."""
    return hashlib.sha256(f"{turn.id} {turn.attempt}".encode()).hexdigest()[:10]


def unexpected_failure() -> str:
    """What to tell a person about an error that has just been logged, with the log's run id."""
    run = structlog.contextvars.get_contextvars().get("run")
    where = f"for run {run} in the log" if run else "in the log"
    return f"Something went wrong on my side. Ask your admin to look {where}."


class Tracer:
    def __init__(self, store: Store, settings: CoreSettings) -> None:
        self._store = store
        self._redactor = Redactor(settings) if settings.copydesk_trace_debug else None

    @asynccontextmanager
    async def recording(self, turn: Turn) -> AsyncIterator[None]:
        # Left bound, so that the caller's report of a failure carries them too.
        structlog.contextvars.bind_contextvars(thread=turn.thread, run=run_id(turn))
        log.info("run started", kind=turn.kind)
        clock = self._store.clock
        run = Run(id=run_id(turn), thread=turn.thread, kind=turn.kind, by=turn.by.id, at=clock())
        trace = Trace(run, clock, self._redactor)

        async def begin(tx: Transaction) -> None:
            known = await tx.find(Run, run.id) or run
            trace.run = known.but(parts=known.parts + 1)
            tx.put(trace.run)

        # A reading waits for its trace, and may turn out to be a hold.
        await _attempt(self._store.run_now(begin))
        token = current.set(trace)
        flushing = asyncio.create_task(self._keep_flushing(trace))
        try:
            with span("run", turn.kind, turn.text or None):
                yield
        finally:
            current.reset(token)
            flushing.cancel()
            await asyncio.wait([flushing])
            await _attempt(_save(self._store, trace))

    async def _keep_flushing(self, trace: Trace) -> None:
        """So that a slow call shows while it lasts, and after a kill."""
        while True:
            await asyncio.sleep(FLUSH_SECONDS)
            if trace.unsaved:
                await _attempt(_save(self._store, trace))


async def commit_with_spans(store: Store, change: Change) -> None:
    """Apply a change that was due anyway, and let the unsaved spans share its commit."""
    trace = current.get()
    if not (trace and await _attempt(_save(store, trace, change), seconds=None)):
        await store.run(change)


async def _save(store: Store, trace: Trace, change: Change | None = None) -> None:
    taken, trace.unsaved = trace.unsaved, {}
    spans = tuple(each.model_copy() for each in taken.values())

    async def write(tx: Transaction) -> None:
        tx.put(SpanBatch(id=uuid4().hex, run=trace.run.id, expires=trace.run.expires, spans=spans))
        if change:
            await change(tx)

    try:
        await (store.run if change else store.run_now)(write)
    except BaseException:
        trace.unsaved |= taken
        raise


async def _attempt(work: Awaitable[None], seconds: float | None = PATIENCE_SECONDS) -> bool:
    try:
        async with asyncio.timeout(seconds):
            await work
    except Exception as error:
        log.warning("could not store a trace", cause=type(error).__name__)
        return False
    return True
