"""Requests that wait for `Apply`: reading them, and deciding as a click would."""

from datetime import datetime
from uuid import uuid4

from bot.actions import clicks
from bot.slack.buttons import Press
from bot.views import kit_proposal
from bot.web.api import shapes
from bot.web.api.calls import Call, Failure
from copydesk.conversations.request_records import Preview
from copydesk.kit.proposals import Proposal
from copydesk.kit.records import KitCard
from copydesk.outbox.views import View
from copydesk.posts.post import Post
from copydesk.store import StoreReader, Transaction
from copydesk.text.wording import counted
from scheduler.moves.shifts import Shift

# By what the view shows: the verbs of its two buttons.
_VERBS = {
    "preview": {"apply": "apply_preview", "cancel": "drop_preview"},
    "proposal": {"apply": "apply_proposal", "cancel": "drop_proposal"},
    "kit": {"apply": "apply_proposal", "cancel": "drop_proposal"},
    "shift": {"apply": "apply_move", "cancel": "drop_move"},
}


async def read_previews(call: Call) -> shapes.Previews:
    """Read a campaign's previews: changes that are made only once they are applied."""
    thread = (await call.campaign()).thread
    views = await call.store.scan(View, f"thread:{thread}")
    shown = [await _shape_of(call.store, view, call.store.clock()) for view in views]
    return shapes.Previews(previews=[preview for preview in shown if preview])


async def decide_preview(call: Call, body: shapes.DecidePreview) -> shapes.Preview:
    """Apply or cancel a preview."""
    thread = (await call.campaign()).thread

    async def change(tx: Transaction) -> shapes.Preview:
        view = await tx.find(View, body.card)
        if not (view and view.thread == thread and (before := await _shape_of(tx, view, tx.now))):
            raise Failure(404, "not_found", "This campaign has no preview with that card.")
        proposal = await tx.find(Proposal, view.subject)
        seen = str(proposal.version if proposal else 0)
        press = Press(verb=_VERBS[view.shows][body.choice], subject=view.subject, seen=seen)
        await clicks.click(tx, f"api_{uuid4().hex}", press, thread, call.by)
        return await _shape_of(tx, await tx.get(View, view.id), tx.now) or before

    return await call.once(body, shapes.Preview, change)


async def _shape_of(reader: StoreReader, view: View, now: datetime) -> shapes.Preview | None:
    if view.shows == "preview" and (preview := await reader.find(Preview, view.subject)):
        return shapes.Preview(
            card=view.id,
            state=await _state_of(reader, preview, now),
            heading=preview.heading,
            lines=list(preview.lines),
            warning=preview.warning,
        )
    if view.shows in ("proposal", "kit"):
        return await _of_the_kit(reader, view.id)
    if view.shows == "shift" and (shift := await reader.find(Shift, view.subject)):
        moves = [
            shapes.Move(
                post=step.post,
                number=(await reader.get(Post, step.post)).number,
                before=step.before,
                after=step.after,
                dated_words=list(step.dated_words),
            )
            for step in shift.steps
        ]
        heading = f"Move {counted(len(moves), 'post')}"
        state = await _state_of(reader, shift, now)
        return shapes.Preview(card=view.id, state=state, heading=heading, moves=moves)
    return None


async def _of_the_kit(reader: StoreReader, id: str) -> shapes.Preview | None:
    heading = kit_proposal.HEADING.rstrip("?")
    if (card := await reader.find(KitCard, id)) and card.applied_by:
        return shapes.Preview(card=id, state="applied", heading=heading)
    proposal = await reader.find(Proposal, id)
    if not proposal or proposal.state not in ("shown", "cancelled"):
        return None
    return shapes.Preview(
        card=id,
        state="waiting" if proposal.state == "shown" else "cancelled",
        heading=heading,
        lines=[
            *(f"{kit_proposal.group_of(e)}: {kit_proposal.in_words(e)}" for e in proposal.edits),
            *map(kit_proposal.post_in_words, proposal.posts),
        ],
        warning=kit_proposal.RECHECKED,
    )


async def _state_of(
    reader: StoreReader, record: Preview | Shift, now: datetime
) -> shapes.PreviewState:
    if await record.why_outdated(reader, now):
        return "outdated"
    return "applied" if record.applied_by else "cancelled" if record.dropped_by else "waiting"
