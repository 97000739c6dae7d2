"""Reads a chat completion request, and refuses what OpenAI refuses."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sandbox.model.chat import ApiError, ChatRequest

NOT_IN_STRICT_SCHEMAS = ("allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas")


class _Shape(BaseModel):
    model_config = ConfigDict(strict=True)


class _TextPart(_Shape):
    type: Literal["text"]
    text: str


class _Message(_Shape):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_TextPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class _JsonSchema(_Shape):
    name: str = Field(pattern=r"^[a-zA-Z0-9_-]{1,64}$")
    definition: dict[str, Any] = Field(alias="schema")
    strict: bool | None = None


class _ResponseFormat(_Shape):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _JsonSchema | None = None


class _StreamOptions(_Shape):
    include_usage: bool | None = None


class _Body(_Shape):
    model: str = Field(min_length=1)
    messages: list[_Message] = Field(min_length=1)
    response_format: _ResponseFormat | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    stop: str | list[str] | None = None
    n: Literal[1] | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None


def parse_request(raw: Any) -> ChatRequest:
    try:
        body = _Body.model_validate(raw)
    except ValidationError as error:
        problem = error.errors()[0]
        param = ".".join(map(str, problem["loc"])) or None
        raise ApiError(f"Invalid '{param or 'body'}': {problem['msg']}.", param=param) from None
    if raw.get("tools") or raw.get("functions"):
        raise ApiError("This server cannot call tools.", param="tools")
    if body.stream_options and not body.stream:
        raise ApiError("'stream_options' needs 'stream' to be true.", param="stream_options")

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
    )


def _checked(schema: _JsonSchema | None) -> _JsonSchema:
    if schema is None:
        raise ApiError("Missing 'response_format.json_schema'.", param="response_format")
    problem = None
    if schema.definition.get("type") != "object":
        problem = "the root must have type 'object'"
    elif schema.strict:
        problem = next(_strict_problems(schema.definition, "#"), None)
    if problem:
        raise ApiError(
            f"Invalid schema for response_format '{schema.name}': {problem}.",
            param="response_format",
        )
    return schema


def _strict_problems(node: Any, path: str) -> Iterator[str]:
    if not isinstance(node, dict):
        yield f"{path} must be a schema"
        return
    for keyword in NOT_IN_STRICT_SCHEMAS:
        if keyword in node:
            yield f"at {path}, '{keyword}' is not permitted"
    for keyword, shape in (
        ("properties", dict),
        ("$defs", dict),
        ("definitions", dict),
        ("anyOf", list),
        ("required", list),
    ):
        if not isinstance(node.get(keyword, shape()), shape):
            yield f"at {path}, '{keyword}' is malformed"
            return
    if not node.keys() & {"type", "$ref", "anyOf", "enum", "const"}:
        yield f"at {path}, the schema must have a 'type' key"

    kinds = node.get("type")
    if "object" in (kinds if isinstance(kinds, list) else [kinds]):
        if node.get("additionalProperties") is not False:
            yield f"at {path}, 'additionalProperties' must be supplied and be false"
        for name in node.get("properties", {}):
            if name not in node.get("required", []):
                yield f"at {path}, 'required' must name every property, and lacks '{name}'"

    for keyword in ("properties", "$defs", "definitions"):
        for name, child in node.get(keyword, {}).items():
            yield from _strict_problems(child, f"{path}/{keyword}/{name}")
    for index, child in enumerate(node.get("anyOf", [])):
        yield from _strict_problems(child, f"{path}/anyOf/{index}")
    if "items" in node:
        yield from _strict_problems(node["items"], f"{path}/items")
