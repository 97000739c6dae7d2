"""Where the graph waits for a person.

The open decision is a record in the store, and buttons carry its version. So an interrupt that
a later message discards costs nothing: every turn ends here, and interrupts again.
"""

from typing import Literal

from langgraph.types import Command, interrupt

from copydesk.campaigns.plans import Plan, thread_plans
from graph.state import Context, State


async def settle(
    state: State, runtime: Context
) -> Command[Literal["approval", "failed_task", "__end__"]]:
    """Ends a turn: waits at a plan that needs a decision, or else finishes."""
    for plan in reversed(await thread_plans(runtime.context.store, state["thread"])):
        if plan.state in ("proposed", "stalled"):
            node: Literal["approval", "failed_task"]
            node = "approval" if plan.state == "proposed" else "failed_task"
            return Command(goto=node, update={"plan": plan.id})
    return Command(goto="__end__")


async def wait_for_a_person(state: State) -> State:
    decided: State = interrupt({"plan": state["plan"]})
    return decided


async def resume(state: State, runtime: Context) -> Command[Literal["coordinator", "settle"]]:
    plan = await runtime.context.store.get(Plan, state["plan"])
    return Command(goto="coordinator" if plan.is_working else "settle")
