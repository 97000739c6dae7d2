"""Teaching, sharing, correcting and forgetting."""

import asyncio
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from copydesk.access.members import Member, require_full_member
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import is_a_brand, load_brand
from copydesk.conversations.places import channel_of, is_private_talk
from copydesk.errors import Refused
from copydesk.kit.entries import Entry, require_sound, texts
from copydesk.kit.history import Difference, move_corrections, record_change
from copydesk.kit.merging import Merged, merge
from copydesk.kit.records import Kit, KitCard, entries_for, load_kit, scopes_of
from copydesk.kit.scopes import scope_for, why_it_stays
from copydesk.outbox.views import refresh, show
from copydesk.store import Reader, Transaction

MAX_ENTRIES = 3000
# Each costs a model call for every draft.
MAX_REVIEWERS = 5
_REMARKS_SHOWN = 20


async def teach(
    tx: Transaction,
    card_id: str,
    thread: str,
    scope: str | None,
    taught: Sequence[Entry],
    by: Member,
) -> Merged:
    """Add to a kit, and answer with a card that lists what was understood.

    Name the brand as the scope only when a person chose it. With none, the place decides.
    """
    if not taught:
        raise Refused("I found nothing to remember. Try: remember: our bottle costs $49")
    _require_room(len(taught))
    for entry in taught:
        _require_allowed(entry, by)
    kit = await load_kit(tx, scope or await scope_for(tx, thread, taught))
    _require_room(len(kit.entries) + len(taught))
    is_own = not is_a_brand(kit.id)
    holding = await entries_for(tx, thread) if is_own else kit.entries
    merged = await asyncio.to_thread(merge, kit, holding, taught, by.id)
    kit, keys, remarks, change = merged
    if sum(entry.kind == "reviewer" for entry in kit.entries) > MAX_REVIEWERS:
        raise Refused(f"A kit holds {MAX_REVIEWERS} reviewers. Forget one first.")
    tx.put(kit)
    await record_change(tx, kit.id, thread, change)
    remarks = remarks[:_REMARKS_SHOWN]
    here = "this conversation" if is_private_talk(thread) else "this channel"
    card = KitCard(
        id=card_id,
        thread=thread,
        heading=f"Remembered for {here if is_own else (await load_brand(tx, kit.id)).title}",
        listed=keys,
        remarks=[*remarks, await why_it_stays(tx, thread)] if is_own else remarks,
        offers_sharing=is_own,
    )
    await show_card(tx, card)
    return merged


async def share(
    tx: Transaction, card_id: str, thread: str, keys: Sequence[str], by: Member
) -> None:
    """Move entries from this conversation's kit to the brand's."""
    require_full_member(by)
    own = await load_kit(tx, channel_of(thread))
    by_key = {f"{own.id}/{entry.number}": entry for entry in own.entries}
    if not keys or set(keys) - by_key.keys():
        raise Refused("That was already shared, corrected or forgotten. Ask to see the brand kit.")
    moved = {key: by_key.pop(key) for key in dict.fromkeys(keys)}
    tx.put(own.but(entries=list(by_key.values())))
    brand = await brand_id_of(tx, thread)
    await move_corrections(tx, {entry.text for entry in moved.values()}, own.id, brand)
    shared = await teach(tx, card_id, thread, brand, list(moved.values()), by)
    await _relist(tx, thread, dict(zip(moved, shared.keys, strict=True)))


async def share_card(tx: Transaction, card_id: str, newest_seen: int, by: Member) -> None:
    """Share what a card listed. A correction takes a new number, so no unseen words are shared."""
    card = await tx.get(KitCard, card_id)
    own = await load_kit(tx, channel_of(card.thread))
    numbers = {f"{own.id}/{entry.number}": entry.number for entry in own.entries}
    keys = [key for key in card.listed or () if key in numbers]
    if any(numbers[key] > newest_seen for key in keys):
        raise Refused("That list changed after you saw it. Please read it again.")
    await share(tx, card.id, card.thread, keys, by)


async def amend_entry(
    tx: Transaction, key: str, text: str, thread: str, by: Member, *, only_here: bool = False
) -> None:
    """Correct an entry, or with no text, forget it.

    With `only_here`, an entry of the brand stays, and this conversation gets one in its place.
    """
    kit, old = await find_entry(tx, key, by)
    if text == old.text:
        return
    if only_here and is_a_brand(kit.id):
        kit = await load_kit(tx, channel_of(thread))
        old = next((entry for entry in kit.entries if entry.replaces == old.origin), old)
    new = replace(old, text=text, number=kit.last_number + 1, by=by.id, replaces=old.origin)
    _require_allowed(new if text else old, by)
    entries = [new if entry == old else entry for entry in kit.entries if text or entry != old]
    if text and old not in kit.entries:
        entries.append(new)
        _require_room(len(entries))
    await _relist(tx, thread, {key: f"{kit.id}/{new.number}"})
    corrections = [(old.text, text)] if old.kind == "fact" else []
    kit = kit.but(entries=entries, last_number=new.number)
    tx.put(kit)
    await record_change(tx, kit.id, thread, Difference([new] if text else [], [old], corrections))


async def forget_all(tx: Transaction, keys: Container[str], thread: str, by: Member) -> bool:
    """One change for each kit, however long the list. False if none of them was there."""
    require_full_member(by)
    was_there = False
    for scope in await scopes_of(tx, thread):
        kit = await load_kit(tx, scope)
        if not (gone := {e.number: e for e in kit.entries if f"{scope}/{e.number}" in keys}):
            continue
        for entry in gone.values():
            _require_allowed(entry, by)
        tx.put(kit.but(entries=[entry for entry in kit.entries if entry.number not in gone]))
        corrections = [(fact, "") for fact in texts(gone.values(), "fact")]
        await record_change(tx, scope, thread, Difference([], [*gone.values()], corrections))
        was_there = True
    await _relist(tx, thread, {})
    return was_there


async def find_entry(reader: Reader, key: str, by: Member) -> tuple[Kit, Entry]:
    require_full_member(by)
    scope, number = key.split("/")
    kit = await load_kit(reader, scope)
    for entry in kit.entries:
        if entry.number == int(number):
            return kit, entry
    raise Refused("That entry was already corrected or forgotten. Ask me to show the brand kit.")


async def show_card(tx: Transaction, card: KitCard) -> None:
    tx.put(card)
    await show(tx, card.id, card.thread, "kit", card.id)


async def _relist(tx: Transaction, thread: str, new_keys: Mapping[str, str]) -> None:
    for card in await tx.scan(KitCard, f"thread:{thread}"):
        if card.listed is not None:
            tx.put(card.but(listed=[new_keys.get(key, key) for key in card.listed]))
        await refresh(tx, card.id)


def _require_allowed(entry: Entry, by: Member) -> None:
    require_full_member(by)
    require_sound(entry)
    if entry.kind == "limit" and by.standing != "approver":
        raise Refused("Only an approver can change a network's limit.")


def _require_room(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise Refused(f"That makes {entries:,} entries, and a kit holds {MAX_ENTRIES:,}.")
