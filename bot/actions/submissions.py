"""Opens a form, and carries out its submission."""

from collections.abc import Sequence

from bot.actions import buttons  # noqa: F401 (it fills VERBS)
from bot.inbox.arrivals import Arrival, admit
from bot.inbox.attached import Attached
from bot.inbox.subjects import acting_on
from bot.slack.buttons import Press
from bot.slack.verbs import VERBS, Form, FormWanted, Modal, Submission
from bot.views.blocks import Block
from copydesk.access.members import Member
from copydesk.outbox.views import Notice, tell
from copydesk.store import Store, Transaction


async def form_for(store: Store, press: Press, thread: str, by: Member) -> Block:
    if not isinstance(declared := VERBS[press.verb], Modal):
        raise LookupError(f"{press.verb} opens nothing")
    by = await acting_on(store, press, thread, by)
    return await declared.opens(FormWanted(store, press, thread, by))


async def take(
    tx: Transaction, form: Arrival, press: Press, by: Member, named: Sequence[Member]
) -> None:
    """Before the ack. A download or slow work may outlast its three seconds, and so is queued."""
    checks = _declared(press).checks
    if not (form.files or checks):
        if await admit(tx, form.but(values={}, handled=True)):
            await submit(tx, form, press, Attached(), by, named)
    elif await admit(tx, form) and checks:
        by = await acting_on(tx, press, form.thread, by)
        await checks(
            Submission(tx, form.id, press, form.thread, by, form.values, Attached(), named)
        )


async def submit(
    tx: Transaction,
    form: Arrival,
    press: Press,
    attached: Attached,
    by: Member,
    named: Sequence[Member] = (),
) -> None:
    by = await acting_on(tx, press, form.thread, by)
    sent = Submission(tx, form.id, press, form.thread, by, form.values, attached, named)
    await _declared(press).on_submit(sent)
    if remarks := [*attached.failures, *attached.unread.values()]:
        await tell(tx, form.thread, Notice(id=f"{form.id}:remarks", text="\n".join(remarks)))


def _declared(press: Press) -> Form:
    if not isinstance(declared := VERBS[press.verb], Form):
        raise LookupError(f"{press.verb} has no form")
    return declared
