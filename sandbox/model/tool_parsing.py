"""Reads a request's tools and its earlier calls, and refuses what OpenAI refuses."""

from typing import Any, Literal

from pydantic import Field

from sandbox.model.chat import ApiError, Tool
from sandbox.model.schemas import schema_problem
from sandbox.model.shapes import NAME, Shape

NO_PARAMETERS = {"type": "object", "properties": {}, "additionalProperties": False}


class _Named(Shape):
    name: str = Field(pattern=NAME)


class _Function(_Named):
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class _Tool(Shape):
    type: Literal["function"]
    function: _Function


class _Choice(Shape):
    type: Literal["function"]
    function: _Named


class _Invocation(_Named):
    arguments: str


class _Call(Shape):
    id: str
    type: Literal["function"]
    function: _Invocation


class _Turn(Shape):
    role: str
    tool_calls: list[_Call] | None = Field(None, min_length=1)
    tool_call_id: str | None = None


class _Body(Shape):
    messages: list[_Turn]
    tools: list[_Tool] | None = Field(None, max_length=128)
    tool_choice: Literal["none", "auto", "required"] | _Choice | None = None
    parallel_tool_calls: bool | None = None


def parse_tools(raw: Any) -> tuple[list[Tool], bool]:
    """The tools that the reply may call, and whether it must call one."""
    body = _Body.read(raw)
    if raw.get("functions"):
        raise ApiError("'functions' is deprecated: use 'tools'.", param="functions")
    _check_calls_are_answered(body.messages)
    tools = [_checked(tool.function, index) for index, tool in enumerate(body.tools or ())]
    for option in ("tool_choice", "parallel_tool_calls"):
        if raw.get(option) is not None and not tools:
            raise ApiError(f"'{option}' is only allowed when 'tools' are specified.", param=option)
    if isinstance(body.tool_choice, _Choice):
        name = body.tool_choice.function.name
        if not (named := [tool for tool in tools if tool.name == name]):
            raise ApiError(f"No function named '{name}' is in 'tools'.", param="tool_choice")
        return named, True
    return [] if body.tool_choice == "none" else tools, body.tool_choice == "required"


def _checked(function: _Function, index: int) -> Tool:
    parameters = function.parameters or NO_PARAMETERS
    if problem := schema_problem(parameters, strict=bool(function.strict)):
        raise ApiError(
            f"Invalid schema for function '{function.name}': {problem}.",
            code="invalid_function_parameters",
            param=f"tools[{index}].function.parameters",
        )
    return Tool(function.name, function.description or "", parameters)


def _check_calls_are_answered(turns: list[_Turn]) -> None:
    waiting: list[str] = []
    for index, turn in enumerate(turns):
        if turn.role == "tool":
            if turn.tool_call_id not in waiting:
                raise ApiError(
                    "Messages with role 'tool' must be a response to a preceding message with "
                    f"'tool_calls', and no call with the id {turn.tool_call_id!r} awaits one.",
                    param=f"messages.[{index}].tool_call_id",
                )
            waiting.remove(turn.tool_call_id)
        elif waiting:
            break
        elif turn.role == "assistant":
            waiting = [call.id for call in turn.tool_calls or ()]
    if waiting:
        raise ApiError(
            "An assistant message with 'tool_calls' must be followed by tool messages responding "
            "to each 'tool_call_id'. The following tool_call_ids did not have response messages: "
            + ", ".join(waiting),
            param="messages",
        )
