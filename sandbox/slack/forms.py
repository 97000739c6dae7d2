"""What Slack's client does with a form: fills it, checks it, and reports its state."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, time

from sandbox.slack.directory import MEMBERS, PICKABLE
from sandbox.slack.file_types import extension_of
from sandbox.slack.files import Attachment
from sandbox.slack.protocol import Json

Answers = Mapping[str, str | Sequence[Attachment]]  # by block id

MAX_FILE_BYTES = 10 * 2**20
REQUIRED = "Please complete this required field."


def fill(view: Json, typed: Answers) -> tuple[Json, dict[str, str]]:
    """A view's `state.values`, and the errors that keep the client from sending them.

    File inputs are left empty: nothing is uploaded until the whole form is in order.
    """
    inputs = {block["block_id"]: block for block in view["blocks"] if block["type"] == "input"}
    if unknown := typed.keys() - inputs.keys():
        raise LookupError(f"No input {sorted(unknown)}; the form has {list(inputs)}.")
    values, errors = {}, {}
    for block_id, block in inputs.items():
        element = block["element"]
        value = typed.get(block_id, _initial(element))
        if element["type"] == "file_input" and not (value and isinstance(value, str)):
            state = {"type": "file_input", "files": []}
            error = _files_error(block, () if isinstance(value, str) else value)
        elif element["type"] != "file_input" and isinstance(value, str):
            state, error = state_of(element, value), _error(block, value)
        else:
            raise TypeError(f"{block_id!r} is a {element['type']}, which cannot hold that.")
        values[block_id] = {element["action_id"]: state}
        if error:
            errors[block_id] = error
    return values, errors


def state_of(element: Json, value: str) -> Json:
    """How an element that holds this value is reported to the app."""
    state: Json
    match element["type"]:
        case "datepicker":
            state = {"selected_date": value or None}
        case "timepicker":
            state = {"selected_time": value or None}
            state |= {"timezone": element["timezone"]} if "timezone" in element else {}
        case "static_select" | "overflow":
            state = {"selected_option": _option(element, value) if value else None}
        case "users_select":
            state = {"selected_user": _user(element, value) if value else None}
        case "multi_users_select":
            state = {"selected_users": [_user(element, user) for user in value.split()]}
        case _:
            state = {"value": value or None}
    return {"type": element["type"], **state}


def _initial(element: Json) -> str:
    if "initial_users" in element:
        return " ".join(element["initial_users"])
    given = (element.get(f"initial_{kind}") for kind in ("value", "date", "time", "user"))
    return str(next(filter(None, given), element.get("initial_option", {}).get("value", "")))


def _option(element: Json, chosen: str) -> Json:
    options: list[Json] = element["options"]
    by_label = {option["text"]["text"]: option for option in options}
    known = by_label | {option["value"]: option for option in options}
    if chosen not in known:
        raise LookupError(f"No option {chosen!r}; the menu has {list(by_label)}.")
    return known[chosen]


def _user(element: Json, chosen: str) -> str:
    by_name = {MEMBERS[user].name: user for user in PICKABLE}
    if (user := by_name.get(chosen, chosen)) not in (*PICKABLE, *_initial(element).split()):
        raise LookupError(f"No user {chosen!r}; the menu has {list(by_name)}.")
    return user


def _error(block: Json, value: str) -> str | None:
    element = block["element"]
    if not value.strip():
        return None if block.get("optional") else REQUIRED
    if len(value) > (longest := element.get("max_length", 3000)):
        return f"Please enter no more than {longest} characters."
    if len(value) < (shortest := element.get("min_length", 0)):
        return f"Please enter at least {shortest} characters."
    if element["type"] == "url_text_input" and not re.fullmatch(r"(?i)https?://[^\s/]\S*", value):
        return "Please enter a valid URL."
    if element["type"] == "datepicker" and not _is_exactly(date, "%Y-%m-%d", value):
        return "Please enter a valid date."
    if element["type"] == "timepicker" and not _is_exactly(time, "%H:%M", value):
        return "Please enter a valid time."
    return None


def _files_error(block: Json, files: Sequence[Attachment]) -> str | None:
    element = block["element"]
    if not files:
        return None if block.get("optional") else REQUIRED
    if len(files) > (most := element.get("max_files", 10)):
        return f"Please attach no more than {most} {'file' if most == 1 else 'files'}."
    allowed = [kind.lower() for kind in element.get("filetypes", ())]
    for name, content in files:
        if allowed and extension_of(name) not in allowed:
            return f"{name} is not one of these types: {', '.join(allowed)}."
        if len(content) > MAX_FILE_BYTES:
            return f"{name} is larger than 10 MB."
    return None


def _is_exactly(kind: type[date] | type[time], layout: str, value: str) -> bool:
    try:
        return kind.fromisoformat(value).strftime(layout) == value
    except ValueError:
        return False
