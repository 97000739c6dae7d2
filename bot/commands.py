"""What each button does. A command is one transaction, and never waits for a model."""

from bot.buttons import Press
from copydesk import post_changes, runs
from copydesk.calendar import approve_all, save_post
from copydesk.campaigns import ask_again
from copydesk.kit.changes import amend_entry, show_card
from copydesk.kit.records import KitCard
from copydesk.members import Member, require_full_member
from copydesk.posts import Post
from copydesk.singles import pick
from copydesk.store import Transaction

_POST_CHANGES = {
    "approve": post_changes.approve,
    "post_now": post_changes.post_now,
    "skip": post_changes.skip,
    "snooze": post_changes.snooze,
    "posted": post_changes.mark_posted,
}


async def click(tx: Transaction, press: Press, thread: str, by: Member) -> list[str]:
    """Returns anything that the person should be told besides what the cards will show."""
    match press.verb:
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
            await ask_again(tx, press.subject, seen_attempt=press.version, by=by)
        case "approve_all":
            return await approve_all(tx, press.subject, press.versions, by)
        case "pick":
            await pick(tx, press.subject, int(press.seen), by)
        case "forget":
            return await amend_entry(tx, press.subject, "", thread, by)
        case "previous_page" | "next_page":
            require_full_member(by)
            await show_card(tx, (await tx.get(KitCard, press.subject)).but(page=int(press.seen)))
        case verb:
            post = await tx.get(Post, press.subject)
            change = _POST_CHANGES[verb]
            await save_post(tx, change(post, seen_version=press.version, by=by, now=tx.now))
    return []
