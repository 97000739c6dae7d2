"""Reads the arguments of a tool call, which is untrusted like any reply."""

from typing import Any

import json_repair

from graph.model.contracts import well_formed_data

_MOST_CHARACTERS = 400


def arguments_for(parameters: dict[str, dict[str, Any]], raw: str) -> dict[str, Any]:
    """Repairs broken JSON. `parameters` has the JSON schema of each one that the tool takes."""
    try:
        is_json = raw.lstrip().startswith(("{", "[", '"'))
        given = well_formed_data(json_repair.loads(raw) if is_json else raw)
    except (ValueError, RecursionError):
        return {}
    if [schema.get("type") for schema in parameters.values()] == ["string"]:
        (name,) = parameters
        return {name: text} if (text := _only_string(given, name)) else {}
    return {k: v for k, v in given.items() if k in parameters} if isinstance(given, dict) else {}


def _only_string(value: object, name: str) -> str:
    """Small models also get its name wrong, put a list around it, or send no JSON at all."""
    while isinstance(value, dict | list):
        items = [value.get(name), *value.values()] if isinstance(value, dict) else value
        value = next(filter(None, items), "")
    return str(value).strip()[:_MOST_CHARACTERS]
