"""What a brand's card and form do. Each change is said where it was made."""

from bot.slack.verbs import Click, FormWanted, Submission, any_post, button, form
from bot.views.blocks import Block
from bot.views.brand import AS_BRIEFED, settings_form
from copydesk.brands.brand import load_brand
from copydesk.brands.managing import change_settings, require_manager
from copydesk.brands.moving import move_threads
from copydesk.conversations.places import top_of
from copydesk.outbox.views import Notice, tell
from copydesk.text.wording import listed


async def _settings_form(wanted: FormWanted) -> Block:
    brand = await load_brand(wanted.store, wanted.press.subject)
    await require_manager(wanted.store, brand, wanted.by, "change its settings")
    return settings_form(wanted.press, wanted.thread, brand)


@form("brand_settings", opens=_settings_form)
async def save_settings(sent: Submission) -> None:
    tx, press, by, approvers = sent.tx, sent.press, sent.by, sent.named
    values, old = sent.values, await load_brand(tx, press.subject)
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
        await tell(tx, sent.thread, Notice(id=sent.id, text=text))


@button("move_to_brand", stops=any_post)
async def move_here(click: Click) -> None:
    tx, press = click.tx, click.press
    _, source, to = press.seen.split()
    words = await move_threads(tx, press.subject, source, to, click.by)
    await tell(tx, top_of(press.subject), Notice(id=f"{click.id}:moved", text=words))
