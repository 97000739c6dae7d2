"""Block Kit's shapes and size limits, for the blocks that the page can draw."""

import copy
import json
from collections.abc import Iterator
from typing import Any

from sandbox.slack.protocol import Json, SlackError, new_id, objects_in
from sandbox.slack.shapes import (
    Shape,
    array,
    boolean,
    by_type,
    in_turn,
    integer,
    matching,
    one_of,
    record,
    rule,
    string,
    unique,
)

# Slack does not document a message's total size. These are the lowest refusals reported.
MAX_BLOCKS_JSON = 13_200
MAX_BLOCKS_TEXT = 11_340
MAX_VIEW_BYTES = 250_000


def _plain(longest: int) -> Shape:
    return by_type(plain_text=record("text", text=string(longest), emoji=boolean))


def _text(longest: int) -> Shape:
    return by_type(
        plain_text=record("text", text=string(longest), emoji=boolean),
        mrkdwn=record("text", text=string(longest), verbatim=boolean),
    )


_ID = string(255)
_URL = matching(r"[a-zA-Z][a-zA-Z0-9+.-]*:\S+")
_USER = matching(r"[UW][A-Z0-9]{2,}")
_STYLE = one_of("primary", "danger")
_CONFIRM = record(
    *("title", "text", "confirm", "deny"),
    title=_plain(100),
    text=_text(300),
    confirm=_plain(30),
    deny=_plain(30),
    style=_STYLE,
)
_OPTION = {"text": _plain(75), "value": string(150), "description": _plain(75)}
_FIELD = {"action_id": _ID, "placeholder": _plain(150), "focus_on_load": boolean}

