"""The small things that every part of Slack's protocol shares."""

import secrets
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


class SlackError(Exception):
    """A refusal under Slack's name for it, with details for the developer."""

    def __init__(self, name: str, *details: str, **fields: str) -> None:
        super().__init__(": ".join((name, *details)))
        self.name, self.details = name, details
        self.body: Json = {"ok": False, "error": name, **fields}
        if details:
            self.body["response_metadata"] = {"messages": [f"[ERROR] {d}" for d in details]}


class AppDidNotRespond(Exception):
    """The app sent no acknowledgement in time, or none that Slack could use."""


def new_id(prefix: str) -> str:
    return prefix + secrets.token_hex(5).upper()


def is_true(argument: object) -> bool:
    """Read a flag from any wire form: JSON has booleans, a query string has 1 or true."""
    return str(argument).lower() in ("1", "true")


def objects_in(value: object) -> Iterator[Json]:
    """Every JSON object inside a value, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)
