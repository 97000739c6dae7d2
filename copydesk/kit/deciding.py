"""What becomes of a proposal: applied at once, shown for a click, cancelled or taken back."""

from collections.abc import Sequence

from copydesk.access.members import Member, require_full_member
from copydesk.brands.brand import is_a_brand
from copydesk.conversations.request_records import Done
from copydesk.errors import CHANGED_SINCE, Refused
from copydesk.kit import changes
from copydesk.kit.doubted_posts import spare_the_kept, with_doubted_posts
from copydesk.kit.edits import Edit
from copydesk.kit.entries import REPLACEABLE, Entry
from copydesk.kit.history import last_change
from copydesk.kit.overtaken import compare_later
from copydesk.kit.proposals import Proposal, drop_parts, save, still_open
from copydesk.kit.rechecking import may_cost_an_approval
from copydesk.kit.records import KitCard, entries_by_key, entries_in_force, load_kit
from copydesk.kit.scopes import scope_for
from copydesk.outbox.views import Notice, tell
from copydesk.store import StoreReader, Transaction
from copydesk.text.wording import shortened

_A_PART = "The kit holds more. To see it all, say “show the brand kit”."
_LEFT_OUT_NAMED = 5


async def replaceable(reader: StoreReader, proposal: Proposal) -> list[Entry]:
    """The entries that what is taught could take the place of."""
    if is_a_brand(proposal.scope):
        entries: Sequence[Entry] = (await load_kit(reader, proposal.scope)).entries
    else:
        entries = await entries_in_force(reader, proposal.thread)
    return [e for e in entries if e.kind in REPLACEABLE]


async def settle(tx: Transaction, id: str, edits: Sequence[Edit]) -> None:
    """Applies the model's edits, or rolls them back and shows a preview if they need a click."""
    if not (proposal := await still_open(tx, id)):
        return
    if proposal.wants == "teach":
        scope = await _scope_of(tx, proposal, edits)
        edits = [edit.but(scope=scope) for edit in edits]
    proposal = _without_the_forbidden(proposal, edits)
    kept = [edit for edit in proposal.edits if edit.is_kept]
    # Of a document, a person can still keep what was left out.
    if not (kept or (proposal.needs_a_click and proposal.edits)):
        raise Refused(" ".join(proposal.remarks) or changes.NOTHING_TO_KEEP)
    await drop_parts(tx, id)
    await _require_unchanged(tx, proposal)
    since, roll_back = await last_change(tx), tx.savepoint()
    card = await changes.commit(tx, id, proposal.thread, kept, proposal.by)
    is_risky = proposal.needs_a_click or any(edit.is_a_change for edit in kept)
    if is_risky or await may_cost_an_approval(tx, since):
        proposal = await with_doubted_posts(tx, proposal, since)
        roll_back()
        newest = (await load_kit(tx, proposal.edits[0].scope)).last_number
        await save(tx, proposal.but(state="shown", message="", compared_up_to=newest))
        return
    left_out = [edit.new.text for edit in proposal.edits if edit.new and not edit.is_kept]
    unsaid = [f"I left out “{shortened(text, 200)}”" for text in left_out[:_LEFT_OUT_NAMED]]
    if (more := len(left_out) - _LEFT_OUT_NAMED) > 0:
        unsaid.append(f"And {more:,} more")
    tx.delete(proposal)
    remarks = [*card.remarks, *unsaid, *proposal.remarks]
    await changes.report(tx, card.but(remarks=remarks), proposal.by)


async def list_found(tx: Transaction, id: str, keys: Sequence[str]) -> None:
    if proposal := await still_open(tx, id):
        tx.delete(proposal)
        card = KitCard(id=id, thread=proposal.thread, heading="From the brand kit", listed=keys)
        is_a_part = len(keys) < len(await entries_by_key(tx, proposal.thread))
        await changes.show_card(tx, card.but(remarks=[_A_PART] * is_a_part))


async def refuse(tx: Transaction, id: str, why: str) -> None:
    if proposal := await still_open(tx, id):
        await drop_parts(tx, id)
        tx.delete(proposal)
        if done := await tx.find(Done, id):
            tx.delete(done)
        await tell(tx, proposal.thread, Notice(id=id, text=why))


async def fail(tx: Transaction, id: str, why: str) -> None:
    if proposal := await still_open(tx, id):
        await save(tx, proposal.but(state="failed", failure=why))


async def retry(tx: Transaction, id: str, by: Member) -> None:
    if (proposal := await _undecided(tx, id, by)).state != "failed":
        raise Refused("That has already been retried.")
    await save(tx, proposal.but(state="open", failure=""))


