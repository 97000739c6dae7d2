"""After the manager: each post gets its date, and the plan is shown for approval."""

from collections.abc import Sequence

from copydesk.access.visibility import draws_on_its_brand, is_closed_to_the_kit
from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.campaign import Turn, is_wanted
from copydesk.campaigns.network_zones import outline_in_network_zones
from copydesk.campaigns.plan_differences import differences
from copydesk.campaigns.plans import Outline, Plan, Task
from copydesk.campaigns.sketches import Sketch
from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.requests import ChangePlan
from copydesk.store import Transaction
from copydesk.text.wording import listed, shortened
from graph.context.records import records_for
from graph.context.results import learned_for
from graph.manager.tasks import tasks_for_changed_posts, without_idle_research
from graph.runtime.live_text import LiveFeed
from graph.state import Context, Services, State
from graph.workers.planner import dated

SEARCH_IS_OFF = (
    "Web search is off, so nothing in this brief goes to a search engine. "
    "Your admin can turn it on with COPYDESK_SEARCH."
)
_A_GUEST_ASKED = "A guest started this thread, so I use only this channel's own kit and posts."
_IS_SHARED = (
    "Another organisation reads this channel, so I use only its own kit and posts. "
    "To change that, say “show the brand kit”."
)


async def planner(state: State, runtime: Context) -> State:
    sketch = Sketch.model_validate(state["sketch"])
    async with LiveFeed(runtime.context.store, state["turn"]) as live:
        outline = await dated(
            runtime.context, state["thread"], sketch.brief, sketch.outline, live.writer("planner")
        )
    outline = outline_in_network_zones(outline, runtime.context.store.clock())
    outline = outline.but(
        posts=sorted(outline.posts, key=lambda p: p.at.timestamp() if p.at else 0)
    )
    outline = outline.but(tasks=tasks_for_changed_posts(outline))
    return {"sketch": sketch.but(outline=outline).model_dump(mode="json")}


async def propose(state: State, runtime: Context) -> None:
    store = runtime.context.store
    sketch, turn = Sketch.model_validate(state["sketch"]), await store.get(Turn, state["turn"])
    notes = list(sketch.outline.notes)
    if not (runtime.context.search or sketch.changes):
        notes.append(SEARCH_IS_OFF)
    if await is_closed_to_the_kit(store, turn.thread):
        notes.append(_IS_SHARED)
    elif not await draws_on_its_brand(store, turn.thread):
        notes.append(_A_GUEST_ASKED)
    tasks = await _tasks_worth_doing(runtime.context, turn.thread, sketch)
    results = (await learned_for(runtime.context, turn.thread)).for_the_card(sketch.outline.posts)
    outline = sketch.outline.but(notes=notes, tasks=tasks, changes=(), results=results)
    sketch = sketch.but(outline=outline)
    if sketch.changes:
        outline = outline.but(changes=_changes(await store.get(Plan, sketch.changes), sketch, turn))
    await store.run(_propose, turn, sketch.brief, outline)


async def _tasks_worth_doing(services: Services, thread: str, sketch: Sketch) -> Sequence[Task]:
    """With nothing to search or read, an analyzer could only guess, and writers would wait."""
    outline = sketch.outline
    tasks = outline.tasks if services.search else [t.but(searches=()) for t in outline.tasks]
    if not outline.posts or await records_for(services, thread, sketch.brief, is_a_report=False):
        return tasks
    return without_idle_research(tasks)


def _changes(before: Plan, sketch: Sketch, turn: Turn) -> list[str]:
    changes = differences(before.outline, sketch.outline, before.first_number)
    missed = _nothing_to_drop(before, turn)
    if sketch.rethink:
        changes.append(f"The writers are told: “{shortened(turn.text, 200)}”")
    if not changes:
        raise Refused(missed or "The plan is already like that, so I changed nothing.")
    return [*changes, missed] if missed else changes


def _nothing_to_drop(before: Plan, turn: Turn) -> str:
    """If none of the networks to drop is in the plan, the message may have been misread."""
    named = turn.request.drop_networks if isinstance(turn.request, ChangePlan) else ()
    if not named or any(post.network in named for post in before.outline.posts):
        return ""
    names = listed((NETWORKS[network].name for network in named), "or")
    return f"No post was on {names}, so I dropped no network. To drop one, name it."


async def _propose(tx: Transaction, turn: Turn, brief: str, outline: Outline) -> None:
    if await is_wanted(tx, turn):
        await plan_lifecycle.propose(tx, turn, brief, outline)
