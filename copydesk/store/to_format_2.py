"""From format 1 to format 2, for SQLite, Redis and backups alike. It imports no record class."""

import struct
from collections.abc import Container
from contextlib import suppress
from datetime import datetime

from copydesk.errors import Refused
from copydesk.pictures import cleaned, picture_kind
from copydesk.pictures.containers import READERS
from copydesk.store.plain import Plain, Tables


def records(tables: Tables) -> Tables:
    """Adds, changes and deletes records and their index entries. `tables` is its own copy."""
    for post in tables["post"].values():
        _list_if_unfinished(post)
        _chase_if_in_doubt(post)
        _note_shown_pictures(post, tables["upload"])
    # Slack's copies still hold what `picture` takes out, so it is given new ones.
    tables["upload"].clear()
    for id, arrival in tables["inbox"].items():
        if not arrival.fields["handled"]:
            tables["pending_brake"][id] = Plain({"id": id, "posts": None}, {"every post": 0})
    for id, kit in tables["kit"].items():
        if latest := _corrections(kit):
            tables["corrections"][id] = Plain({"id": id, "latest": latest})
    _ask_for_a_recheck(tables)
    _mark_guests_threads(tables)
    _list_held_posts(tables)
    return tables


def _ask_for_a_recheck(tables: Tables) -> None:
    """Format 2 checks more. Like any change to the kit, this holds a post until it is rechecked."""
    change = {"id": "1", "number": 1, "scope": "workspace", "thread": "", "difference": {}}
    tables["kit_change"]["1"] = Plain(change, {"open": 1})
    tables["last_kit_change"]["last"] = Plain({"id": "last", "number": 1})


def _mark_guests_threads(tables: Tables) -> None:
    """Format 1 kept a person's standing only in their turns. The asker's latest one decides."""
    standings = {}
    for turn in sorted((turn.fields for turn in tables["turn"].values()), key=lambda t: t["at"]):
        standings[turn["thread"], turn["by"]["id"]] = turn["by"]["standing"]
    for thread, campaign in tables["campaign"].items():
        if standings.get((thread, campaign.fields["asker"])) == "guest":
            tables["guest_thread"][thread] = Plain({"id": thread})


def _list_held_posts(tables: Tables) -> None:
    for id, pause in tables["pause"].items():
        held = pause.fields.pop("held")
        for post in () if pause.fields["resumed_by"] else (tables["post"][post] for post in held):
            due_at = post.fields["at"] or pause.fields["at"]
            fields = {"id": post.fields["id"], "pause": id, "due_at": due_at}
            score = datetime.fromisoformat(due_at).timestamp()
            tables["held"][post.fields["id"]] = Plain(fields, {f"pause:{id}": score})


def _list_if_unfinished(post: Plain) -> None:
    if post.fields["state"] not in ("posted", "skipped"):
        post.indexes["unfinished"] = post.indexes["all"]


def _chase_if_in_doubt(post: Plain) -> None:
    if post.fields["state"] == "unknown" and post.fields["trouble"]:
        post.fields["chase_at"] = post.fields["at"]
        post.indexes["alarm"] = post.indexes["all"]


def _note_shown_pictures(post: Plain, uploaded: Container[str]) -> None:
    fields = post.fields
    if not (files := {picture["file"] for picture in fields["pictures"]}):
        return
    fields["shown_pictures"] = sorted(file for file in files if file in uploaded)
    waits = fields["card"] and fields["state"] in ("draft", "missed") and not fields["approved_by"]
    if waits and files != set(fields["shown_pictures"]):
        post.indexes["picture unseen"] = post.indexes["all"]


def _corrections(kit: Plain) -> list[dict[str, object]]:
    """So that words written before the upgrade are held against a price that changed before it."""
    return [
        {"change": 1, "old": entry["replaces"], "new": entry["text"]}
        for entry in kit.fields["entries"]
        if entry["kind"] == "fact" and entry["replaces"]
    ]


def picture(name: str, content: bytes) -> bytes:
    """What to keep under the same name. After an interruption it is given its own result."""
    with suppress(Refused):
        return cleaned(content)
    # One that is too large to decode can still lose its tags. A damaged one stays as it is.
    with suppress(KeyError, ValueError, IndexError, struct.error):
        return bytes(READERS[picture_kind(content) or ""](content).bare)
    return content
