"""What a brand's card and form do. Each change is said where it was made."""

from collections.abc import Sequence

from bot.inbox.arrivals import Arrival
from bot.slack.buttons import Press
from bot.views.brand import AS_BRIEFED
from copydesk.access.members import Member
from copydesk.brands.brand import load_brand
from copydesk.brands.managing import change_settings
from copydesk.brands.moving import move_threads
from copydesk.conversations.places import top_of
from copydesk.outbox.views import Notice, tell
from copydesk.store import Transaction
from copydesk.text.wording import listed


async def save_settings(
    tx: Transaction, form: Arrival, press: Press, by: Member, approvers: Sequence[Member]
) -> None:
    values, old = form.values, await load_brand(tx, press.subject)
    new = await change_settings(
        tx,
        old.id,
        seen_version=press.version,
        by=by,
        name=values["name"],
        approvers=approvers,
        zone=values["zone"],
        language=values["language"],
        writes_in="" if values["writes_in"] == AS_BRIEFED else values["writes_in"],
    )
    nobody_named = "those whom the admin named" if new.approvers else "every full member"
    who = listed(person.name for person in approvers) if approvers else nobody_named
    changes = {
        f"Name: {new.name}": old.name != new.name,
        f"Approvers: {who}": set(old.approvers) != set(new.approvers),
        f"Time zone: {new.zone or 'that of each person'}": old.zone != new.zone,
        f"Posts are written in: {new.writes_in or 'the language of each brief'}": (
            old.writes_in != new.writes_in
        ),
        f"Cards translate them into: {new.language}": old.language != new.language,
    }
    if lines := [f"• {words}" for words, has_changed in changes.items() if has_changed]:
        text = "\n".join([f"{by.name} changed the settings of {old.title}.", *lines])
        await tell(tx, form.thread, Notice(id=form.id, text=text))


async def move_here(tx: Transaction, id: str, press: Press, by: Member) -> None:
    _, source, to = press.seen.split()
    words = await move_threads(tx, press.subject, source, to, by)
    await tell(tx, top_of(press.subject), Notice(id=f"{id}:moved", text=words))
