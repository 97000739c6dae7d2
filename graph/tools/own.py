"""The analyzer's tools over the team's own records, whose results it trusts like the brief."""

from importlib import import_module

from langchain_core.tools import BaseTool

from copydesk.access.visibility import draws_on_its_brand
from graph.state import Services

# Each has `async def tools(services, thread) -> list[BaseTool]`.
_MODULES = (
    "archive",
)  # fmt: skip


async def own_tools(services: Services, thread: str, *, with_the_archive: bool) -> list[BaseTool]:
    # Only the archive can tell which of its records belong to a guest's channel.
    names = _MODULES if await draws_on_its_brand(services.store, thread) else ("archive",)
    modules = [
        import_module(f"graph.tools.{n}") for n in names if with_the_archive or n != "archive"
    ]
    return [tool for module in modules for tool in await module.tools(services, thread)]
