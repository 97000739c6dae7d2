"""Files with one JSON object a line."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from copydesk.errors import SetupError

M = TypeVar("M", bound=BaseModel)


def read_lines(path: Path, shape: type[M]) -> dict[int, M]:
    """By line number. Every bad line is named at once."""
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    read, faults = {}, []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                read[number] = _read(line, shape)
        except SetupError as fault:
            faults.append(f"{path}, line {number}: {fault}")
    if faults:
        raise SetupError("\n".join(faults))
    return read


def _read(line: bytes, shape: type[M]) -> M:
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise SetupError("not UTF-8") from None
    except json.JSONDecodeError as error:
        raise SetupError(f"not JSON, at column {error.colno}: {error.msg}") from None
    if not isinstance(fields, dict):
        raise SetupError("not a JSON object")
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        where, why = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            why = "not a known key"
        raise SetupError(f"{where}: {why}" if where else why) from None
