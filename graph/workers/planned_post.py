"""The creator as a step of a plan."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from copydesk.calendar.post_times import times_of
from copydesk.calendar.slots import day_name, last_instant
from copydesk.errors import Question
from copydesk.posts.post import Post
from graph.workers.assignment import Assignment, Worker
from graph.workers.commission import Commission
from graph.workers.creator import CREATOR, create


async def write_post(job: Assignment) -> Post:
    plan, outline, position = job.plan, job.plan.outline, job.step.position or 0
    planned = outline.posts[position]
    timing = planned.timing or outline.timing
    times = next((step.times for step in job.inputs if step.times), None)
    at, zone = (times or _without_the_planner(job))[position], timing.zone
    commission = await Commission.new(job.services, plan.thread, planned, plan.brief)
    draft = await create(
        replace(
            commission,
            audience=outline.audience or commission.audience,
            findings=job.findings,
            speciality=job.step.task.speciality,
            criterion=job.step.task.criterion,
            when=day_name(at.astimezone(ZoneInfo(zone))) if at else "",
            on_text=job.on_text,
        )
    )
    return Post(
        id=plan.post_id(position),
        card=plan.post_id(position),
        thread=plan.thread,
        plan=plan.id,
        number=plan.first_number + position,
        owner=plan.asker,
        network=planned.network,
        angle=planned.angle,
        zone=zone,
        at=at,
        minutes_after_approval=None if at else timing.minutes_after_approval or 0,
        **draft.model_dump(),
    )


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
