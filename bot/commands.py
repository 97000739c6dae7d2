"""What each button does. A command is one transaction, and never waits for a model."""

from datetime import date, time

from bot.buttons import Press
from bot.views.forms import edited_copy
from copydesk import posts, runs
from copydesk.calendar import approve_all, save_post
from copydesk.campaigns import Turn, ask, ask_again
from copydesk.errors import Refused
from copydesk.members import Member, require_teammate
from copydesk.plans import Plan
from copydesk.posts import Post
from copydesk.slots import instant
from copydesk.store import Reader, Transaction

_POST_CHANGES = {
    "approve": posts.approve,
    "post_now": posts.post_now,
    "skip": posts.skip,
    "snooze": posts.snooze,
    "posted": posts.mark_posted,
}


async def click(tx: Transaction, press: Press, by: Member) -> str:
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
            return " ".join(await approve_all(tx, press.subject, press.versions, by))
        case verb:
            post = await tx.get(Post, press.subject)
            change = _POST_CHANGES[verb]
            await save_post(tx, change(post, seen_version=press.version, by=by, now=tx.now))
    return ""


async def submit(
    tx: Transaction, form_id: str, press: Press, values: dict[str, str], by: Member
) -> None:
    words = values.get("words", "").strip()
    if press.verb == "change_plan":
        plan = await changeable_plan(tx, press, by)
        if not words:
            raise Refused("Say what should change.")
        await ask(
            tx, Turn(id=form_id, thread=plan.thread, by=by, at=tx.now, kind="change", text=words)
        )
        return
    post = await tx.get(Post, press.subject)
    if press.verb == "edit":
        text = edited_copy(post.text, values)
        post = posts.edit(post, text, seen_version=press.version, by=by, now=tx.now)
    elif press.verb == "move":
        at = instant(
            date.fromisoformat(values["day"]), time.fromisoformat(values["time"]), post.zone
        )
        post = posts.move(post, at, seen_version=press.version, by=by, now=tx.now)
    else:
        post = posts.request_rewrite(post, form_id, seen_version=press.version, by=by)
        turn = Turn(
            id=form_id,
            thread=post.thread,
            by=by,
            at=tx.now,
            kind="rewrite",
            text=words,
            subject=post.id,
            claimed=[post.id],
        )
        await ask(tx, turn)
    await save_post(tx, post)


async def changeable_plan(reader: Reader, press: Press, by: Member) -> Plan:
    plan = await reader.get(Plan, press.subject)
    require_teammate(by, plan.asker)
    runs.require_state(plan, "proposed")
    return plan
