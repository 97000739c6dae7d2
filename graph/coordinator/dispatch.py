"""Runs an approved plan: each step starts the moment that its own dependencies finish."""

import asyncio
from collections.abc import Awaitable, Sequence

import structlog
from structlog.contextvars import bound_contextvars

from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.plans import Plan
from copydesk.campaigns.steps import Step, StepState, plan_steps
from copydesk.outbox.views import refresh
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Store, Transaction
from copydesk.telemetry.tracing import span, unexpected_failure
from graph.model.failures import ModelFailure
from graph.runtime.live_text import LiveFeed
from graph.runtime.tracing import role_task
from graph.state import Context, Services, State
from graph.workers.assignment import Assignment
from graph.workers.roster import WORKERS

log = structlog.get_logger()


async def coordinator(state: State, runtime: Context) -> None:
    store = runtime.context.store
    plan = await store.run(plan_lifecycle.start, state["plan"])
    live = LiveFeed(store, plan.progress_view)
    stopped = asyncio.create_task(_until_stopped(store, plan.id))

    def begin(step: Step, needs: Sequence[Awaitable[StepState]]) -> Awaitable[StepState]:
        @role_task(step.task.role)
        async def work(step_id: str) -> StepState:
            for need in needs:
                await asyncio.shield(need)
            running = asyncio.create_task(_run_step(runtime.context, plan, step_id, live))
            try:
                await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
                return running.result() if running.done() else "blocked"
            finally:
                running.cancel()
                await asyncio.wait([running])

        return work(step.id)

    try:
        async with live:
            # All at once and in a fixed order: a replay matches results to calls by their order.
            futures: dict[str, Awaitable[StepState]] = {}
            for step in await plan_steps(store, plan.id):
                futures[step.id] = begin(step, [futures[need] for need in step.needs])
            await asyncio.gather(*futures.values())
    finally:
        stopped.cancel()


async def wrap_up(state: State, runtime: Context) -> None:
    await runtime.context.store.run(plan_lifecycle.conclude, state["plan"], unexpected_failure())


async def _until_stopped(store: Store, plan_id: str) -> None:
    async for _ in store.changes(Plan, every=1):
        if (await store.get(Plan, plan_id)).state != "running":
            return


async def _run_step(services: Services, plan: Plan, step_id: str, live: LiveFeed) -> StepState:
    """A failure is a value, so that other steps finish and a person decides what happens next."""
    store = services.store
    step = await store.get(Step, step_id)
    if step.state not in ("waiting", "running"):
        return step.state
    inputs = [await store.get(Step, need) for need in step.needs]
    post = None
    if any(need.state not in ("done", "skipped") for need in inputs):
        step = step.but(state="blocked")
    elif await store.run(_record, plan, step.but(state="running")):
        job = Assignment(services, plan, step, inputs, live.writer(step.id))
        try:
            with bound_contextvars(task=step.id), span("task", step.task.role) as this:
                this.task = step.id
                made = await WORKERS[step.task.role].run(job)
            step, post = (step, made) if isinstance(made, Post) else (made, None)
            step = step.but(state="done")
        except ModelFailure as failure:
            step = step.but(state="failed", error=str(failure))
        except Exception:
            log.exception("step failed", task=step.id)
            step = step.but(state="failed", error=unexpected_failure())
    live.finish(step.id)
    await store.run(_record, plan, step, post)
    return step.state


async def _record(tx: Transaction, plan: Plan, step: Step, post: Post | None = None) -> bool:
    """A step and its draft are stored together, and only while the plan is running."""
    if (await tx.get(Plan, plan.id)).state != "running":
        return False
    await tx.get(Step, step.id)
    tx.put(step)
    if post and plan.started_at:
        # Cards that wait for Slack together go out in the order of their numbers.
        await save_post(tx, post, order=plan.started_at.timestamp() + post.number / 1000)
    await refresh(tx, plan.progress_view)
    return True
