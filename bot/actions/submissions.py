"""Opens a form, and carries out its submission."""

from collections.abc import Sequence

from bot.actions import buttons  # noqa: F401 (it fills VERBS)
from bot.inbox.arrivals import Arrival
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


async def submit(
    tx: Transaction,
    form: Arrival,
    press: Press,
    attached: Attached,
    by: Member,
    named: Sequence[Member] = (),
) -> None:
    if not isinstance(declared := VERBS[press.verb], Form):
        raise LookupError(f"{press.verb} has no form")
    by = await acting_on(tx, press, form.thread, by)
    sent = Submission(tx, form.id, press, form.thread, by, form.values, attached, named)
    await declared.on_submit(sent)
    if remarks := [*attached.failures, *attached.unread.values()]:
        await tell(tx, form.thread, Notice(id=f"{form.id}:remarks", text="\n".join(remarks)))
