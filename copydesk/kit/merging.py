"""Works out what newly taught entries do to a kit. It needs no store, so it can run in a thread."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from copydesk.kit.corrections import announces_a_change, correction
from copydesk.kit.entries import Entry
from copydesk.kit.history import Difference
from copydesk.kit.records import Kit


class Merged(NamedTuple):
    kit: Kit
    # Of the taught entries, as "scope/number".
    keys: list[str]
    remarks: list[str]
    change: Difference


def merge(kit: Kit, holding: Sequence[Entry], taught: Sequence[Entry], by: str) -> Merged:
    """`holding` is what can be corrected: for a channel's kit, the workspace's entries too."""
    known = {(entry.kind, entry.in_context): entry for entry in kit.entries}
    entries, keys, remarks, change = list(kit.entries), [], [], Difference()
    # Only what was known before, and is not being said again, can be corrected.
    said = {entry.in_context for entry in taught}
    earlier = [entry for entry in holding if entry.in_context not in said]
    facts = [entry for entry in taught if entry.kind == "fact"]
    for number, given in enumerate(taught, kit.last_number + 1):
        entry, replaced = replace(given, replaces=""), None
        is_a_change = entry.kind == "fact" and announces_a_change(entry.text)
        same = known.get((entry.kind, entry.in_context))
        alone = len(facts) <= 2 and given in facts[:1]
        if not same and (found := _corrected_by(given, earlier, alone=alone)):
            old, entry = found
            if old.text == entry.text and old in entries:
                same = old
            else:
                earlier.remove(replaced := old)
                entry = replace(entry, replaces=old.origin)
                entries = [kept for kept in entries if kept != old]
                remarks.append(f"This replaces “{old.text}”")
                if old.kind == "fact":
                    change.corrections.append((old.text, entry.text))
                else:
                    change.removed.append(old)
        if is_a_change:
            change.announced.append(entry)
            if not (replaced or same):
                remarks.append(
                    f"“{entry.text}” replaced nothing in the kit. If an older fact is now wrong, "
                    "ask me to show the brand kit, and forget it there."
                )
        if not same:
            entries.append(replace(entry, number=number, by=by))
            change.added.append(entry)
        keys.append(f"{kit.id}/{same.number if same else number}")
    kit = kit.but(entries=entries, last_number=kit.last_number + len(taught))
    return Merged(kit, keys, remarks, change)


def _corrected_by(new: Entry, known: Sequence[Entry], *, alone: bool) -> tuple[Entry, Entry] | None:
    """An entry that a channel shares already names the one that it stood in for."""
    for old in known if new.replaces else ():
        if (old.kind, old.origin) == (new.kind, new.replaces):
            return old, new
    return correction(new, known, alone=alone) if new.kind == "fact" else None
