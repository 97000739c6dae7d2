"""Numbered changes to the kits, so that posts written before a change can be checked against it."""

from collections.abc import Container
from dataclasses import dataclass, field

from copydesk.conversations.places import NOWHERE
from copydesk.kit.entries import Entry, texts
from copydesk.store import Record, StoreReader, Transaction, Value

# Each costs every check a little.
_CORRECTIONS_KEPT = 200


@dataclass
class Difference:
    added: list[Entry] = field(default_factory=list)
    removed: list[Entry] = field(default_factory=list)
    # Facts as (old, new). A forgotten one has no new words.
    corrections: list[tuple[str, str]] = field(default_factory=list)
    # Facts said to have changed that replaced nothing, so their old value may be in a brief.
    announced: list[Entry] = field(default_factory=list)

    @property
    def touched(self) -> list[Entry]:
        """The entries that checks read."""
        entries = (*self.added, *self.removed, *self.announced)
        return [entry for entry in entries if entry.kind in ("fact", "banned", "limit")]


class KitChange(Record):
    """Kept until every post has been checked against it."""

    table = "kit_change"
    number: int
    scope: str
    # Where it was made. Nowhere when it is an upgrade, which brings new checks for every post.
    thread: str
    difference: Difference

    def indexes(self) -> dict[str, float]:
        return {"open": self.number}

    @property
    def is_an_upgrade(self) -> bool:
        return self.thread == NOWHERE


class LastChange(Record):
    table = "last_kit_change"
    id: str = "last"
    number: int


class Correction(Value):
    change: int
    # Empty when the old value may be only in a brief.
    old: str
    new: str
    topic: str = ""


class Corrections(Record):
    """A kit's recent corrections, under the kit's id. A forgotten fact is removed from them."""

    table = "corrections"
    latest: tuple[Correction, ...] = ()


async def last_change(reader: StoreReader) -> int:
    last = await reader.find(LastChange, "last")
    return last.number if last else 0


async def changes_since(reader: StoreReader, change: int) -> list[KitChange]:
    numbers = range(change + 1, await last_change(reader) + 1)
    return [await reader.get(KitChange, str(number)) for number in numbers]


async def corrections_since(reader: StoreReader, scope: str, change: int) -> list[Correction]:
    kept = await reader.find(Corrections, scope)
    return [each for each in kept.latest if each.change > change] if kept else []


async def move_corrections(tx: Transaction, facts: Container[str], source: str, to: str) -> None:
    """They follow their facts to another kit, so that later changes there reach them."""
    kept = await tx.find(Corrections, source)
    if kept and (moved := [each for each in kept.latest if each.new in facts]):
        tx.put(kept.but(latest=[each for each in kept.latest if each not in moved]))
        there = await tx.find(Corrections, to) or Corrections(id=to)
        every = sorted([*there.latest, *moved], key=lambda each: each.change)
        tx.put(there.but(latest=every[-_CORRECTIONS_KEPT:]))


async def record_change(tx: Transaction, scope: str, thread: str, difference: Difference) -> None:
    """From this commit on, no post goes out before it has been checked against the change."""
    if not difference.touched:
        return
    number = await last_change(tx) + 1
    tx.put(LastChange(number=number))
    tx.put(
        KitChange(id=str(number), number=number, scope=scope, thread=thread, difference=difference)
    )
    kept = await tx.find(Corrections, scope) or Corrections(id=scope)
    now_says, taught = dict(difference.corrections), texts(difference.added, "fact")
    every = [
        *(each.but(new=now_says.get(each.new, each.new)) for each in kept.latest),
        *(Correction(change=number, old=old, new=new) for old, new in difference.corrections),
        *(
            Correction(change=number, old="", new=e.text, topic=e.topic)
            for e in difference.announced
        ),
    ]
    standing = [each for each in every if each.new and each.old not in (each.new, *taught)]
    tx.put(kept.but(latest=standing[-_CORRECTIONS_KEPT:]))