async def accept(tx: Transaction, id: str, seen_version: int, by: Member) -> None:
    proposal = await _undecided(tx, id, by)
    if proposal.state != "shown" or proposal.version != seen_version:
        raise Refused("That list changed after you saw it. Please read it again.")
    if not (kept := [edit for edit in proposal.edits if edit.is_kept]):
        raise Refused("Everything is left out, so there is nothing to apply.")
    await _require_unchanged(tx, proposal)
    await compare_later(tx, proposal, by)
    await spare_the_kept(tx, proposal)
    card = await changes.commit(tx, id, proposal.thread, kept, by)
    tx.delete(proposal)
    await changes.report(tx, card.but(applied_by=by.id), by)


async def cancel(tx: Transaction, id: str, by: Member) -> None:
    """Nothing of what it held is kept."""
    was = await _undecided(tx, id, by)
    await drop_parts(tx, id)
    empty = Proposal(id=id, thread=was.thread, by=was.by, at=was.at, wants=was.wants)
    await save(tx, empty.but(state="cancelled", cancelled_by=by.id))
    if done := await tx.find(Done, id):
        tx.put(done.but(is_undone=True))


async def keep_or_not(tx: Transaction, id: str, position: int, by: Member, *, keep: bool) -> None:
    proposal = await _undecided(tx, id, by)
    edits = [e.but(is_kept=keep) if n == position else e for n, e in enumerate(proposal.edits)]
    await save(tx, proposal.but(edits=edits, version=proposal.version + 1))


async def keep_approval(tx: Transaction, id: str, position: int, by: Member, *, keep: bool) -> None:
    proposal = await _undecided(tx, id, by)
    if keep and by.standing != "approver":
        raise Refused("Only an approver can keep a post approved.")
    kept_by = by.id if keep else ""
    posts = [p.but(kept_by=kept_by) if n == position else p for n, p in enumerate(proposal.posts)]
    await save(tx, proposal.but(posts=posts, version=proposal.version + 1))


async def turn_to(tx: Transaction, id: str, page: int, by: Member) -> None:
    await save(tx, (await _undecided(tx, id, by)).but(page=page))


async def take_back(tx: Transaction, id: str, reply_id: str, by: Member) -> bool:
    """False if that could cost an approval. It is then shown as a preview, under `reply_id`."""
    require_full_member(by)
    card = await tx.get(KitCard, id)
    kits = [await load_kit(tx, scope) for scope in {step.scope for step in card.steps}]
    standing = {(kit.id, entry.number): entry for kit in kits for entry in kit.entries}
    edits = []
    for step in card.steps:
        added = standing.get((step.scope, step.added or 0))
        if step.added and step.removed and not added:
            raise Refused("That has changed again since. Use Correct in the entry's ⋯ menu.")
        if added or step.removed:
            edits.append(Edit(old=added, new=step.removed, scope=step.scope))
    if not edits:
        raise Refused("That was already corrected, shared or forgotten.")
    since, roll_back = await last_change(tx), tx.savepoint()
    await changes.commit(tx, id, card.thread, edits, by)
    if await may_cost_an_approval(tx, since):
        way_back = Proposal(id=reply_id, thread=card.thread, by=by, at=tx.now, wants="undo")
        way_back = await with_doubted_posts(tx, way_back, since)
        roll_back()
        await save(tx, way_back.but(state="shown", edits=edits))
        return False
    await changes.show_card(tx, KitCard(id=id, thread=card.thread, heading="Undone", listed=()))
    return True


async def _undecided(reader: StoreReader, id: str, by: Member) -> Proposal:
    require_full_member(by)
    if not (proposal := await reader.find(Proposal, id)):
        is_done = await reader.find(KitCard, id)
        raise Refused("That was already done." if is_done else "That has expired. Ask me again.")
    if proposal.state == "cancelled":
        raise Refused("That was already cancelled.")
    return proposal


async def _scope_of(reader: StoreReader, proposal: Proposal, edits: Sequence[Edit]) -> str:
    is_a_change = any(edit.is_a_change for edit in edits)
    return proposal.scope or await scope_for(reader, proposal.thread, is_a_change=is_a_change)


async def _require_unchanged(reader: StoreReader, proposal: Proposal) -> None:
    scopes = {edit.scope for edit in proposal.edits}
    known = set((await entries_by_key(reader, proposal.thread)).values())
    known.update(*[(await load_kit(reader, scope)).entries for scope in scopes])
    if any(edit.old and edit.is_kept and edit.old not in known for edit in proposal.edits):
        raise Refused(CHANGED_SINCE)
    if proposal.wants == "teach" and scopes != {await _scope_of(reader, proposal, proposal.edits)}:
        raise Refused(CHANGED_SINCE)


def _without_the_forbidden(proposal: Proposal, edits: Sequence[Edit]) -> Proposal:
    """Leaves out the edits that this person may not make, and keeps the rest."""
    allowed, remarks = [], list(proposal.remarks)
    for edit in edits:
        try:
            changes.require_allowed(edit, proposal.by)
        except Refused as refusal:
            remarks += [str(refusal)] * edit.is_kept
        else:
            allowed.append(edit)
    return proposal.but(edits=allowed, remarks=[*dict.fromkeys(remarks)])
