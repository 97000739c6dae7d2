"""A capped loop in which a worker gathers what it needs. It answers afterwards, with no tools."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import json_repair
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from copydesk.telemetry.tracing import captured, span
from copydesk.text.wording import well_formed
from graph.model.client import Call, Model
from graph.web import WebFailure

MAX_ROUNDS = 3
MAX_CALLS_A_ROUND = 4


@dataclass(frozen=True)
class Tool:
    """Each takes one string, which even a small model can get right."""

    name: str
    description: str
    argument: str
    run: Callable[[str], Awaitable[str]]
    seconds: float = 30

    @property
    def declaration(self) -> dict[str, Any]:
        parameters = {
            "type": "object",
            "properties": {self.argument: {"type": "string"}},
            "required": [self.argument],
            "additionalProperties": False,
        }
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


async def gather(model: Model, call: Call, tools: Sequence[Tool]) -> list[str]:
    """Returns the results of the calls that worked."""
    by_name = {tool.name: tool for tool in tools}
    history: list[BaseMessage] = []
    made: set[tuple[str, str]] = set()
    results = []
    for round_number in range(MAX_ROUNDS):
        offered = replace(call, tools=[tool.declaration for tool in tools], history=list(history))
        already_made = len(made)
        wanted = (await model.choose_tools(offered))[:MAX_CALLS_A_ROUND]
        asked, answers = [], []
        # One by one, in the model's order: a later call may need what an earlier one found.
        for position, choice in enumerate(wanted):
            name, call_id = choice["name"] or "unnamed", f"call_{round_number}_{position}"
            tool = by_name.get(name)
            value = _argument(choice["args"] or "", tool.argument) if tool else ""
            if (name, value.lower()) in made:
                answer = "You already made that call."
            elif not tool:
                answer = f"There is no such tool. Use {', '.join(by_name)}."
            elif not value:
                answer = f"Give one argument, {tool.argument}, as a string."
            else:
                answer, worked = await _run(tool, value)
                results += [answer] if worked else []
            made.add((name, value.lower()))
            asked.append(
                {"name": name, "args": {tool.argument: value} if tool else {}, "id": call_id}
            )
            answers.append(ToolMessage(answer, tool_call_id=call_id))
        if len(made) == already_made:
            break
        history += [AIMessage("", tool_calls=asked), *answers]
    return results


async def use(name: str, run: Callable[[str], Awaitable[str]], value: str) -> str:
    """One call of a tool, in the run's trace."""
    with span("tool", name, value) as this:
        result = await run(value)
        this.output = captured(result)
        return result


async def _run(tool: Tool, value: str) -> tuple[str, bool]:
    try:
        async with asyncio.timeout(tool.seconds):
            return await use(tool.name, tool.run, value), True
    except TimeoutError:
        return f"{tool.name} took too long.", False
    except WebFailure as failure:
        return str(failure), False


def _argument(raw: str, name: str) -> str:
    """Mends broken JSON, a wrong name, a list around the value, and no JSON at all."""
    try:
        value: object = json_repair.loads(raw) if raw.lstrip().startswith(("{", "[", '"')) else raw
    except (ValueError, RecursionError):
        return ""
    while isinstance(value, dict | list):
        items = [value.get(name), *value.values()] if isinstance(value, dict) else value
        value = next(filter(None, items), "")
    return well_formed(str(value)).strip()[:400]
