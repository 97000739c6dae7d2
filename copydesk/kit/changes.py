"""Teaching, correcting and forgetting."""

from collections.abc import Sequence
from dataclasses import replace

from copydesk.errors import Refused
from copydesk.kit.corrections import announces_a_change, correction
from copydesk.kit.entries import Entry, require_sound
from copydesk.kit.rechecking import REMARKS_SHOWN, Difference, recheck
from copydesk.kit.records import WORKSPACE, Kit, KitCard, entries_for, load_kit
from copydesk.members import Member, require_full_member
from copydesk.outbox import refresh, show
from copydesk.places import channel_of
from copydesk.store import Reader, Transaction

MAX_ENTRIES = 3000
# Each costs a model call for every draft.
MAX_REVIEWERS = 5


async def teach(
    tx: Transaction, card_id: str, thread: str, scope: str, taught: Sequence[Entry], by: Member
) -> None:
    """Add to a kit, and answer with a card that lists what was understood."""
    if not taught:
        raise Refused("I found nothing to remember. Try: remember: our bottle costs $49")
    kit = await load_kit(tx, scope)
    _require_room(len(kit.entries) + len(taught))
    known = {(entry.kind, entry.in_context): entry for entry in kit.entries}
    entries, keys, remarks, change = list(kit.entries), [], [], Difference()
    # Only what was known before, and is not being said again, can be corrected.
    said = {entry.in_context for entry in taught}
    holding = kit.entries if scope == WORKSPACE else await entries_for(tx, thread)
    earlier = [entry for entry in holding if entry.in_context not in said]
    facts = [entry for entry in taught if entry.kind == "fact"]
    for number, entry in enumerate(taught, kit.last_number + 1):
        _require_allowed(entry, by)
        is_a_change = entry.kind == "fact" and announces_a_change(entry.text)
        alone = len(facts) <= 2 and entry in facts[:1]
        replaced = []
        if is_a_change and scope == WORKSPACE:
            replaced += await _correct_the_channel(tx, thread, entry, by)
        same = known.get((entry.kind, entry.in_context))
        if entry.kind == "fact" and not same and (found := correction(entry, earlier, alone=alone)):
            old, entry = found
            if old.text == entry.text and old in entries:
                same = old
            else:
                earlier.remove(old)
                replaced.append(old)
                entry = replace(entry, replaces=old.origin)
                entries = [kept for kept in entries if kept != old]
        change.corrections += [(old.text, entry.text) for old in replaced]
        remarks += [f"This replaces “{old.text}”" for old in replaced]
        if is_a_change:
            change.announced.append(entry)
            if not (replaced or same):
                remarks.append(
                    f"“{entry.text}” replaced nothing in the kit. If an older fact is now wrong, "
                    "ask me to show the brand kit, and forget it there."
                )
        if not same:
            entries.append(replace(entry, number=number, by=by.id))
            change.added.append(entry)
        keys.append(f"{scope}/{same.number if same else number}")
    if sum(entry.kind == "reviewer" for entry in entries) > MAX_REVIEWERS:
        raise Refused(f"A kit holds {MAX_REVIEWERS} reviewers. Forget one first.")
    kit = kit.but(entries=entries, last_number=kit.last_number + len(taught))
    tx.put(kit)
    remarks = [*remarks[:REMARKS_SHOWN], *await recheck(tx, kit, thread, change)]
    where = "the workspace" if scope == WORKSPACE else "this channel"
    heading = f"Remembered for {where}"
    await show_card(
        tx, KitCard(id=card_id, thread=thread, heading=heading, listed=keys, remarks=remarks)
    )


async def amend_entry(tx: Transaction, key: str, text: str, thread: str, by: Member) -> list[str]:
    """Correct an entry, or with no text, forget it. Returns what that did to posts."""
    kit, old = await find_entry(tx, key, by)
    if text == old.text:
        return []
    new = replace(old, text=text, number=kit.last_number + 1, by=by.id, replaces=old.origin)
    _require_allowed(new if text else old, by)
    entries = [new if entry == old else entry for entry in kit.entries if text or entry != old]
    for card in await tx.scan(KitCard, f"thread:{thread}"):
        if card.listed is not None:
            tx.put(
                card.but(listed=[f"{kit.id}/{new.number}" if k == key else k for k in card.listed])
            )
        await refresh(tx, card.id)
    corrections = [(old.text, text)] if old.kind == "fact" else []
    kit = kit.but(entries=entries, last_number=new.number)
    tx.put(kit)
    return await recheck(tx, kit, thread, Difference([new] if text else [], [old], corrections))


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


async def _correct_the_channel(tx: Transaction, thread: str, new: Entry, by: Member) -> list[Entry]:
    """A change holds where it is said, so that channel's old fact must not outrank it."""
    own = await load_kit(tx, channel_of(thread))
    if not (found := correction(new, own.entries, alone=True)):
        return []
    old, corrected = found
    if old.text == corrected.text:
        return []
    new = replace(old, text=corrected.text, number=own.last_number + 1, by=by.id)
    entries = [new if entry == old else entry for entry in own.entries]
    tx.put(own.but(entries=entries, last_number=new.number))
    return [old]


def _require_allowed(entry: Entry, by: Member) -> None:
    require_full_member(by)
    require_sound(entry)
    if entry.kind == "limit" and by.standing != "approver":
        raise Refused("Only an approver can change a network's limit.")


def _require_room(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise Refused(f"That makes {entries:,} entries, and a kit holds {MAX_ENTRIES:,}.")
