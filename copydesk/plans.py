"""A plan, as the manager proposes it and people approve it."""

from datetime import datetime
from typing import Literal

from copydesk.slots import Timing
from copydesk.store import Reader, Record, Value

PlanState = Literal[
    "proposed", "replaced", "cancelled", "approved", "running", "stalled", "stopped", "done"
]


class PlannedPost(Value):
    network: str
    angle: str
    is_thread: bool = False


class Task(Value):
    id: str
    role: str
    goal: str
    speciality: str = ""
    criterion: str = ""
    depends_on: tuple[str, ...] = ()
    # For a creator, the positions of its posts in the plan.
    posts: tuple[int, ...] = ()


class Outline(Value):
    """What a plan says. Its tasks are ordered so that each follows those it depends on."""

    title: str
    goal: str
    audience: str
    posts: tuple[PlannedPost, ...]
    timing: Timing
    # The brief's words about timing, where code could not read a date from them.
    timing_words: str = ""
    tasks: tuple[Task, ...]
    assumed: tuple[Literal["networks", "count", "dates"], ...] = ()
    notes: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()


class Plan(Record):
    """One version. A change makes a new record, so an old button cannot approve a new plan."""

    table = "plan"
    thread: str
    version: int
    asker: str
    card: str
    brief: str
    outline: Outline
    first_number: int
    state: PlanState = "proposed"
    approved_by: str | None = None
    ended_by: str | None = None
    # Goes up with each answer to a failure.
    attempt: int = 1
    started_at: datetime | None = None
    ended_at: datetime | None = None
    tokens_at_start: int = 0
    tokens_used: int = 0

    def indexes(self) -> dict[str, float]:
        waits = {"waiting": 0.0} if self.state in ("proposed", "stalled") else {}
        return {f"thread:{self.thread}": self.version, **waits}

    @property
    def is_working(self) -> bool:
        return self.state in ("approved", "running")

    @property
    def run_view(self) -> str:
        return f"{self.id}:run"

    def post_id(self, position: int) -> str:
        return f"{self.id}:{position + 1}"


async def thread_plans(reader: Reader, thread: str) -> list[Plan]:
    return await reader.scan(Plan, f"thread:{thread}")


async def unstarted_plan(reader: Reader, thread: str) -> Plan | None:
    """The plan that a change would replace: one approved moments ago has not begun either."""
    plans = await thread_plans(reader, thread)
    return next((plan for plan in plans if plan.state in ("proposed", "approved")), None)
