"""Turns whatever tasks the manager proposed into ones that can run."""

import math
import re
from collections.abc import Sequence

from copydesk.campaigns.plans import Outline, PlannedPost, Task
from copydesk.networks import NETWORKS
from copydesk.text.wording import shortened
from graph.model.contracts import Contract, at_most, one_of
from graph.workers.roster import WORKERS

MAX_TASKS_PER_ROLE = 3
MAX_SEARCHES = 3
PHRASE = 200


class ProposedTask(Contract):
    id: str = ""
    role: str = one_of(*WORKERS)
    speciality: str = ""
    goal: str = ""
    criterion: str = ""
    depends_on: list[str] = at_most(4)
    searches: list[str] = at_most(MAX_SEARCHES)


def tasks_for_changed_posts(outline: Outline) -> list[Task]:
    """The same tasks, for posts that have changed."""
    proposed = [ProposedTask(**task.model_dump(exclude={"posts"})) for task in outline.tasks]
    return valid_tasks(proposed, outline.posts, outline.title)


def _phrase(text: str) -> str:
    return "" if re.search(r"[{}]", text) else shortened(text, PHRASE)


def _searches(task: ProposedTask) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_phrase, task.searches))))[:MAX_SEARCHES]


def without_idle_research(tasks: Sequence[Task]) -> list[Task]:
    """For when the team's own records have nothing: drops analyzers that have nothing else."""
    kept: dict[str, Task] = {}
    for task in tasks:
        needs = [need for need in task.depends_on if need in kept]
        if task.role != "analyzer" or task.searches or needs:
            kept[task.id] = task.but(depends_on=needs)
    return list(kept.values())


def valid_tasks(
    proposed: Sequence[ProposedTask], posts: Sequence[PlannedPost], title: str
) -> list[Task]:
    """Work flows one way, from research and timing to writing to review, so no cycle survives."""
    tasks: list[Task] = []
    new_ids: dict[str, str] = {}

    def add(role: str, source: ProposedTask, needs: list[str], own: Sequence[int] = ()) -> None:
        task = Task(
            id=f"t{len(tasks) + 1}",
            role=role,
            goal=_phrase(source.goal) or WORKERS[role].usual_goal,
            speciality=shortened(source.speciality, 60),
            criterion=_phrase(source.criterion),
            depends_on=needs,
            posts=own,
            searches=_searches(source) if role == "analyzer" else (),
        )
        tasks.append(task)
        if role == "analyzer":
            new_ids.setdefault(source.id, task.id)

    def research_named_by(source: ProposedTask) -> list[str]:
        return sorted({new_ids[old] for old in source.depends_on if old in new_ids})

    def ids(stage: str) -> list[str]:
        return [task.id for task in tasks if WORKERS[task.role].stage == stage]

    def add_one_of_each(stage: str, needs: list[str]) -> None:
        for worker in WORKERS.values():
            asked_for = _with_role(proposed, worker.role)
            is_needed = len(posts) >= worker.needed_from
            is_wanted = asked_for and math.isinf(worker.needed_from)
            if worker.stage == stage and (is_needed or is_wanted):
                add(worker.role, next(iter(asked_for), nothing), needs)

    nothing = ProposedTask(goal="" if posts else title)
    for source in _with_role(proposed, "analyzer") or [nothing]:
        add("analyzer", source, research_named_by(source))
    if not posts:
        return tasks
    add_one_of_each("prepare", [])
    for source, own in _share_out(_with_role(proposed, "creator") or [nothing], posts):
        add("creator", source, (research_named_by(source) or ids("research")) + ids("prepare"), own)
    add_one_of_each("review", ids("write"))
    return tasks


def _with_role(proposed: Sequence[ProposedTask], role: str) -> list[ProposedTask]:
    called = WORKERS[role].also_called or role
    fitting = {
        task.goal: task
        for task in proposed
        if task.role == role or (task.role not in WORKERS and re.match(called, task.role, re.I))
    }
    return list(fitting.values())[:MAX_TASKS_PER_ROLE]


def _share_out(
    creators: Sequence[ProposedTask], posts: Sequence[PlannedPost]
) -> list[tuple[ProposedTask, list[int]]]:
    """A post goes to the creator who specialises in its network, or else to the first."""
    words = [set(re.findall(r"\w+", f"{c.speciality} {c.goal}".lower())) for c in creators]
    shares: dict[int, list[int]] = {}
    for position, post in enumerate(posts):
        names = {post.network, *NETWORKS[post.network].other_names}
        owner = next((i for i, own in enumerate(words) if names & own), 0)
        shares.setdefault(owner, []).append(position)
    return [(creators[owner], own) for owner, own in shares.items()]
