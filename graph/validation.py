"""Turns whatever the manager proposed into a plan that fits the brief and can run."""

import math
import re
from collections.abc import Sequence
from itertools import cycle

from copydesk import runs
from copydesk.campaigns import MAX_POSTS, Turn
from copydesk.errors import Refused
from copydesk.networks import NETWORK_BY_NAME, NETWORKS
from copydesk.plans import Outline, PlannedPost, Task
from copydesk.visibility import WORKSPACE, may_show
from copydesk.wording import shortened
from graph.manager import Proposal, ProposedTask
from graph.reading.dates import MONTH, WEEKDAY
from graph.reading.lineup import NETWORK, POSTS, names_only_networks, read_networks
from graph.reading.numbers import NUMBER
from graph.request import Request
from graph.state import Context, State
from graph.workers.roster import WORKERS

USUAL_LINEUP = ("x", "linkedin", "x")
MAX_TASKS_PER_ROLE = 3
SEARCH_IS_OFF = (
    "Web search is off, so nothing in this brief goes to a search engine. "
    "Your admin can turn it on with COPYDESK_SEARCH."
)
_A_GUEST_ASKED = "A guest started this thread, so I use only this channel's own kit and posts."
_PHRASE = 200
_LOGISTICS = re.compile(
    rf"\d[\d:.]* ?(?:[ap]m|st|nd|rd|th)\b|{NUMBER}|{POSTS}|{NETWORK}|{WEEKDAY}|{MONTH}"
    r"|\b(?:on|at|and|for|in|to|a|the|each|every|per|next|week|day|daily|weekly|angle)\b",
    re.I,
)
_USUAL_ANGLES = (
    "Introduce it",
    "The problem that it solves",
    "One detail, up close",
    "Who it is for",
    "Ask the audience a question",
    "Invite people to try it",
)


async def validate(state: State, runtime: Context) -> None:
    store = runtime.context.store
    request = Request.model_validate(state["request"])
    proposal = Proposal.model_validate(state["proposal"]) if state["proposal"] else None
    turn = await store.get(Turn, state["turn"])
    outline = sound_outline(request, proposal)
    notes = list(outline.notes)
    if not runtime.context.search:
        notes.append(SEARCH_IS_OFF)
    if not await may_show(store, WORKSPACE, turn.thread):
        notes.append(_A_GUEST_ASKED)
    await store.run(runs.propose, turn, request.brief, outline.but(notes=notes))


def sound_outline(request: Request, proposal: Proposal | None) -> Outline:
    notes = request.notes
    if proposal is None:
        notes += ("The model gave no usable plan, so this is a standard one.",)
        proposal = Proposal.model_construct()
    posts = () if request.research_only else _posts(request, proposal)
    words = proposal.timing if _is_a_wish_about_days(proposal.timing, request) else ""
    lineup = request.lineup
    open_choices = {
        "networks": not (lineup.networks or lineup.shares),
        "count": not lineup.count,
        "dates": not (request.timing.names_days or words)
        and request.timing.minutes_after_approval is None,
    }
    questions = (shortened(q, _PHRASE) for q in proposal.questions if q.endswith(("?", "？")))
    return Outline(
        title=request.title,
        goal=shortened(proposal.goal or request.title, _PHRASE),
        audience="" if names_only_networks(proposal.audience) else _phrase(proposal.audience),
        posts=posts,
        timing=request.timing,
        timing_words=words,
        tasks=_tasks(proposal.tasks, posts, request),
        assumed=[
            name
            for name, is_open in open_choices.items()
            if posts and (is_open or name in request.still_assumed)
        ],
        notes=notes,
        questions=list(dict.fromkeys(questions))[:3],
    )


def _phrase(text: str) -> str:
    return "" if re.search(r"[{}]", text) else shortened(text, _PHRASE)


def _is_a_wish_about_days(words: str, request: Request) -> bool:
    """Only the brief's own words count, and only where code found no day in them."""
    is_quoted = 3 < len(words) <= 60 and words.lower() in request.brief.lower()
    has_preposition = re.search(
        r"\b(?:before|after|around|on|for|by|in|during|until)\b", words, re.I
    )
    return bool(is_quoted and has_preposition) and not request.timing.names_days


def _posts(request: Request, proposal: Proposal) -> tuple[PlannedPost, ...]:
    proposed = [
        (known.id if (known := NETWORK_BY_NAME.get(post.network.lower())) else "", post.angle)
        for post in proposal.posts[:MAX_POSTS]
    ]
    networks = request.lineup.fill([network for network, _ in proposed if network], USUAL_LINEUP)
    if not networks:
        raise Refused("That leaves no network to post on. Which ones should I use?")
    # Each angle is used once, by a post on the network it was meant for where there is one.
    unused = {
        shortened(angle, _PHRASE): network for network, angle in proposed if _is_an_angle(angle)
    }
    spare = cycle(_USUAL_ANGLES)
    posts = []
    for network in networks:
        angle = next((a for a in unused if unused[a] == network), None) or next(iter(unused), None)
        unused.pop(angle or "", None)
        posts.append(
            PlannedPost(
                network=network,
                angle=angle or next(spare),
                is_thread=request.wants_threads and NETWORKS[network].has_threads,
            )
        )
    return tuple(posts)


def _is_an_angle(words: str) -> bool:
    """Small models fill the field with the brief's count, networks or timing."""
    return any(map(str.isalpha, _LOGISTICS.sub("", words)))


def _tasks(
    proposed: Sequence[ProposedTask], posts: Sequence[PlannedPost], request: Request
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

    nothing = ProposedTask(goal=request.title if request.research_only else "")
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
    networks = [read_networks(f"{creator.speciality}, {creator.goal}")[0] for creator in creators]
    shares: dict[int, list[int]] = {}
    for position, post in enumerate(posts):
        owner = next((i for i, named in enumerate(networks) if post.network in named), 0)
        shares.setdefault(owner, []).append(position)
    return [(creators[owner], own) for owner, own in shares.items()]
