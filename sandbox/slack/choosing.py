"""Finds a control as a person does: by its label, and by the words beside it."""

from sandbox.slack.block_kit import controls_of
from sandbox.slack.protocol import Json, objects_in

Use = tuple[str, str, str]  # a block id, an action id and the value chosen


def choose(shown: Json, label: str, near: str | None) -> Use:
    blocks = [b for b in shown.get("blocks", ()) if near is None or near in _words_of(b)]
    offers = [offer for block in blocks for offer in _offers(block)]
    found = [use for text, use in offers if text == label]
    where = "" if near is None else f" near {near!r}"
    if not found:
        labels = list(dict.fromkeys(text for text, _ in offers))
        raise LookupError(f"Nothing{where} is labelled {label!r}; the message offers {labels}.")
    if near is not None and len(found) > 1:
        raise LookupError(f"{len(found)} controls{where} are labelled {label!r}.")
    return found[0]


def _offers(block: Json) -> list[tuple[str, Use]]:
    return [
        (choice["text"]["text"], (block["block_id"], control["action_id"], choice.get("value", "")))
        for control in controls_of(block)
        for choice in control.get("options", [control] if "text" in control else [])
    ]


def _words_of(block: Json) -> str:
    parts = objects_in([block.get(key) for key in ("text", "fields", "label")])
    return "\n".join(part["text"] for part in parts)
