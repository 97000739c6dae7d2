"""A capped loop in which a worker gathers what it needs. It answers afterwards, with no tools."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ValidationError

from copydesk.telemetry.tracing import captured, span
from graph.model.client import Call, Model
from graph.tools.arguments import arguments_for
from graph.web import WebFailure

MAX_ROUNDS = 3
MAX_CALLS_A_ROUND = 4
TOOL_SECONDS = 30


async def gather(
    model: Model, call: Call, tools: Sequence[BaseTool], seconds: float = TOOL_SECONDS
) -> list[str]:
    """Returns the results of the calls that worked."""
    by_name = {tool.name: tool for tool in tools}
    call = replace(call, tools=[convert_to_openai_tool(tool) for tool in tools])
    history: list[BaseMessage] = []
    made: set[str] = set()
    results = []
    for round_number in range(MAX_ROUNDS):
        already_made = len(made)
        reply = await model.choose_tools(replace(call, history=list(history)))
        if not (reply and reply.turn):
            break
        asked, answers = [], []
        # One by one, in the model's order: a later call may need what an earlier one found.
        for position, choice in enumerate(reply.tool_calls):
            name = choice["name"] or "unnamed"
            call_id = choice["id"] or f"call_{round_number}_{position}"
            tool = by_name.get(name)
            arguments = arguments_for(tool.args, choice["args"] or "") if tool else {}
            key = json.dumps([name, arguments], sort_keys=True).lower()
            if position >= MAX_CALLS_A_ROUND:
                answer, worked, key = "Too many calls at once. Make this one again.", False, ""
            elif key in made:
                answer, worked = "You already made that call.", False
            elif not tool:
                answer, worked = f"There is no such tool. Use {', '.join(by_name)}.", False
            else:
                answer, worked = await _try(tool, arguments, seconds)
            made |= {key} if key else set()
            asked.append({"name": name, "args": arguments, "id": call_id})
            answers.append(ToolMessage(answer, name=name, tool_call_id=call_id))
            results += [answer] if worked else []
        if len(made) == already_made:
            break
        history += [reply.turn.model_copy(update={"tool_calls": asked}), *answers]
    return results


async def use(tool: BaseTool, arguments: dict[str, Any]) -> str:
    """One call of a tool, in the run's trace."""
    with span("tool", tool.name, arguments) as this:
        result = str(await tool.ainvoke(arguments))
        this.output = captured(result)
        return result


async def _try(tool: BaseTool, arguments: dict[str, Any], seconds: float) -> tuple[str, bool]:
    try:
        tool.get_input_schema()(**arguments)
    except ValidationError as error:
        names = dict.fromkeys(str(fault["loc"][0]) for fault in error.errors() if fault["loc"])
        return f"Call it again with a valid {', '.join(names) or 'input'}.", False
    try:
        async with asyncio.timeout(seconds):
            return await use(tool, arguments), True
    except TimeoutError:
        return f"{tool.name} took too long.", False
    except WebFailure as failure:
        return str(failure), False
