"""Blocks to show in the page, and a way to find its controls."""


def plain(text):
    return {"type": "plain_text", "text": text}


def button(label, **fields):
    return {"type": "button", "action_id": label, "text": plain(label), **fields}


def card(copy):
    sheet = {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": copy}]}
    options = [{"text": plain(label), "value": label} for label in ("Move", "Skip")]
    sure = {"title": "Sure?", "text": "It ends here.", "confirm": "Yes", "deny": "No"}
    controls = [
        button("Edit", value=copy[:100]),
        button("Stop", confirm={key: plain(text) for key, text in sure.items()}),
        {"type": "overflow", "action_id": "menu", "options": options},
    ]
    return [{"type": "rich_text", "elements": [sheet]}, {"type": "actions", "elements": controls}]


def home(*blocks):
    return {"type": "home", "blocks": list(blocks)}


def form(copy):
    element = {"type": "plain_text_input", "action_id": "value", "initial_value": copy}
    field = {"type": "input", "block_id": "copy", "label": plain("Words"), "element": element}
    view = {"type": "modal", "callback_id": "edit", "blocks": [field]}
    return view | {"title": plain("Edit post"), "submit": plain("Save")}


def named(within, role, name):
    return within.get_by_role(role, name=name, exact=True)
