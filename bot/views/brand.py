"""A brand's card, which answers /copydesk brand, and the form for its settings."""

from collections.abc import Sequence

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    labelled,
    line,
    note,
    person,
    plain,
    rich,
    words,
)
from bot.views.fields import choice_field, field, form
from copydesk.brands.brand import Brand
from copydesk.brands.moving import LeftBehind
from copydesk.brands.naming import MAX_NAME
from copydesk.conversations.places import is_in_a_dm
from copydesk.text.languages import LANGUAGES
from copydesk.text.wording import counted

AS_BRIEFED = "brief"
_AS_BRIEFED = "The language of each brief"
_OWN_ZONE = "Each person's own"
_OFFERS_SHOWN = 5


def brand_card(
    brand: Brand, channel: str, lead: str, left: Sequence[LeftBehind], *, is_paused: bool
) -> Message:
    approvers = [part for id in brand.approvers for part in (person(id), words(" "))]
    blocks = [
        rich(line(words(lead))),
        rich(
            line(words(brand.name, "bold"), words("  ⏸️ paused" * is_paused)),
            line(words("Approvers  ", "bold"), *approvers or [words("Every full member")]),
            labelled("Time zone", brand.zone or _OWN_ZONE),
            labelled("Posts are written in", brand.writes_in or _AS_BRIEFED),
            labelled("Cards translate them into", brand.language),
        ),
        actions(
            settings_button(brand),
            button("Open the kit", Press(verb="show_kit", subject="", seen=brand.id)),
            button("Accounts", Press(verb="show_accounts", subject="", seen=brand.id)),
            *[pause_button(brand)] * (not is_paused),
        ),
    ]
    for each in left[:_OFFERS_SHOWN]:
        blocks += _offer_to_move(each, brand, channel)
    here = "conversation" if is_in_a_dm(channel) else "channel"
    how = note(f"`/copydesk brand NAME` gives this {here} another brand.")
    return Message(escape(lead), [*blocks, how])


def _offer_to_move(left: LeftBehind, brand: Brand, channel: str) -> list[Block]:
    stay = (
        f"{counted(left.campaigns, 'earlier campaign')} here will keep the kit, approvers and "
        f"accounts of {left.brand.title}, unless moved."
    )
    if left.approved_posts:
        stay += f" After a move, {counted(left.approved_posts, 'post')} will need approval again."
    move = Press(verb="move_to_brand", subject=channel, seen=f"from {left.brand.id} {brand.id}")
    return [rich(line(words(stay))), actions(button(f"Move to {brand.title}", move))]


def settings_button(brand: Brand) -> Block:
    return button("Settings", Press(verb="brand_settings", subject=brand.id))


def pause_button(brand: Brand) -> Block:
    stop = button(f"Pause {brand.name} only", Press(verb="pause", subject=brand.id), "danger")
    return stop | {"action_id": "pause_brand"}


def settings_form(press: Press, thread: str, brand: Brand) -> Block:
    approvers: Block = {"type": "multi_users_select"}
    approvers |= {"initial_users": list(brand.approvers)} if brand.approvers else {}
    zone: Block = {"type": "plain_text_input", "placeholder": plain("Europe/London")}
    zone |= {"initial_value": brand.zone} if brand.zone else {}
    name = {"type": "plain_text_input", "max_length": MAX_NAME, "initial_value": brand.name}
    languages = {language: language for language in LANGUAGES}
    written = {AS_BRIEFED: _AS_BRIEFED} | languages
    fields = [
        field("name", "Name", name),
        field("approvers", "Approvers", approvers, optional=True)
        | {"hint": plain("With none: those whom your admin named, or else every full member.")},
        field("zone", "Time zone", zone, optional=True)
        | {"hint": plain("With none: the one that your admin set, or else each person's own.")},
        _choice("writes_in", "Posts are written in", written, brand.writes_in or AS_BRIEFED),
        _choice("language", "Cards translate them into", languages, brand.language),
        note("Posts that are already written keep their words, times and approvals."),
    ]
    return form(press.but(seen=str(brand.version)), thread, "Brand settings", "Save", fields)


def _choice(name: str, label: str, choices: dict[str, str], chosen: str) -> Block:
    return choice_field(name, label, {chosen: choices[chosen]} | choices)
