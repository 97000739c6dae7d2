"""Reads a request's body into a model, with complaints in OpenAI's shape."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from sandbox.model.chat import ApiError

NAME = r"^[a-zA-Z0-9_-]{1,64}$"


class Shape(BaseModel):
    model_config = ConfigDict(strict=True)

    @classmethod
    def read(cls, raw: Any) -> Self:
        try:
            return cls.model_validate(raw)
        except ValidationError as error:
            problem = error.errors()[0]
        param = ".".join(map(str, problem["loc"])) or None
        if problem["type"] == "extra_forbidden":
            raise ApiError(f"Unknown parameter: '{param}'.", code="unknown_parameter", param=param)
        raise ApiError(f"Invalid '{param or 'body'}': {problem['msg']}.", param=param)
