"""What is asked of a model, and what comes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.tool import ToolCallChunk

from graph.prompts import Prompt

# The ways to ask for JSON, best first.
Format = Literal["json_schema", "json_object", "prompt only"]


@dataclass(frozen=True)
class Call:
    thread: str
    prompt: Prompt
    # For the answer. Room to think is added to it.
    max_tokens: int
    # Given the whole reply so far, each time it grows.
    on_text: Callable[[str], None] = lambda _: None
    schema: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    # Earlier tool calls and their results.
    history: Sequence[BaseMessage] = ()
    # Whether the schema asks for every field, as providers' strict modes require.
    is_strict: bool = True
    temperature: float | None = None
    # Given the tokens of each reply, when it is not yet known which campaign pays for them.
    on_spent: Callable[[int], None] | None = None
    # False for a check, which must still run when its campaign has spent its tokens.
    stops_at_budget: bool = True


class Reply(NamedTuple):
    text: str
    # Empty when the stream broke off.
    finish: str
    tokens: int
    tool_calls: list[ToolCallChunk]
    # With tool calls: the turn to send back beside their results, with its reasoning.
    turn: AIMessage | None = None
