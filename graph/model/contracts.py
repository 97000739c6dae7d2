"""Typed replies: strict in what we ask for, forgiving in what we read."""

from typing import Any, Self

import json_repair
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from copydesk.text.wording import well_formed
from graph.model.failures import UnusableReply
from graph.model.thoughts import without_thoughts


class Contract(BaseModel):
    """A field with a default is still asked for, but a reply may leave it out."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: object) -> object:
        if isinstance(data, str) and "text" in cls.model_fields:
            return {"text": data}
        if not isinstance(data, dict):
            return data
        return {str(key).lower(): value for key, value in data.items() if value not in (None, "")}

    @classmethod
    def read(cls, reply: str) -> Self:
        """Repairs code fences, chatter, loose syntax and a wrapper around the object."""
        try:
            data = well_formed_data(json_repair.loads(without_thoughts(reply)))
        except (ValueError, RecursionError):
            data = None
        if isinstance(data, list):
            data = next((item for item in data if isinstance(item, dict)), None)
        if (
            isinstance(data, dict)
            and len(data) == 1
            and isinstance(next(iter(data.values())), dict)
        ):
            (data,) = data.values()
        if not isinstance(data, dict) or not data:
            raise UnusableReply("was not a JSON object")
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            fields = sorted({str(fault["loc"][0]) for fault in error.errors() if fault["loc"]})
            raise UnusableReply(f"had no valid {', '.join(fields) or 'content'}") from error


def one_of(*choices: str, default: str = "") -> Any:
    """Asks for one of these. Reading accepts any text, for code to repair."""
    return Field(default, json_schema_extra={"enum": list(choices)})


def at_most(items: int, *, at_least: int = 0) -> Any:
    """A bounded list: small models repeat themselves until they are cut off."""
    return Field(default_factory=list, json_schema_extra={"minItems": at_least, "maxItems": items})


def well_formed_data(data: object) -> object:
    if isinstance(data, dict):
        return {key: well_formed_data(value) for key, value in data.items() if value is not None}
    if isinstance(data, list):
        return [well_formed_data(item) for item in data]
    return well_formed(data) if isinstance(data, str) else data
