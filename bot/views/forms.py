"""Modals, and the values that come back from them."""

import json
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from bot.buttons import Press
from bot.views.blocks import Block, note, plain
from copydesk.networks import NETWORKS
from copydesk.plans import Plan
from copydesk.posts import Post

CALLBACK = "form"
FIELD_LIMIT = 3000


def change_plan_form(press: Press, plan: Plan) -> Block:
    field = _text_field("words", "What should change?", hint="Six posts, and no discount")
    return _form(press, plan.thread, "Change plan", "Send", [field])


def rewrite_form(press: Press, post: Post) -> Block:
    field = _text_field("words", "What should change?", hint="Less salesy", optional=True)
    return _form(press, post.thread, f"Rewrite post {post.number}", "Rewrite", [field])


def edit_form(press: Press, post: Post) -> Block:
    network = NETWORKS[post.network]
    parts = copy_parts(post.text)
    fields = [
        _text_field(f"copy{i}", "Copy, continued" if i else "Copy", part.strip(), optional=i > 0)
        for i, part in enumerate(parts)
    ]
    voids = "Saving a change withdraws its approval." if post.approved_by else ""
    limit = note(f"{network.name} allows {network.limit:,} characters. {voids}".strip())
    return _form(press, post.thread, f"Edit post {post.number}", "Save", [*fields, limit])


def move_form(press: Press, post: Post, now: datetime) -> Block:
    start = post.at if post.at and post.at > now else now + timedelta(hours=1)
    local = start.astimezone(ZoneInfo(post.zone))
    fields = [
        _field("day", "Day", {"type": "datepicker", "initial_date": f"{local:%Y-%m-%d}"}),
        _field(
            "time", f"Time ({post.zone})", {"type": "timepicker", "initial_time": f"{local:%H:%M}"}
        ),
    ]
    return _form(press, post.thread, f"Move post {post.number}", "Move", fields)


def copy_parts(text: str) -> list[str]:
    """Long copy in fields with room to type. A field holds 3,000 UTF-16 units at most."""
    if len(text.encode("utf-16-le")) // 2 <= FIELD_LIMIT:
        return [text]
    size = FIELD_LIMIT * 5 // 6 if max(text) <= "\uffff" else FIELD_LIMIT // 2
    parts = []
    while len(text) > size:
        breaks = (text.rfind(mark, size // 2, size) + 1 for mark in "\n ")
        end = next((at for at in breaks if at), size)
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]


def edited_copy(before: str, values: dict[str, str]) -> str:
    """Joins the fields with the white space that stood between them, which Slack trims."""
    joined = ""
    parts = copy_parts(before)
    for i, value in enumerate(values[key] for key in sorted(values, key=lambda k: int(k[4:]))):
        part = parts[i] if i < len(parts) else " "
        lead = part[: len(part) - len(part.lstrip())] if part.strip() else ""
        joined += lead + value.strip() + part[len(part.rstrip()) :]
    return joined.strip()


def submitted(view: dict[str, Any]) -> tuple[Press, str, dict[str, str]]:
    """The button that opened the form, its thread, and each field's value."""
    packed, thread = json.loads(view["private_metadata"])
    values = {}
    for name, field in view["state"]["values"].items():
        state = field["value"]
        values[name] = (
            state.get("value") or state.get("selected_date") or state.get("selected_time") or ""
        )
    return Press.unpack(packed), thread, values


def _form(press: Press, thread: str, title: str, submit: str, blocks: list[Block]) -> Block:
    return {
        "type": "modal",
        "callback_id": CALLBACK,
        "private_metadata": json.dumps([press.pack(), thread]),
        "title": plain(title),
        "submit": plain(submit),
        "close": plain("Cancel"),
        "blocks": blocks,
    }


def _text_field(
    name: str, label: str, value: str = "", *, hint: str = "", optional: bool = False
) -> Block:
    element: Block = {"type": "plain_text_input", "multiline": True, "max_length": FIELD_LIMIT}
    element |= {"initial_value": value} if value else {}
    element |= {"placeholder": plain(hint)} if hint else {}
    return _field(name, label, element) | {"optional": optional}


def _field(name: str, label: str, element: Block) -> Block:
    element = element | {"action_id": "value"}
    return {"type": "input", "block_id": name, "label": plain(label), "element": element}
