"""From format 1 to format 2, for SQLite, Redis and backups alike. It imports no record class."""

from copydesk.store.plain import Plain, Tables


def records(tables: Tables) -> Tables:
    """Adds, changes and deletes records and their index entries. `tables` is its own copy."""
    for post in tables["post"].values():
        _list_if_unfinished(post)
        _chase_if_in_doubt(post)
    for id, arrival in tables["inbox"].items():
        if not arrival.fields["handled"]:
            tables["pending_brake"][id] = Plain({"id": id, "posts": None}, {"every post": 0})
    if corrected := {id: kit for id, kit in tables["kit"].items() if _corrections(kit)}:
        tables["last_kit_change"]["last"] = Plain({"id": "last", "number": 1})
        for id, kit in corrected.items():
            tables["corrections"][id] = Plain({"id": id, "latest": _corrections(kit)})
    return tables


def _list_if_unfinished(post: Plain) -> None:
    if post.fields["state"] not in ("posted", "skipped"):
        post.indexes["unfinished"] = post.indexes["all"]


def _chase_if_in_doubt(post: Plain) -> None:
    if post.fields["state"] == "unknown" and post.fields["trouble"]:
        post.fields["chase_at"] = post.fields["at"]
        post.indexes["alarm"] = post.indexes["all"]


def _corrections(kit: Plain) -> list[dict[str, object]]:
    """So that words written before the upgrade are held against a price that changed before it."""
    return [
        {"change": 1, "old": entry["replaces"], "new": entry["text"]}
        for entry in kit.fields["entries"]
        if entry["kind"] == "fact" and entry["replaces"]
    ]


def picture(name: str, content: bytes) -> bytes:
    """What to keep under the same name. After an interruption it is given its own result."""
    return content
