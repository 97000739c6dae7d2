"""What OpenAI asks of a JSON schema, for a response format or for a tool's parameters."""

from collections.abc import Iterator
from typing import Any

NOT_IN_STRICT_SCHEMAS = ("allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas")


def schema_problem(schema: dict[str, Any], *, strict: bool) -> str | None:
    if schema.get("type") != "object":
        return "the root must have type 'object'"
    return next(_strict_problems(schema, "#"), None) if strict else None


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
