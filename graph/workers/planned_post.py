"""The creator as a step of a plan."""

from dataclasses import replace
from datetime import datetime

from copydesk.calendar.post_times import times_of
from copydesk.calendar.slots import last_instant
from copydesk.errors import Question
from copydesk.posts.orders import Order
from copydesk.posts.post import Post
from graph.workers.assignment import Assignment, Worker
from graph.workers.commission import Commission
from graph.workers.creator import CREATOR, create


async def write_post(job: Assignment) -> Post:
    plan, position = job.plan, job.step.position or 0
    times = next((step.times for step in job.inputs if step.times), None)
    order = Order.of(
        plan.outline.posts[position], plan.outline, thread=plan.thread, owner=plan.asker
    )
    order = order.but(
        plan=plan.id,
        number=plan.first_number + position,
        at=(times or _without_the_planner(job))[position],
    )
    commission = replace(
        await Commission.new(job.services, order),
        findings=job.findings,
        speciality=job.step.task.speciality,
        criterion=job.step.task.criterion,
        on_text=job.on_text,
    )
    draft, id = await create(commission), plan.post_id(position)
    return order.filled(draft, id=id, card=id, number=order.number, now=job.services.store.clock())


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
