"""The analyzer's tools over the team's own records, whose results it trusts like the brief."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from graph.state import Services
from graph.tools.loop import Tool

# Each has `async def tool(services) -> Tool | None`.
_MODULES = (
    "archive",
)  # fmt: skip


async def own_tools(services: Services, keep: Callable[[str], None]) -> list[Tool]:
    def kept(tool: Tool) -> Tool:
        async def run(value: str) -> str:
            keep(result := await tool.run(value))
            return result

        return replace(tool, run=run)

    offered = [await import_module(f"graph.tools.{name}").tool(services) for name in _MODULES]
    return [kept(tool) for tool in offered if tool]
