"""A Pydantic model as the JSON schema that a model server is given."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

# Small models repeat themselves until they are cut off.
_MOST_ITEMS = 7
_MOST_CHARACTERS = 200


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
    """An empty field is left out, which spares a slow model most of its writing."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        inner = field["schema"]
        is_a_tag = inner["type"] == "default" and inner["schema"].get("expected") == [
            inner.get("default")
        ]
        return is_a_tag or super().field_is_required(field, total)

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        return {"minItems": 1, "maxItems": _MOST_ITEMS, **super().tuple_schema(schema)}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {"type": "string", "maxLength": _MOST_CHARACTERS}


def schema_of(model: type[BaseModel], *, strict: bool = True) -> dict[str, Any]:
    return model.model_json_schema(schema_generator=_Strict if strict else _Terse)
