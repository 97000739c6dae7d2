"""How a worker is declared, and what it is given for one step."""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from langgraph.graph.state import CompiledStateGraph

from copydesk.campaigns.plans import Plan
from copydesk.campaigns.steps import Step
from copydesk.posts.post import Post
from graph.model.client import Call
from graph.prompts import Prompt, as_data
from graph.state import Services


@dataclass(frozen=True)
class Assignment:
    """One step of a plan, with the finished steps that it depends on."""

    services: Services
    plan: Plan
    step: Step
    inputs: Sequence[Step]
    on_text: Callable[[str], None]

    @property
    def findings(self) -> str:
        return " ".join(as_data(finding.text) for step in self.inputs for finding in step.findings)

    def call(self, prompt: Prompt, max_tokens: int) -> Call:
        return Call(self.plan.thread, prompt, max_tokens, on_text=self.on_text)


@dataclass(frozen=True)
class Worker:
    """A role that a plan's task can have, and the function that does its steps."""

    role: str
    # Ends the sentence that introduces it to the manager.
    does: str
    usual_goal: str
    stage: Literal["research", "prepare", "write", "review"]
    run: Callable[[Assignment], Awaitable[Step | Post]]
    # A pattern for how else a model may start the role's name.
    also_called: str = ""
    # A plan has it from this many posts up. By default, it is for the manager to ask.
    needed_from: float = math.inf
    # The graph that `run` invokes, if it has one, so that `copydesk graph` can draw it.
    subgraph: CompiledStateGraph[Any, Any, Any, Any] | None = None
