"""What a list of edits does to one kit. Teaching, correcting, forgetting and undoing all use it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from copydesk.kit.entries import Entry
from copydesk.kit.history import Difference
from copydesk.kit.records import Kit, UndoStep
from copydesk.store import Value


class Edit(Value):
    """Adds `new`, forgets `old`, or puts one in the other's place.

    When a channel's kit is edited and `old` is not its own, `new` stands in for it there.
    """

    old: Entry | None = None
    new: Entry | None = None
    # Of the kit that changes. Empty until that is decided.
    scope: str = ""
    # The fact was said to have changed, so a brief may still hold its old value.
    is_news: bool = False
    # A preview also lists what is left out.
    is_kept: bool = True

    @property
    def is_a_change(self) -> bool:
        return self.old is not None or self.is_news


class Edited(NamedTuple):
    kit: Kit
    # For each edit, the key of the entry that now says it. Empty if it only forgot.
    keys: list[str]
    difference: Difference
    steps: list[UndoStep]


def edited(kit: Kit, edits: Sequence[Edit], by: str, shared: Sequence[Entry] = ()) -> Edited:
    """`shared` holds the entries that a channel's own can stand in for."""
    entries = {entry.number: entry for entry in kit.entries}
    gone = {e.old for e in edits if e.old and entries.get(e.old.number) == e.old}
    entries = {number: entry for number, entry in entries.items() if entry not in gone}
    known = {_identity(entry): entry for entry in entries.values()}
    underneath = {entry.origin: entry.text for entry in shared if entry.kind == "fact"}
    number, keys, difference, steps = kit.last_number, [], Difference(), []
    for edit in edits:
        old, new, added = edit.old, edit.new, None
        removed = old if old in gone else None
        if new and (same := known.get(_identity(new))) and old == removed:
            new = same
        elif new:
            added = number = number + 1
            new = replace(new, number=number, by=by, replaces=old.origin if old else new.replaces)
            entries[number] = known[_identity(new)] = new
            difference.added.append(new)
        if old:
            difference.removed.append(old)
        if old and old.kind == "fact":
            now_says = new.text if new else underneath.get(old.origin, "")
            difference.corrections.append((old.text, now_says))
        if new and edit.is_news and not old:
            difference.announced.append(new)
        if added or removed:
            steps.append(UndoStep(scope=kit.id, added=added, removed=removed))
        keys.append(f"{kit.id}/{new.number}" if new else "")
    return Edited(kit.but(entries=[*entries.values()], last_number=number), keys, difference, steps)


def _identity(entry: Entry) -> tuple[str, str, str]:
    """A fact that names its product is the same fact, whatever it was filed under."""
    text, topic = entry.text.rstrip(".。"), entry.topic.casefold()
    return entry.kind, text, "" if topic in text.casefold() else topic
