"""What the graph carries, and what it works with."""

from dataclasses import dataclass
from typing import Any, TypedDict

from langgraph.runtime import Runtime

from copydesk.pictures.files import Files
from copydesk.store import Store
from copydesk.telemetry.tracing import Tracer
from graph.model.client import Model
from graph.verifier import Verifier
from graph.web import Fetcher, Search


class State(TypedDict, total=False):
    """Plain JSON only: the Redis saver does not give models, dates or enums back as they were."""

    thread: str
    turn: str
    attempt: int
    # The plan that is being decided or run.
    plan: str
    # The plan or the single post that is taking shape.
    sketch: dict[str, Any]


@dataclass(frozen=True)
class Services:
    store: Store
    model: Model
    files: Files
    fetcher: Fetcher
    search: Search | None
    tracer: Tracer
    # None when it is off.
    verifier: Verifier | None = None


Context = Runtime[Services]
