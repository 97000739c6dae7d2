"""“Undo” and “wait, no” take back the last thing that was asked for in a thread."""

import re

from copydesk import post_changes, runs
from copydesk.calendar import save_post, thread_posts
from copydesk.campaigns import Campaign, Turn
from copydesk.errors import Refused
from copydesk.members import require_teammate
from copydesk.outbox import Notice, tell
from copydesk.plans import thread_plans
from copydesk.store import Transaction
from copydesk.wording import listed
from scheduler import shifts

UNDO = re.compile(
    r"(?:\W|oh|oops|sorry|actually|please|no|wait|不对|等等)*+"
    r"(?:undo|revert|(?:put|change|move) (?:it|them) back|go back|scratch that|never ?mind|nvm"
    r"|撤[销回]|算了|改回[去来])"
    r"(?: (?:it|that|this|please|the (?:last )?(?:change|move|rewrite)))*\W*+"
    r"|(?:\W|oh|actually)*+(?:wait\W+no+|no+\W+wait|等等\W*不[对要用]了?)\W*+",
    re.I,
)
_DECLINES = re.compile(r"(?:(?:wait|no|cancel|don['’]?t|it|that|please|取消|不要)\W*+)++", re.I)
_NOTHING = (
    "I have nothing to take back here. On a post's card, Versions restores earlier words, "
    "and the ⋯ menu has Move and Skip."
)


async def asks_to_undo(tx: Transaction, turn: Turn) -> bool:
    if UNDO.fullmatch(turn.text):
        return True
    # Under a move's preview, "cancel" is about the move.
    campaign = await tx.find(Campaign, turn.thread) if _DECLINES.fullmatch(turn.text) else None
    moves = [await tx.find(shifts.Shift, id) for id in campaign.last_asked] if campaign else []
    return any(move and not (move.applied_by or move.dropped_by) for move in moves)


async def take_back(tx: Transaction, turn: Turn) -> None:
    if not (campaign := await tx.find(Campaign, turn.thread)):
        raise Refused(_NOTHING)
    require_teammate(turn.by, campaign.asker)
    plans = await thread_plans(tx, turn.thread)
    turns = [found for asked in campaign.last_asked if (found := await tx.find(Turn, asked))]
    said = [await _undo(tx, turn, asked) for asked in campaign.last_asked]
    said.append(await _restore_words(tx, turn, turns))
    tx.put(campaign.but(last_asked=()))
    if any(words is not None for words in said):
        if text := " ".join(filter(None, said)):
            await tell(tx, turn.thread, Notice(id=turn.id, text=text))
    elif plans and plans[-1].state == "running":
        await runs.stop(tx, plans[-1].id, turn.by)
    elif plans and plans[-1].state == "proposed":
        raise Refused(
            "Nothing is written yet. Tell me what to change, or click Cancel on the plan."
        )
    else:
        raise Refused(_NOTHING)


async def _undo(tx: Transaction, turn: Turn, asked_id: str) -> str | None:
    """What to say: nothing if a card says it, and None if there was nothing to undo."""
    if shift := await tx.find(shifts.Shift, asked_id):
        if shift.applied_by:
            await shifts.preview_way_back(tx, f"{turn.id}:{asked_id}", turn.thread, shift)
            return ""
        if not shift.dropped_by:
            await shifts.decide(tx, shift.id, turn.by, apply=False)
            return "I cancelled the move."
    if not (asked := await tx.find(Turn, asked_id)):
        return None
    if asked.state == "open":
        if (await tx.scan(Turn, f"open:{turn.thread}"))[0].id == asked.id:
            raise Refused("I have already started on that. Say “undo” once it is here.")
        tx.put(asked.but(state="done"))
        await tell(tx, turn.thread, Notice(id=asked.id, text="Taken back, so I will not do this."))
        return ""
    plans = await thread_plans(tx, turn.thread)
    if not asked.claimed and [plan.state for plan in plans[-2:]] == ["replaced", "proposed"]:
        await runs.propose(tx, turn, plans[-2].brief, plans[-2].outline)
        return ""
    return None


async def _restore_words(tx: Transaction, turn: Turn, asked: list[Turn]) -> str | None:
    claimed = {post for rewrite in asked for post in rewrite.claimed}
    rewritten = []
    for post in await thread_posts(tx, turn.thread) if claimed else ():
        last = post.history[-1] if post.history else None
        if last and post.id in claimed and last.action == "rewritten":
            rewritten.append(post)
        elif last and last.by == turn.by.id and last.at > asked[0].at:
            return None  # After a click on a card, "undo" is about that click.
    for post in rewritten:
        restored = post_changes.restore(post, -1, seen_version=post.version, by=turn.by, now=tx.now)
        await save_post(tx, restored)
    names = listed(f"post {post.number}" for post in rewritten) if rewritten else None
    return names and f"I put back the earlier words of {names}, which need approval."
