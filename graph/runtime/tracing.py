"""Puts a graph's nodes and tasks in the run's trace, by name."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar, cast

from langgraph.errors import GraphInterrupt
from langgraph.func import task
from langgraph.types import Command

from copydesk.telemetry.tracing import captured, span

Node = TypeVar("Node", bound=Callable[..., Awaitable[Any]])


def traced(node: Node, name: str = "") -> Node:
    # LangGraph reads a node's arguments and routes from the signature, which `wraps` keeps.
    @wraps(node)
    async def run(state: object, **injected: object) -> object:
        with span("node", name or node.__name__.lstrip("_"), state) as this:
            try:
                result = await node(state, **injected)
            except GraphInterrupt:
                this.outcome = "waiting"
                raise
            is_routed = isinstance(result, Command)
            this.output = captured(
                {"goto": result.goto, "update": result.update} if is_routed else result
            )
            return result

    return cast(Node, run)


def role_task(role: str) -> Callable[[Node], Node]:
    """LangGraph's `@task`, whose own types are lost once it is given a name."""
    return cast(Callable[[Node], Node], task(name=role))
