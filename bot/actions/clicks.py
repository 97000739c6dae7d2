"""What each button does. A command is one transaction, and never waits for a model."""

from datetime import datetime

from bot.actions import brands, reply_buttons, showing
from bot.actions.apply import decide_preview
from bot.inbox.subjects import acting_on
from bot.slack.buttons import Press
from copydesk.access.members import Member, require_full_member
from copydesk.campaigns import runs
from copydesk.kit import deciding
from copydesk.kit.changes import amend_entry, share, share_card, show_card
from copydesk.kit.records import KitCard
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import approve_all, save_post
from copydesk.posts.singles import pick
from copydesk.store import Transaction
from scheduler.files import imports
from scheduler.moves import shifts, spacing
from scheduler.pauses import backlog, holds, pausing
from scheduler.publishing import outcomes

_POST_CHANGES = {
    "approve": changes.approve,
    "post_now": changes.post_now,
    "snooze": changes.snooze,
    "posted": changes.mark_posted,
    "not_live": changes.not_live,
}


async def click(
    tx: Transaction, id: str, press: Press, thread: str, by: Member, at: datetime | None = None
) -> list[str]:
    """Returns what the person should be told besides the cards. `at` is when it was clicked."""
    by = await acting_on(tx, press, thread, by)
    match press.verb:
        case "move_to_brand":
            await brands.move_here(tx, id, press, by)
        case "approve_plan":
            await runs.decide(tx, press.subject, "approve", by)
        case "cancel_plan":
            await runs.decide(tx, press.subject, "cancel", by)
        case "stop":
            await runs.stop(tx, press.subject, by)
        case "retry_tasks":
            await runs.recover(tx, press.subject, "retry", by)
        case "skip_tasks":
            await runs.recover(tx, press.subject, "skip", by)
        case "cancel_tasks":
            await runs.recover(tx, press.subject, "cancel", by)
        case "retry_turn":
            await reply_buttons.retry(tx, press.subject, press.version, by)
        case "finish":
            await runs.finish(tx, press.subject, by)
        case "apply_preview" | "drop_preview":
            await decide_preview(tx, press.subject, by, accept=press.verb == "apply_preview")
        case "undo":
            await reply_buttons.take_back(tx, id, thread, press.subject, by)
        case "answer":
            await reply_buttons.answer(tx, id, thread, press.subject, int(press.seen), by)
        case "list_back" | "list_on":
            await showing.turn_to(tx, press.subject, int(press.seen), by)
        case "release":
            post = await tx.get(Post, press.subject)
            await holds.save_released(tx, [changes.release(post, by=by, now=tx.now)])
        case "unskip":
            post = await tx.get(Post, press.subject)
            await save_post(tx, changes.unskip(post, by=by, now=tx.now))
        case "approve_all":
            return await approve_all(tx, press.subject, press.versions, by) + await _if_paused(
                tx, press.subject
            )
        case "pick":
            await pick(tx, press.subject, int(press.seen), by)
        case "forget":
            await amend_entry(tx, id, press.subject, "", thread, by)
        case "apply_proposal":
            await deciding.accept(tx, press.subject, press.version, by)
        case "drop_proposal":
            await deciding.cancel(tx, press.subject, by)
        case "retry_proposal":
            await deciding.retry(tx, press.subject, by)
        case "proposal_back" | "proposal_on":
            await deciding.turn_to(tx, press.subject, int(press.seen), by)
        case "leave_out" | "put_in":
            keep = press.verb == "put_in"
            await deciding.keep_or_not(tx, press.subject, int(press.seen), by, keep=keep)
        case "share":
            await share(tx, id, thread, [press.subject], by)
        case "share_card":
            await share_card(tx, press.subject, press.version, by)
        case "previous_page" | "next_page":
            require_full_member(by)
            await show_card(tx, (await tx.get(KitCard, press.subject)).but(page=int(press.seen)))
        case "show_kit":
            require_full_member(by)
            await show_card(tx, KitCard(id=id, thread=thread, heading="Brand kit"))
        case "skip":
            return await outcomes.skip_post(tx, press.subject, seen_version=press.version, by=by)
        case "skip_all":
            await backlog.skip_all(tx, press.subject, by)
        case "space_out":
            return await spacing.space_out(tx, f"{id}:preview", thread, press.subject, by)
        case "apply_move" | "drop_move":
            await shifts.decide(tx, press.subject, by, apply=press.verb == "apply_move")
        case "pause":
            return await pausing.pause(tx, id, thread, by, at or tx.now, press.subject)
        case "resume":
            said = await pausing.resume(
                tx, by, at or tx.now, press.subject or None, place=press.seen
            )
            return [] if press.subject and said == pausing.RESUMED else [said]
        case "date_order":
            await imports.choose_order(
                tx, press.subject, "dmy" if press.seen == "dmy" else "mdy", by
            )
        case "import" | "drop_import":
            await imports.decide(tx, press.subject, by, accept=press.verb == "import")
        case "more_cards":
            require_full_member(by, "import a calendar")
            await imports.show_batch(tx, press.subject)
        case verb:
            post = await tx.get(Post, press.subject)
            if verb == "post_now":
                await pausing.require_unpaused(tx, post.thread)
            change = _POST_CHANGES[verb]
            await save_post(tx, change(post, seen_version=press.version, by=by, now=tx.now))
            if verb == "approve":
                return await _if_paused(tx, post.thread)
    return []


async def _if_paused(tx: Transaction, thread: str) -> list[str]:
    paused = await pausing.what_is_paused(tx, thread)
    return [f"{paused} is paused, so nothing goes out until an approver resumes."] * bool(paused)
