"""The graph's shape."""

from functools import cache
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graph.coordinator.dispatch import coordinator, wrap_up
from graph.intake import intake
from graph.manager.planning import manager
from graph.manager.proposing import planner, propose
from graph.runtime.tracing import traced
from graph.shortcuts.alternatives import alternatives
from graph.shortcuts.answers import answer
from graph.shortcuts.instalments import instalment
from graph.shortcuts.rewrites import revise
from graph.shortcuts.single_post import exact_words, gloss, one_post
from graph.state import Services, State
from graph.waiting import resume, settle, wait_for_a_person

Graph = CompiledStateGraph[State, Services, State, State]


def build_graph(checkpointer: BaseCheckpointSaver[Any] | None = None) -> Graph:
    return _compiled().copy({"checkpointer": checkpointer})


@cache
def _compiled() -> Graph:
    graph = StateGraph(State, context_schema=Services)
    graph.add_node(traced(intake)).add_edge(START, "intake")
    graph.add_sequence([traced(manager), traced(planner), traced(propose)])
    graph.add_edge("propose", "settle")
    graph.add_sequence([traced(coordinator), traced(wrap_up)]).add_edge("wrap_up", "settle")
    for node in (one_post, exact_words, alternatives, revise, gloss, answer, instalment):
        graph.add_node(traced(node)).add_edge(node.__name__, "settle")
    graph.add_node(traced(settle)).add_node(traced(resume))
    for name in ("approval", "failed_task"):
        graph.add_node(name, traced(wait_for_a_person, name)).add_edge(name, "resume")
    return graph.compile(name="campaign")
