"""The one way into the graph: take a thread's open turns, oldest first."""

import asyncio
from collections.abc import Sequence
from typing import Any

import structlog
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.types import Command

from copydesk.access.visibility import note_who_asks
from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.campaign import Turn, is_wanted
from copydesk.campaigns.plans import thread_plans
from copydesk.conversations.history import OpenQuestion, Said, conversation_in
from copydesk.errors import Question, Refused
from copydesk.kit.proposals import until_taught
from copydesk.outbox.views import Choice, Notice, View, tell
from copydesk.posts.saving import save_post, thread_posts
from copydesk.store import Store, Transaction
from copydesk.store.fence import LeaseLost
from copydesk.telemetry.tracing import unexpected_failure
from graph.build import Graph
from graph.model.failures import ModelFailure
from graph.state import Services, State

MAX_STEPS = 50
CANCEL_CHECK_SECONDS = 5

log = structlog.get_logger()


async def take_turns(graph: Graph, services: Services, thread: str) -> None:
    """The caller makes sure that only one of these runs for a thread."""
    store = services.store
    while turns := await store.scan(Turn, f"open:{thread}"):
        turn = turns[0]
        try:
            await until_taught(store, thread)
            await store.run(note_who_asks, turn)
            async with services.tracer.recording(turn):
                await _take_unless_cancelled(graph, services, turn)
        except LeaseLost:
            raise
        except Refused as refusal:
            await store.run(_refuse, turn, refusal)
        except Exception as error:
            if not isinstance(error, ModelFailure):
                log.exception("turn failed", thread=thread, turn=turn.id)
            reason = str(error) if isinstance(error, ModelFailure) else unexpected_failure()
            await store.run(
                _fail, turn, Notice(id=turn.id, text=reason, failed_attempt=turn.attempt)
            )
        else:
            await store.run(_close, turn, "done")
        await _prune(graph, store, thread)


async def _prune(graph: Graph, store: Store, thread: str) -> None:
    """Checkpoints are kept only while the graph is waiting for a person."""
    plans = await thread_plans(store, thread)
    waits = any(plan.state in ("proposed", "approved", "running", "stalled") for plan in plans)
    if not waits and isinstance(graph.checkpointer, BaseCheckpointSaver):
        await graph.checkpointer.adelete_thread(thread)


async def _take_unless_cancelled(graph: Graph, services: Services, turn: Turn) -> None:
    """Work that nobody wants would spend tokens, and hold up the thread's next turn."""

    async def end_when_cancelled() -> None:
        async for written in services.store.changes(Turn, every=CANCEL_CHECK_SECONDS):
            may_have_changed = written is None or any(each.id == turn.id for each in written)
            if may_have_changed and (await services.store.get(Turn, turn.id)).state != "open":
                deadline.reschedule(0)
                return

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(end_when_cancelled())
            try:
                await _take(graph, services, turn)
            finally:
                watching.cancel()
    except TimeoutError:
        if not deadline.expired():
            raise


async def _take(graph: Graph, services: Services, turn: Turn) -> None:
    config = RunnableConfig(configurable={"thread_id": turn.thread}, recursion_limit=MAX_STEPS)
    saved = await graph.aget_state(config)
    start = State(thread=turn.thread, turn=turn.id, attempt=turn.attempt)
    entry: State | Command[Any] | None = start
    if start.items() <= saved.values.items():
        # A crash cut this turn short. `tasks` tells, where `next` can be empty.
        if saved.interrupts or not saved.tasks:
            return
        entry = None
    elif turn.kind == "decision" and saved.interrupts:
        entry = Command(resume={saved.interrupts[0].id: {**start, "plan": turn.subject}})
    await graph.ainvoke(entry, config, context=services, durability="sync")


async def _refuse(tx: Transaction, turn: Turn, refusal: Refused) -> None:
    """A question stays open, so that its answer can complete the request."""
    labels: Sequence[str] = ()
    if isinstance(refusal, Question) and await is_wanted(tx, turn):
        labels = refusal.choices
        about = Said(by=turn.by, at=turn.at, text=turn.text, pictures=turn.pictures)
        question = OpenQuestion(id=turn.id, words=str(refusal), choices=labels, about=about)
        talk = await conversation_in(tx, turn.thread, tx.now)
        tx.put(talk.but(at=tx.now, question=question))
    choices = [
        Choice(label=label, verb="answer", subject=turn.id, seen=str(position))
        for position, label in enumerate(labels)
    ]
    await _fail(tx, turn, Notice(id=turn.id, text=str(refusal), choices=choices))


async def _fail(tx: Transaction, turn: Turn, notice: Notice) -> None:
    if not await is_wanted(tx, turn):
        return
    if (reply := await tx.find(View, turn.id)) and reply.shows != "notice":
        # Its result was stored just before a crash, and only the repeat has failed. The notice
        # would take the place of that card.
        await _close(tx, turn, "done")
        return
    await _close(tx, turn, "failed")
    if turn.kind == "decision":
        await plan_lifecycle.start(tx, turn.subject)
        await plan_lifecycle.conclude(tx, turn.subject, notice.text)
        return
    await tell(tx, turn.thread, notice)
    for post in await thread_posts(tx, turn.thread):
        if post.rewriting == turn.id:
            await save_post(tx, post.but(rewriting=None))


async def _close(tx: Transaction, turn: Turn, state: str) -> None:
    tx.put((await tx.get(Turn, turn.id)).but(state=state))
