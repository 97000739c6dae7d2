"""The graph's state, and the services that its nodes are given."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from langgraph.runtime import Runtime

from copydesk.pictures.files import Files
from copydesk.settings import is_small
from copydesk.store import Store
from copydesk.telemetry.tracing import Tracer
from graph.model.client import Model
from graph.prompts import Prompt, prompt, short_prompt
from graph.runtime.shared_work import SharedWork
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
    prompt_tokens: int
    # None when it is off.
    verifier: Verifier | None = None
    # How many writers draft a new post. One is the creator alone.
    drafts: int = 1
    shared_work: SharedWork = field(default_factory=SharedWork)

    @property
    def has_a_small_model(self) -> bool:
        return is_small(self.prompt_tokens)

    def prompt(self, name: str, /, **values: object) -> Prompt:
        """As much of it as the model has room for."""
        return (short_prompt if self.has_a_small_model else prompt)(name, **values)


Context = Runtime[Services]
