"""The buttons of a calendar file's card."""

from bot.slack.verbs import Click, button
from copydesk.access.members import require_full_member
from scheduler.files import imports


@button("date_order")
async def choose_date_order(click: Click) -> None:
    press = click.press
    await imports.choose_order(
        click.tx, press.subject, "dmy" if press.seen == "dmy" else "mdy", click.by
    )


@button("import")
async def accept_import(click: Click) -> None:
    await imports.decide(click.tx, click.press.subject, click.by, accept=True)


@button("drop_import")
async def drop_import(click: Click) -> None:
    await imports.decide(click.tx, click.press.subject, click.by, accept=False)


@button("more_cards")
async def more_cards(click: Click) -> None:
    require_full_member(click.by, "import a calendar")
    await imports.show_batch(click.tx, click.press.subject)
