"""What each form does."""

from collections.abc import Sequence
from datetime import date, time

from bot.actions import brands, reply_buttons
from bot.actions.kit import teach_by_form
from bot.inbox.arrivals import Arrival
from bot.inbox.attachments import Attached
from bot.inbox.subjects import acting_on
from bot.slack.buttons import Press
from bot.views.forms import edited_copy, edited_pictures
from copydesk.access.members import Member, require_teammate
from copydesk.access.visibility import require_can_see
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import is_a_brand
from copydesk.calendar.slots import instant
from copydesk.campaigns import runs
from copydesk.campaigns.campaign import Turn, ask
from copydesk.campaigns.plans import Plan
from copydesk.conversations.places import channel_of, is_a_person
from copydesk.errors import Refused
from copydesk.kit.changes import amend_entry, teach
from copydesk.kit.entries import KINDS, Entry
from copydesk.outbox.views import Notice, tell
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Reader, Transaction


async def submit(
    tx: Transaction,
    form: Arrival,
    press: Press,
    attached: Attached,
    by: Member,
    named: Sequence[Member] = (),
) -> None:
    values, by = form.values, await acting_on(tx, press, form.thread, by)
    words = values.get("words", "").strip()
    turn = Turn(id=form.id, thread=form.thread, by=by, at=tx.now, kind="rewrite", text=words)
    scope = await _chosen_scope(tx, form)
    remarks = [*attached.failures, *attached.unread.values()]
    match press.verb:
        case "change_plan":
            await changeable_plan(tx, press, by)
            await reply_buttons.say_as(tx, form.id, form.thread, by, _required(words))
        case "brand_settings":
            await brands.save_settings(tx, form, press, by, named)
        case "write_one":
            await reply_buttons.write_one(tx, form, by)
        case "teach":
            kind = next(kind for kind in KINDS if kind == values["kind"])
            if words or attached.documents or not remarks:
                await teach_by_form(
                    tx,
                    f"{form.id}:kit",
                    form.thread,
                    by,
                    scope=scope,
                    kind=kind,
                    words=words,
                    documents=attached.documents,
                )
        case "correct":
            await amend_entry(
                tx,
                f"{form.id}:kit",
                press.subject,
                _required(words),
                form.thread,
                by,
                only_here=not is_a_brand(scope),
            )
        case "remember":
            await teach(
                tx, f"{form.id}:kit", form.thread, scope, [Entry("lesson", _required(words))], by
            )
            await save_post(tx, (await tx.get(Post, press.subject)).with_lesson(None))
        case _:
            await _change_post(tx, turn, press, values, attached, named)
    if remarks:
        await tell(tx, form.thread, Notice(id=f"{form.id}:remarks", text="\n".join(remarks)))


async def _chosen_scope(reader: Reader, form: Arrival) -> str:
    """A form from the Home tab or /copydesk has no choice, and says that it is for everyone."""
    is_for_everyone = form.values.get("scope") == "workspace" or is_a_person(form.thread)
    return await brand_id_of(reader, form.thread) if is_for_everyone else channel_of(form.thread)


async def _change_post(
    tx: Transaction,
    turn: Turn,
    press: Press,
    values: dict[str, str],
    attached: Attached,
    named: Sequence[Member],
) -> None:
    before = post = await tx.get(Post, press.subject)
    seen, by, now = press.version, turn.by, tx.now
    match press.verb:
        case "assign":
            post = changes.assign(post, named[0], by=by, now=now)
            await require_can_see(tx, post.thread, named[0])
        case "copy" | "add_link":
            if press.verb == "copy":
                post = changes.mark_posted(post, seen_version=seen, by=by, now=now)
            post = changes.with_link(post, values["link"].strip() or post.live.link, by=by)
        case "edit":
            text, title = edited_copy(post.text, values), values.get("title", post.title).strip()
            post = changes.edit(post, text, title, seen_version=seen, by=by, now=now)
        case "versions":
            post = changes.restore(post, int(values["version"]), seen_version=seen, by=by, now=now)
        case "override":
            post = changes.override(post, turn.text, seen_version=seen, by=by, now=now)
        case "move":
            at = instant(
                date.fromisoformat(values["day"]), time.fromisoformat(values["time"]), post.zone
            )
            post = changes.move(post, at, seen_version=seen, by=by, now=now)
        case "picture":
            changes.require_current(post, seen_version=seen, by=by)
            pictures, alt = edited_pictures(post, values, attached.pictures), values.get("alt", "")
            post = changes.illustrate(post, pictures, turn.text, by=by, now=now, alt=alt)
        case _:
            post = changes.request_rewrite(post, turn.id, seen_version=seen, by=by)
            await ask(tx, turn.but(subject=post.id, claimed=[post.id]))
    await save_post(tx, post)
    if post.text_version != before.text_version:
        tx.put(turn.but(kind="gloss", subject=post.id))


def _required(words: str) -> str:
    if not words:
        raise Refused("Enter some text.")
    return words


async def changeable_plan(reader: Reader, press: Press, by: Member) -> Plan:
    plan = await reader.get(Plan, press.subject)
    require_teammate(by, plan.asker)
    runs.require_state(plan, "proposed")
    return plan
