"""What the graph carries, and what it works with."""

from dataclasses import dataclass
from typing import Any, TypedDict

from langgraph.runtime import Runtime

from copydesk.store import Store
from graph.model.client import Model


class State(TypedDict, total=False):
    """Plain JSON only: the Redis saver does not give models, dates or enums back as they were."""

    thread: str
    turn: str
    attempt: int
    # The plan that is being decided or run.
    plan: str
    request: dict[str, Any]
    proposal: dict[str, Any] | None
    conversation: list[str]


@dataclass(frozen=True)
class Services:
    store: Store
    model: Model


Context = Runtime[Services]
