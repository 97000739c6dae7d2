"""A preview that is applied after something else was taught, which it may contradict.

The click does what it showed. Then the model compares the two, and any conflict is a new preview.
"""

from collections.abc import Sequence

from copydesk.access.members import Member
from copydesk.kit.edits import Edit
from copydesk.kit.entries import REPLACEABLE, Entry
from copydesk.kit.proposals import Proposal, save, still_open
from copydesk.kit.records import load_kit
from copydesk.outbox.views import Notice, View, tell
from copydesk.store import StoreReader, Transaction

_WHY = "These were taught while the preview above waited, and they disagree with it."


async def compare_later(tx: Transaction, applied: Proposal, by: Member) -> None:
    """Call it before the preview's own entries are in the kit."""
    added = [
        edit
        for edit in applied.edits
        if edit.is_kept and not edit.old and edit.new and edit.new.kind in REPLACEABLE
    ]
    if applied.wants == "teach" and added and await taught_meanwhile(tx, applied):
        id, thread = f"{applied.id}:compared", applied.thread
        later = Proposal(id=id, thread=thread, by=by, at=tx.now, wants="compare", edits=added)
        # It gets no card unless there is something to say.
        tx.put(later.but(compared_up_to=applied.compared_up_to))


async def taught_meanwhile(reader: StoreReader, proposal: Proposal) -> list[Entry]:
    kit = await load_kit(reader, proposal.edits[0].scope)
    newer = (entry for entry in kit.entries if entry.number > proposal.compared_up_to)
    return [entry for entry in newer if entry.kind in REPLACEABLE]


async def show_conflicts(tx: Transaction, id: str, matched: Sequence[Edit]) -> None:
    if not (proposal := await still_open(tx, id)):
        return
    if edits := [edit.but(scope=proposal.edits[0].scope) for edit in matched if edit.old]:
        await save(tx, proposal.but(state="shown", edits=edits, remarks=[_WHY]))
        return
    tx.delete(proposal)
    if await tx.find(View, id):  # it had failed, and was retried
        await tell(tx, proposal.thread, Notice(id=id, text="Nothing in the two disagrees."))