_PICKERS = {
    "static_select": in_turn(
        record(
            "options",
            options=in_turn(array(record("text", "value", **_OPTION), 100), unique("value")),
            initial_option=record("text", "value", **_OPTION),
            confirm=_CONFIRM,
            **_FIELD,
        ),
        rule(
            lambda menu: menu.get("initial_option") in (None, *menu["options"]),
            "initial_option must be one of the options",
        ),
    ),
    "users_select": record(initial_user=_USER, confirm=_CONFIRM, **_FIELD),
    "datepicker": record(
        initial_date=matching(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"),
        confirm=_CONFIRM,
        **_FIELD,
    ),
    "timepicker": record(
        initial_time=matching(r"([01]\d|2[0-3]):[0-5]\d"),
        timezone=string(),
        confirm=_CONFIRM,
        **_FIELD,
    ),
}
_CONTROL = by_type(
    button=record(
        "text",
        text=_plain(75),
        action_id=_ID,
        value=string(2000),
        url=_URL,
        style=_STYLE,
        confirm=_CONFIRM,
        accessibility_label=string(75),
    ),
    overflow=record(
        "options",
        options=array(record("text", "value", url=_URL, **_OPTION), 5),
        action_id=_ID,
        confirm=_CONFIRM,
    ),
    **_PICKERS,
)
_TEXT_INPUT = in_turn(
    record(
        initial_value=string(3000, shortest=0),
        multiline=boolean,
        min_length=integer(0, 3000),
        max_length=integer(1, 3000),
        **_FIELD,
    ),
    rule(
        lambda field: (
            field.get("max_length", 3000)
            >= max(field.get("min_length", 0), len(field.get("initial_value", "")))
        ),
        "max_length must not be less than min_length or the length of initial_value",
    ),
)
_URL_INPUT = record(initial_value=_URL, **_FIELD)
_FILE_INPUT = record(action_id=_ID, filetypes=array(string(255)), max_files=integer(1, 10))

_EMPHASIS = record(bold=boolean, italic=boolean, strike=boolean, code=boolean)
_SPANS = array(
    by_type(
        text=record("text", text=string(), style=_EMPHASIS),
        link=record("url", url=_URL, text=string(), unsafe=boolean, style=_EMPHASIS),
        user=record("user_id", user_id=_USER, style=_EMPHASIS),
        channel=record("channel_id", channel_id=_ID, style=_EMPHASIS),
        broadcast=record("range", range=one_of("here", "channel", "everyone")),
        emoji=record("name", name=string(), unicode=matching(r"[0-9a-f]{2,5}(-[0-9a-f]{2,5})*")),
        date=record(
            *("timestamp", "format"),
            timestamp=integer(0, 9_999_999_999),
            format=string(),
            fallback=string(),
            style=_EMPHASIS,
        ),
    )
)
_PARAGRAPH = record("elements", elements=_SPANS)
_BOX = record("elements", elements=_SPANS, border=integer(0, 1))
_RICH_TEXT = by_type(
    rich_text_section=_PARAGRAPH,
    rich_text_preformatted=_BOX,
    rich_text_quote=_BOX,
    rich_text_list=record(
        *("style", "elements"),
        style=one_of("bullet", "ordered"),
        elements=array(by_type(rich_text_section=_PARAGRAPH)),
        indent=integer(0, 8),
        offset=integer(0, 10_000),
        border=integer(0, 1),
    ),
)

_BLOCK = by_type(
    section=in_turn(
        record(
            block_id=_ID,
            text=_text(3000),
            fields=array(_text(2000), 10),
            accessory=_CONTROL,
            expand=boolean,
        ),
        rule(lambda block: "text" in block or "fields" in block, "must define text or fields"),
    ),
    header=record("text", block_id=_ID, text=_plain(150)),
    divider=record(block_id=_ID),
    image=record(
        *("slack_file", "alt_text"),
        block_id=_ID,
        slack_file=record("id", id=matching(r"F[A-Z0-9]{8,}")),
        alt_text=string(2000),
        title=_plain(2000),
    ),
    context=record("elements", block_id=_ID, elements=array(_text(3000), 10)),
    actions=record(
        "elements", block_id=_ID, elements=in_turn(array(_CONTROL, 25), unique("action_id"))
    ),
    input=record(
        *("label", "element"),
        block_id=_ID,
        label=_plain(2000),
        hint=_plain(2000),
        optional=boolean,
        dispatch_action=boolean,
        element=by_type(
            plain_text_input=_TEXT_INPUT,
            url_text_input=_URL_INPUT,
            file_input=_FILE_INPUT,
            multi_users_select=record(initial_users=array(_USER), confirm=_CONFIRM, **_FIELD),
            **_PICKERS,
        ),
    ),
    rich_text=record("elements", block_id=_ID, elements=array(_RICH_TEXT)),
)


def _blocks(most: int) -> Shape:
    return in_turn(
        array(_BLOCK, most, least=0),
        unique("block_id"),
        rule(
            lambda blocks: sum(node.get("focus_on_load", 0) for node in objects_in(blocks)) <= 1,
            "only one element can have focus_on_load",
        ),
    )


def _none_for_modals(blocks: list[Json], at: str) -> Iterator[str]:
    for index, block in enumerate(blocks):
        if (kind := block.get("element", {}).get("type")) in ("file_input", "url_text_input"):
            yield f"{kind} is only for modals [json-pointer:{at}/{index}/element]"


_VIEW_NAMES = {
    "private_metadata": string(3000, shortest=0),
    "callback_id": string(255, shortest=0),
    "external_id": string(255, shortest=0),
}
HOME = by_type(home=record("blocks", blocks=in_turn(_blocks(100), _none_for_modals), **_VIEW_NAMES))
MODAL = by_type(
    modal=in_turn(
        record(
            *("title", "blocks"),
            title=_plain(24),
            submit=_plain(24),
            close=_plain(24),
            blocks=_blocks(100),
            clear_on_close=boolean,
            notify_on_close=boolean,
            **_VIEW_NAMES,
        ),
        rule(
            lambda view: "submit" in view or all(b["type"] != "input" for b in view["blocks"]),
            "must define `submit` to use an input block in modals",
        ),
    )
)


def accept_blocks(blocks: Any) -> list[Json]:
    """A message's blocks as Slack stores them, or its refusal."""
    if not isinstance(blocks, list):
        raise SlackError("invalid_blocks_format")
    if complaints := list(in_turn(_blocks(50), _none_for_modals)(blocks, "/blocks")):
        raise SlackError("invalid_blocks", *complaints)
    texts = (node.get("text") for node in objects_in(blocks))
    characters = sum(len(text) for text in texts if isinstance(text, str))
    encoded = json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))
    if characters > MAX_BLOCKS_TEXT or len(encoded) > MAX_BLOCKS_JSON:
        raise SlackError("msg_blocks_too_long")
    return _with_ids(blocks)


def accept_view(shape: Shape, view: Any) -> Json:
    """A view as Slack stores it, or its refusal."""
    if complaints := list(shape(view, "/view")):
        raise SlackError("invalid_arguments", *complaints)
    if len(json.dumps(view)) > MAX_VIEW_BYTES:
        raise SlackError("view_too_large")
    return {**view, "blocks": _with_ids(view["blocks"])}


def controls_of(block: Json) -> list[Json]:
    """The elements of a block that a person can use."""
    if block["type"] == "actions":
        return list(block["elements"])
    return [block[key] for key in ("accessory", "element") if key in block]


def has_file_input(block: Json) -> bool:
    return any(control["type"] == "file_input" for control in controls_of(block))


def _with_ids(blocks: list[Json]) -> list[Json]:
    blocks = copy.deepcopy(blocks)
    for block in blocks:
        block.setdefault("block_id", new_id(""))
        for control in controls_of(block):
            control.setdefault("action_id", new_id(""))
    return blocks
