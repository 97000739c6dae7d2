"""Sends a turn to the node that does its kind of work. Its message has already been read."""

import asyncio
from typing import Literal

from langgraph.types import Command

from copydesk.campaigns.campaign import Turn
from copydesk.campaigns.posting_times import note_posting_times
from copydesk.campaigns.requested_work import Outcome, outcome_of, sketch_for
from copydesk.requests import Ask, PostExactly, Rewrite
from graph.context.material import read_links, read_thread
from graph.state import Context, State

Next = Literal[
    "manager",
    "one_post",
    "exact_words",
    "alternatives",
    "revise",
    "gloss",
    "answer",
    "resume",
    "instalment",
]
_MAKERS: dict[Outcome, Next] = {"plan": "manager", "post": "one_post", "options": "alternatives"}


async def intake(state: State, runtime: Context) -> Command[Next]:
    services = runtime.context
    turn = await services.store.get(Turn, state["turn"])
    if turn.kind == "decision":
        return Command(goto="resume", update={"plan": turn.subject})
    if turn.kind in ("gloss", "instalment"):
        return Command(goto=turn.kind)
    if isinstance(turn.request, PostExactly):
        return Command(goto="exact_words")
    if turn.kind == "rewrite":
        return Command(goto="revise")

    unread, _ = await asyncio.gather(read_links(services, turn), read_thread(services, turn))
    if isinstance(turn.request, Ask | Rewrite):
        return Command(goto="answer" if isinstance(turn.request, Ask) else "revise")
    await services.store.run(note_posting_times, turn)
    sketch = await sketch_for(services.store, turn, services.store.clock())
    goto = _MAKERS[outcome_of(turn, sketch)]
    if turn.pictures and goto != "one_post":
        unread.append("Pictures go on single posts. Attach yours with Picture, in a post's menu.")
    sketch = sketch.but(outline=sketch.outline.but(notes=[*sketch.outline.notes, *unread]))
    return Command(goto=goto, update={"sketch": sketch.model_dump(mode="json")})
