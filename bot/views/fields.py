"""The parts of a modal, and the values that come back from them."""

import json
from collections.abc import Mapping
from typing import Any

from bot.slack.buttons import Press
from bot.views.blocks import Block, plain

CALLBACK = "form"
FIELD_LIMIT = 3000
_MOST_FILES = 10


def form(press: Press, thread: str, title: str, submit: str, blocks: list[Block]) -> Block:
    return {
        "type": "modal",
        "callback_id": CALLBACK,
        "private_metadata": json.dumps([press.pack(), thread]),
        "title": plain(title),
        "submit": plain(submit),
        "close": plain("Cancel"),
        "blocks": blocks,
    }


def field(name: str, label: str, element: Block, *, optional: bool = False) -> Block:
    element = element | {"action_id": "value"}
    return {
        "type": "input",
        "block_id": name,
        "label": plain(label),
        "element": element,
        "optional": optional,
    }


def text_field(
    name: str, label: str, value: str = "", *, hint: str = "", optional: bool = False
) -> Block:
    element: Block = {
        "type": "plain_text_input",
        "multiline": name != "title",
        "max_length": FIELD_LIMIT,
    }
    element |= {"initial_value": value} if value else {}
    element |= {"placeholder": plain(hint)} if hint else {}
    return field(name, label, element, optional=optional)


def choice_field(name: str, label: str, choices: Mapping[str, str]) -> Block:
    options = [{"text": plain(text), "value": value} for value, text in choices.items()]
    return field(
        name, label, {"type": "static_select", "options": options, "initial_option": options[0]}
    )


def link_field() -> Block:
    return field("link", "Live link", {"type": "url_text_input"}, optional=True)


def file_field(label: str, *filetypes: str, most: int = 4) -> Block:
    element: Block = {"type": "file_input", "max_files": min(most, _MOST_FILES)} | (
        {"filetypes": filetypes} if filetypes else {}
    )
    return field("files", label, element, optional=True)


def submitted(view: dict[str, Any]) -> tuple[Press, str, dict[str, str], list[dict[str, Any]]]:
    """The button that opened the form, its thread, each field's value, and any files."""
    packed, thread = json.loads(view["private_metadata"])
    values = {}
    files: list[dict[str, Any]] = []
    for name, inputs in view["state"]["values"].items():
        state = inputs["value"]
        files += state.get("files") or []
        chosen = state.get("selected_option") or state
        kinds = ("value", "selected_date", "selected_time", "selected_user")
        several = " ".join(state.get("selected_users") or ())
        values[name] = next(filter(None, map(chosen.get, kinds)), several)
    return Press.unpack(packed), thread, values, files


def opened_with(view: dict[str, Any]) -> dict[str, str]:
    inputs = [block for block in view["blocks"] if block["type"] == "input"]
    return {block["block_id"]: block["element"].get("initial_value", "") for block in inputs}


def people_fields(view: dict[str, Any]) -> list[str]:
    inputs = [block for block in view["blocks"] if block["type"] == "input"]
    return [each["block_id"] for each in inputs if each["element"]["type"].endswith("users_select")]
