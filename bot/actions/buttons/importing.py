"""The buttons of a calendar file's card."""

from bot.slack.buttons import Press
from bot.slack.verbs import Click, FormWanted, Submission, button, form
from bot.views.blocks import Block
from bot.views.importing import chosen_layout, columns_form, network_form
from copydesk.access.members import Member, require_full_member
from copydesk.errors import Refused
from copydesk.store import StoreReader
from scheduler.files import cards, imports
from scheduler.files.dropped import Import, Source


@button("date_order")
async def choose_date_order(click: Click) -> None:
    press = click.press
    await imports.choose_order(
        click.tx, press.subject, "dmy" if press.seen == "dmy" else "mdy", click.by
    )


async def _if_it_updates(reader: StoreReader, press: Press) -> list[str] | None:
    file = await reader.find(Import, press.subject)
    return None if file and file.preview and file.preview.updates else []


@button("import", stops=_if_it_updates)
async def accept_import(click: Click) -> list[str]:
    return await imports.accept(click.tx, click.press.subject, click.press.seen, click.by)


@button("import_as_new")
async def import_as_new(click: Click) -> None:
    await imports.take_as_new(click.tx, click.press.subject, bool(click.press.seen), click.by)


@button("drop_import")
async def drop_import(click: Click) -> None:
    await imports.drop(click.tx, click.press.subject, click.by)


@button("more_cards")
async def more_cards(click: Click) -> None:
    require_full_member(click.by, "import a calendar")
    await cards.show_batch(click.tx, click.press.subject)


async def _changeable(reader: StoreReader, press: Press, by: Member) -> tuple[Import, Source]:
    file = await imports.undecided(reader, press.subject, by)
    if not file.source:
        raise Refused("I no longer have that file's rows. Please drop it again.")
    return file, file.source


async def _open_columns(wanted: FormWanted) -> Block:
    _, source = await _changeable(wanted.store, wanted.press, wanted.by)
    return columns_form(wanted.press, wanted.thread, source)


async def _check_columns(sent: Submission) -> None:
    _, source = await _changeable(sent.tx, sent.press, sent.by)
    if fault := chosen_layout(source.table.layout, sent.values).fault:
        raise Refused(f"That cannot be read, because {fault}.")


@form("import_columns", opens=_open_columns, checks=_check_columns)
async def change_columns(sent: Submission) -> None:
    file, source = await _changeable(sent.tx, sent.press, sent.by)
    table = source.table.but(layout=chosen_layout(source.table.layout, sent.values))
    await imports.read_again(sent.tx, file, source.but(table=table), sent.by)


async def _open_network(wanted: FormWanted) -> Block:
    await _changeable(wanted.store, wanted.press, wanted.by)
    return network_form(wanted.press, wanted.thread)


async def _check_network(sent: Submission) -> None:
    await _changeable(sent.tx, sent.press, sent.by)


@form("import_network", opens=_open_network, checks=_check_network)
async def choose_network(sent: Submission) -> None:
    file, source = await _changeable(sent.tx, sent.press, sent.by)
    network = ", ".join(filter(None, sent.values.values()))
    await imports.read_again(sent.tx, file, source.but(network=network), sent.by)
