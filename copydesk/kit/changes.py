"""Teaching, sharing, correcting and forgetting. Each is answered by a card that has `Undo`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from copydesk.access.members import Member, require_full_member
from copydesk.access.visibility import is_closed_to_the_kit
from copydesk.brands.brand import load_brand
from copydesk.conversations.history import Conversation
from copydesk.conversations.places import is_in_a_dm
from copydesk.conversations.request_records import Done
from copydesk.errors import Refused
from copydesk.kit.edits import Edit, edited
from copydesk.kit.entries import Entry, require_sound
from copydesk.kit.history import move_corrections, record_change
from copydesk.kit.records import Kit, KitCard, UndoStep, brand_kit, load_kit, own_kit, own_scope
from copydesk.kit.scopes import require_brands_kit_is_open, why_it_stays
from copydesk.kit.sheets import word_list
from copydesk.outbox.views import refresh, show
from copydesk.store import StoreReader, Transaction

MAX_ENTRIES = 3000
# Each costs a model call for every draft.
MAX_REVIEWERS = 5
NOTHING_TO_KEEP = "I found nothing to remember. Try: remember: our bottle costs $49"
_REMARKS_SHOWN = 20


async def commit(
    tx: Transaction, card_id: str, thread: str, edits: Sequence[Edit], by: Member
) -> KitCard:
    """Changes the kits, and returns the card that says so. It is not shown yet."""
    for edit in edits:
        require_allowed(edit, by)
    shared = await brand_kit(tx, thread)
    scopes = list(dict.fromkeys(edit.scope for edit in edits))
    is_closed = await is_closed_to_the_kit(tx, thread)
    if shared.id in scopes:
        await require_brands_kit_is_open(tx, thread)
    listed: list[str] = []
    steps, moved = [], {}
    for scope in scopes:
        kit, own_edits = await load_kit(tx, scope), [e for e in edits if e.scope == scope]
        underneath = () if scope == shared.id or is_closed else shared.entries
        result = edited(kit, own_edits, by.id, underneath)
        _require_room(result.kit)
        tx.put(result.kit)
        await record_change(tx, scope, thread, result.difference)
        for edit, key in zip(own_edits, result.keys, strict=True):
            if edit.old and key:
                moved[f"{scope if edit.old in kit.entries else shared.id}/{edit.old.number}"] = key
        listed += filter(None, result.keys)
        steps += result.steps
    await _relist(tx, thread, moved)
    is_own = bool(listed) and shared.id not in scopes
    here = "this conversation" if is_in_a_dm(thread) else "this channel"
    remarks = _remarks(edits)
    return KitCard(
        id=card_id,
        thread=thread,
        heading=f"Remembered for {here if is_own else (await load_brand(tx, shared.id)).title}"
        if any(edit.new for edit in edits)
        else "Forgotten",
        listed=[*dict.fromkeys(listed)],
        remarks=[*remarks, await why_it_stays(tx, thread)] if is_own else remarks,
        offers_sharing=is_own and not is_closed,
        steps=steps,
    )


async def report(tx: Transaction, card: KitCard, by: Member) -> None:
    """Shows a change, and makes it the one that "undo" takes back."""
    await show_card(tx, card)
    done = await tx.find(Done, card.id)
    if not card.steps:
        if done:
            tx.delete(done)
        return
    tx.put(Done(id=card.id, thread=card.thread, by=by.id, at=tx.now, did="teach"))
    if not done and (talk := await tx.find(Conversation, card.thread)):
        tx.put(talk.but(last_done=[card.id]))


async def teach(
    tx: Transaction, card_id: str, thread: str, scope: str, taught: Sequence[Entry], by: Member
) -> None:
    """Adds entries that a person has sorted."""
    if not taught:
        raise Refused(NOTHING_TO_KEEP)
    edits = [Edit(new=entry, scope=scope) for entry in taught]
    await report(tx, await commit(tx, card_id, thread, edits, by), by)


async def share(
    tx: Transaction, card_id: str, thread: str, keys: Sequence[str], by: Member
) -> None:
    """Move entries from this conversation's kit to the brand's."""
    require_full_member(by)
    own, shared = await own_kit(tx, thread), await brand_kit(tx, thread)
    by_key = {f"{own.id}/{entry.number}": entry for entry in own.entries}
    if not keys or set(keys) - by_key.keys():
        raise Refused("That was already shared, corrected or forgotten. Ask to see the brand kit.")
    moved = {key: by_key.pop(key) for key in dict.fromkeys(keys)}
    tx.put(own.but(entries=list(by_key.values())))
    await move_corrections(tx, {entry.text for entry in moved.values()}, own.id, shared.id)
    stood_in_for = {entry.origin: entry for entry in shared.entries}
    edits = [
        Edit(old=stood_in_for.pop(e.replaces, None), new=replace(e, replaces=""), scope=shared.id)
        for e in moved.values()
    ]
    card = await commit(tx, card_id, thread, edits, by)
    await _relist(tx, thread, dict(zip(moved, card.listed or (), strict=False)))
    taken = [UndoStep(scope=own.id, removed=entry) for entry in moved.values()]
    await report(tx, card.but(steps=[*card.steps, *taken]), by)


async def share_card(tx: Transaction, card_id: str, newest_seen: int, by: Member) -> None:
    """Share what a card listed. A correction takes a new number, so no unseen words are shared."""
    card = await tx.get(KitCard, card_id)
    own = await own_kit(tx, card.thread)
    numbers = {f"{own.id}/{entry.number}": entry.number for entry in own.entries}
    keys = [key for key in card.listed or () if key in numbers]
    if any(numbers[key] > newest_seen for key in keys):
        raise Refused("That list changed after you saw it. Please read it again.")
    await share(tx, card.id, card.thread, keys, by)


async def amend_entry(
    tx: Transaction,
    card_id: str,
    key: str,
    text: str,
    thread: str,
    by: Member,
    *,
    only_here: bool = False,
) -> None:
    """Correct an entry, or with no text, forget it.

    With `only_here`, an entry of the brand stays, and this conversation gets one in its place.
    """
    kit, old = await find_entry(tx, key, by)
    if text == old.text:
        return
    if only_here and kit.id != await own_scope(tx, thread):
        kit = await own_kit(tx, thread)
        old = next((entry for entry in kit.entries if entry.replaces == old.origin), old)
    # A list is a ban for each of its words. As one phrase, it would match no post.
    says = word_list(text) if old.kind == "banned" else [text] * bool(text)
    if text and not says:
        raise Refused("Enter some text.")
    new = [replace(old, text=words, replaces="") for words in says if words != old.text]
    edits = [Edit(new=entry, scope=kit.id) for entry in new]
    if old.text not in says:
        edits[:1] = [Edit(old=old, new=next(iter(new), None), scope=kit.id)]
    if edits:
        await report(tx, await commit(tx, card_id, thread, edits, by), by)


async def find_entry(reader: StoreReader, key: str, by: Member) -> tuple[Kit, Entry]:
    require_full_member(by)
    scope, number = key.split("/")
    kit = await load_kit(reader, scope)
    for entry in kit.entries:
        if entry.number == int(number):
            return kit, entry
    raise Refused("That entry was already corrected or forgotten. Ask me to show the brand kit.")


async def show_card(tx: Transaction, card: KitCard) -> None:
    await tx.find(KitCard, card.id)
    tx.put(card)
    await show(tx, card.id, card.thread, "kit", card.id)


def require_allowed(edit: Edit, by: Member) -> None:
    require_full_member(by)
    if edit.new:
        require_sound(edit.new)
    if by.standing != "approver" and any(e and e.kind == "limit" for e in (edit.old, edit.new)):
        raise Refused("Only an approver can change a network's limit.")


def _remarks(edits: Sequence[Edit]) -> list[str]:
    remarks = []
    for edit in edits:
        if edit.old:
            remarks.append(f"{'This replaces' if edit.new else 'I forgot'} “{edit.old.text}”")
        elif edit.new and edit.is_news:
            remarks.append(
                f"“{edit.new.text}” replaced nothing in the kit. If an older fact is now wrong, "
                "ask me to show the brand kit, and forget it there."
            )
    more = len(remarks) - _REMARKS_SHOWN
    return remarks[:_REMARKS_SHOWN] + [f"And {more:,} more"] * (more > 0)


async def _relist(tx: Transaction, thread: str, new_keys: Mapping[str, str]) -> None:
    for card in await tx.scan(KitCard, f"thread:{thread}"):
        if card.listed is not None and new_keys.keys() & set(card.listed):
            keys = [new_keys.get(key, key) for key in card.listed]
            tx.put(card.but(listed=[*dict.fromkeys(keys)]))
        await refresh(tx, card.id)


def _require_room(kit: Kit) -> None:
    if len(kit.entries) > MAX_ENTRIES:
        raise Refused(f"That makes {len(kit.entries):,} entries, and a kit holds {MAX_ENTRIES:,}.")
    if sum(entry.kind == "reviewer" for entry in kit.entries) > MAX_REVIEWERS:
        raise Refused(f"A kit holds {MAX_REVIEWERS} reviewers. Forget one first.")
