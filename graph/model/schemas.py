"""A Pydantic model as the JSON schema that a model server is given."""

import json
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

# Small models repeat themselves until they are cut off.
_MOST_ITEMS = 7
_MOST_CHARACTERS = 200
_BOUNDS = (
    "minItems", "maxItems", "uniqueItems", "minLength", "maxLength",
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
)  # fmt: skip


class _Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        return {**super().model_schema(schema), "additionalProperties": False}

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        return {"type": "string", "enum": list(schema["expected"])}


class _Strict(_Plain):
    """Providers' strict modes want every field, and disagree about bounds."""

    def field_is_required(self, field: object, total: bool) -> bool:
        return True

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return {"type": "integer"}


class _Terse(_Plain):
    """A field with a default may be left out, which spares a slow model some writing."""

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        return {"maxItems": _MOST_ITEMS, **super().tuple_schema(schema)}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {"type": "string", "maxLength": _MOST_CHARACTERS}


def schema_of(model: type[BaseModel], *, strict: bool = True) -> dict[str, Any]:
    """A copy of its own, which the caller may change."""
    return dict(json.loads(_as_json(model, strict)))


@lru_cache(maxsize=128)
def _as_json(model: type[BaseModel], strict: bool) -> str:
    return json.dumps(model.model_json_schema(schema_generator=_Strict if strict else _Terse))


def without_bounds(schema: dict[str, Any]) -> dict[str, Any]:
    """For providers that refuse them. Each moves into the description, for the model to read."""
    schema = deepcopy(schema)
    for node in _nodes(schema):
        if bounds := [f"{name} {node.pop(name)}" for name in _BOUNDS if name in node]:
            node["description"] = f"{node.get('description', '')} ({', '.join(bounds)})".strip()
    return schema


def count_unions(schema: dict[str, Any]) -> int:
    return sum("anyOf" in node for node in _nodes(schema))


def _nodes(schema: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield schema
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for child in [*named, *schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
        yield from _nodes(child)
