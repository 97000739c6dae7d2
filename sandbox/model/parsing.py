"""Reads a chat completion request, and refuses what OpenAI refuses."""

import re
from typing import Any, Literal

from pydantic import Field

from sandbox.model.chat import ApiError, ChatRequest
from sandbox.model.schemas import schema_problem
from sandbox.model.shapes import NAME, Shape
from sandbox.model.tool_parsing import parse_tools

_REASONS_UNLESS_TOLD = r"gpt-(5\.6|6)"
_ALWAYS_REASONS = r"gpt-6(\.\d-sol|.*-astra)"


class _TextPart(Shape):
    type: Literal["text"]
    text: str


class _Message(Shape):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_TextPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class _JsonSchema(Shape):
    name: str = Field(pattern=NAME)
    definition: dict[str, Any] = Field(alias="schema")
    strict: bool | None = None


class _ResponseFormat(Shape):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _JsonSchema | None = None


class _StreamOptions(Shape):
    include_usage: bool | None = None


class _Body(Shape):
    model: str = Field(min_length=1)
    messages: list[_Message] = Field(min_length=1)
    response_format: _ResponseFormat | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    stop: str | list[str] | None = None
    n: Literal[1] | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None


def parse_request(raw: Any) -> ChatRequest:
    body = _Body.read(raw)
    tools, must_call = parse_tools(raw)
    if body.stream_options and not body.stream:
        raise ApiError("'stream_options' needs 'stream' to be true.", param="stream_options")
    if body.reasoning_effort == "none":
        if re.match(_ALWAYS_REASONS, body.model):
            raise ApiError("This model does not support 'none'.", param="reasoning_effort")
    elif tools and re.match(_REASONS_UNLESS_TOLD, body.model):
        raise ApiError("Function tools need reasoning_effort 'none'.", param="reasoning_effort")

    wanted = body.response_format or _ResponseFormat(type="text")
    if wanted.type == "json_object" and not any("json" in m.text.lower() for m in body.messages):
        raise ApiError(
            "'messages' must contain the word 'json' to use 'response_format' of type "
            "'json_object'.",
            param="messages",
        )
    schema = _checked(wanted.json_schema) if wanted.type == "json_schema" else None
    return ChatRequest(
        model=body.model,
        messages=[
            {**sent, "content": message.text}
            for sent, message in zip(raw["messages"], body.messages, strict=True)
        ],
        schema_name=schema.name if schema else None,
        schema=schema.definition if schema else None,
        json_object=wanted.type == "json_object",
        max_tokens=body.max_completion_tokens or body.max_tokens,
        temperature=body.temperature,
        body=raw,
        tools=tools,
        must_call=must_call,
    )


def _checked(schema: _JsonSchema | None) -> _JsonSchema:
    if schema is None:
        raise ApiError("Missing 'response_format.json_schema'.", param="response_format")
    if problem := schema_problem(schema.definition, strict=bool(schema.strict)):
        raise ApiError(
            f"Invalid schema for response_format '{schema.name}': {problem}.",
            param="response_format",
        )
    return schema
