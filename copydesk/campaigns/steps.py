"""An approved plan as units of work: a step for each task, or for each post of a creator's task."""

from datetime import datetime
from typing import Literal

from copydesk.campaigns.plans import Plan, Task
from copydesk.store import Record, StoreReader, Value

StepState = Literal["waiting", "running", "done", "failed", "blocked", "skipped"]


class Finding(Value):
    text: str
    # The fetched page that says so. Without one, it is the model's own thought.
    url: str = ""


class Step(Record):
    table = "step"
    plan: str
    order: int
    task: Task
    # The position in the plan of the post that this step writes.
    position: int | None = None
    needs: tuple[str, ...] = ()
    state: StepState = "waiting"
    findings: tuple[Finding, ...] = ()
    # What the analyzer could not do: no search, or too little found.
    shortfalls: tuple[str, ...] = ()
    times: tuple[datetime | None, ...] = ()
    error: str = ""

    def indexes(self) -> dict[str, float]:
        return {f"plan:{self.plan}": self.order}


class Stall(Record):
    """The question that failed steps put to a person. Its view has the same id."""

    table = "stall"
    plan: str
    failed: tuple[Step, ...]
    choice: Literal["retry", "skip", "cancel"] | None = None
    decided_by: str | None = None


def steps_for(plan: Plan) -> list[Step]:
    steps: list[Step] = []
    for task in plan.outline.tasks:
        needs = tuple(step.id for step in steps if step.task.id in task.depends_on)
        for position in task.posts or [None]:
            order = len(steps)
            step_id = f"{plan.id}:s{order}"
            steps.append(
                Step(
                    id=step_id, plan=plan.id, order=order, task=task, position=position, needs=needs
                )
            )
    return steps


async def plan_steps(reader: StoreReader, plan_id: str) -> list[Step]:
    return await reader.scan(Step, f"plan:{plan_id}")
