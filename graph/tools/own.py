"""The analyzer's tools over the team's own records, whose results it trusts like the brief."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from copydesk.access.visibility import draws_on_its_brand
from graph.state import Services
from graph.tools.loop import Tool

# Each has `async def tool(services, thread) -> Tool | None`.
_MODULES = (
    "archive",
)  # fmt: skip


async def own_tools(services: Services, thread: str, keep: Callable[[str], None]) -> list[Tool]:
    def kept(tool: Tool) -> Tool:
        async def run(value: str) -> str:
            keep(result := await tool.run(value))
            return result

        return replace(tool, run=run)

    # Only the archive can tell which of its records belong to a guest's channel.
    names = _MODULES if await draws_on_its_brand(services.store, thread) else ("archive",)
    offered = [await import_module(f"graph.tools.{name}").tool(services, thread) for name in names]
    return [kept(tool) for tool in offered if tool]
