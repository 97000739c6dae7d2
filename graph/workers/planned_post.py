"""The creator as a step of a plan."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from copydesk.calendar.post_times import times_of
from copydesk.calendar.slots import last_instant
from copydesk.campaigns.steps import Step, steps_for
from copydesk.errors import Question
from copydesk.posts.orders import Order
from copydesk.posts.post import Post
from graph.workers.assignment import Assignment, Worker
from graph.workers.commission import Commission
from graph.workers.creator import CREATOR, create
from graph.workers.rough_drafts import POSTS_TOGETHER, given, rough_drafts

SECONDS_FOR_THE_POST_BEFORE = 20


async def write_post(job: Assignment) -> Post:
    plan, position, services = job.plan, job.step.position or 0, job.services
    planned = next((step.times for step in job.inputs if step.times), None)
    times = planned or _without_the_planner(job)

    async def commission_at(position: int) -> Commission:
        order = Order.of(
            plan.outline.posts[position], plan.outline, thread=plan.thread, owner=plan.asker
        )
        order = order.but(plan=plan.id, number=plan.first_number + position, at=times[position])
        return await Commission.new(services, order)

    own = replace(
        await commission_at(position),
        findings=job.findings,
        speciality=job.step.task.speciality,
        criterion=job.step.task.criterion,
        on_text=job.on_text,
    )
    first = position - position % POSTS_TOGETHER

    async def draft_its_neighbours_too() -> str:
        if services.drafts == 1:
            return ""
        together = [
            own if other == position else await commission_at(other)
            for other in range(len(plan.outline.posts))[first : first + POSTS_TOGETHER]
            if other == position or not await services.store.find(Post, plan.post_id(other))
        ]
        return await rough_drafts(own, together)

    async with services.shared_work.held(f"{plan.id}:{first}", draft_its_neighbours_too) as rough:
        draft = await create(given(own, rough))
    if services.drafts > 1 and position > first:
        await _let_the_post_before_go_first(job, position)
    order, id = own.order, plan.post_id(position)
    return order.filled(draft, id=id, card=id, number=order.number, now=services.store.clock())


async def _let_the_post_before_go_first(job: Assignment, position: int) -> None:
    """Posts that were drafted together end moments apart, and a card keeps its place for good."""
    store = job.services.store
    before = next(step.id for step in steps_for(job.plan) if step.position == position - 1)
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_FOR_THE_POST_BEFORE):
            async for _ in store.changes(Step, every=1):
                if (await store.get(Step, before)).state not in ("waiting", "running"):
                    return


def _without_the_planner(job: Assignment) -> list[datetime | None]:
    """Its step was skipped. The posts of a plan from format 1 then have only a timing."""
    outline, now = job.plan.outline, job.plan.started_at or job.services.store.clock()
    try:
        return times_of([p.but(timing=p.timing or outline.timing) for p in outline.posts], now)
    except Question:
        return [p.at or last_instant(p.timing or outline.timing, now) for p in outline.posts]


WORKER = Worker(
    "creator", "writes", "Write the posts", "write", write_post, "creat|writ|copy", subgraph=CREATOR
)
