"""A dropped calendar: its columns, any question about it, its preview, and what was done."""

from collections.abc import Mapping

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    labelled,
    line,
    note,
    plain,
    rows,
    words,
)
from bot.views.fields import field, form
from copydesk.calendar.layout import ROLES, UNUSED, Layout, letter
from copydesk.networks import SOCIAL
from copydesk.text.wording import counted, shortened
from scheduler.files.cards import BATCH
from scheduler.files.dropped import Import, Preview, Source

# A form holds 100 blocks.
_MOST_COLUMNS = 90
_HEADER_CHOICES = 52


def import_card(file: Import, without_cards: int) -> Message:
    blocks = rows([line(words(f"Import from {file.name}", "bold"))])
    if file.added is not None:
        blocks += _done(file, file.added, without_cards)
    elif file.decided_by:
        blocks.append(note(f"Cancelled by <@{file.decided_by}>."))
    else:
        columns = "  ·  ".join(_column(name, ROLES[role]) for role, name in file.columns)
        blocks += rows([labelled("Columns", columns)]) if columns else []
        blocks += _preview(file.preview) if file.preview else rows([line(words(file.question))])
        blocks += [actions(*buttons)] if (buttons := _buttons(file)) else []
    return Message("Calendar import", blocks)


def _column(name: str, role: str) -> str:
    """What it is read as is said only where its own name does not say so."""
    is_plain = role.casefold() in (name.casefold(), f"ticked for {name.casefold()}")
    return name if is_plain else f"{name} → {role}"


def _buttons(file: Import) -> list[Block]:
    def press(verb: str, seen: str = "") -> Press:
        return Press(verb=verb, subject=file.id, seen=seen)

    buttons = [
        button(label, press("date_order", order)) | {"action_id": order}
        for label, order in (("Day first", "dmy"), ("Month first", "mdy"))
        if order in file.readings
    ]
    if (preview := file.preview) and (preview.new or preview.updates):
        adding = [f"import {counted(preview.new, 'draft')}"] * bool(preview.new)
        updating = [f"update {counted(preview.updates, 'post')}"] * bool(preview.updates)
        label = " and ".join(adding + updating).capitalize()
        buttons.append(button(label, press("import", preview.digest), "primary"))
    if file.as_new:
        buttons.append(button("Update the earlier posts", press("import_as_new")))
    elif preview and preview.has_guesses:
        buttons.append(button("These are new posts", press("import_as_new", "yes")))
    if file.needs_a_network:
        buttons.append(button("Choose the network", press("import_network"), "primary"))
    if file.source:
        buttons.append(button("Change columns", press("import_columns")))
    return buttons and [*buttons, button("Cancel", press("drop_import"))]


def _preview(preview: Preview) -> list[Block]:
    lines = [
        labelled(
            f"Row {row.number}",
            f"{row.where}  ·  {row.when if row.at else 'no date'}  ·  {shortened(row.text, 60)}",
        )
        for row in preview.first_rows
    ]
    if more := preview.new - len(preview.first_rows):
        lines.append(line(words(f"And {more:,} more.")))
    tally = note(
        f"{preview.new:,} new",
        f"{preview.updates:,} changed" if preview.updates else "",
        f"{preview.known:,} already here" if preview.known else "",
        f"{counted(preview.bad, 'bad row')}, left out" if preview.bad else "",
    )
    return [tally, *rows(lines + _remarks(preview))]


def _remarks(preview: Preview) -> list[Block]:
    lines = [labelled(f"✏️ Row {number}", change) for number, change in preview.first_updates]
    if more := preview.updates - len(preview.first_updates):
        lines.append(labelled("✏️ And", f"{more:,} more."))
    lines += [labelled(f"⛔ Row {bad.number}", bad.reason) for bad in preview.first_bad]
    if more := preview.bad - len(preview.first_bad):
        lines.append(
            labelled("⛔ And", f"{more:,} more. `copydesk import --dry-run` lists them all.")
        )
    return lines + [line(words(shortened(remark, 600), "italic")) for remark in preview.notes]


def _done(file: Import, added: int, without_cards: int) -> list[Block]:
    imported = [f"{counted(added, 'post')} imported"] * bool(added or not file.updated)
    updated = [f"{counted(file.updated, 'post')} updated"] * bool(file.updated)
    done = note(
        f"✅ {' and '.join(imported + updated)} by <@{file.decided_by}>",
        "Each draft needs approval. If its time has passed, move it first." * bool(added),
    )
    blocks = [done, *rows(_remarks(file.preview) if file.preview else [])]
    if without_cards:
        more = Press(verb="more_cards", subject=file.thread)
        later = "Future posts get theirs by the day before they are due."
        blocks += [
            note(f"{without_cards:,} have no card yet. {later}"),
            actions(button(f"Show {min(BATCH, without_cards)} more", more)),
        ]
    return blocks


def network_form(press: Press, thread: str) -> Block:
    options = [_option(id, network.name) for id, network in SOCIAL.items()]
    first = field("network", "Network", {"type": "static_select", "options": options})
    others = [
        field(name, "Also on", {"type": "static_select", "options": options}, optional=True)
        for name in ("second", "third")
    ]
    return form(press, thread, "Choose the network", "Preview", [first, *others])


def columns_form(press: Press, thread: str, source: Source) -> Block:
    table, layout = source.table, source.table.layout
    headers = {"0": "There is no header"} | {
        str(each.number): shortened(f"Row {each.number}: {', '.join(filter(None, each.cells))}", 75)
        for each in table.lines[:_HEADER_CHOICES]
    }
    blocks = [_select("header", "The header", headers, str(layout.header_row))]
    # Only our own export has ids.
    roles = {role: label for role, label in ROLES.items() if role != "id" or table.is_ours}
    columns = enumerate(zip(table.names(), layout.roles, table.samples(), strict=True))
    for n, (name, role, cells) in columns:
        if (cells or role != UNUSED) and len(blocks) <= _MOST_COLUMNS:
            hint = f"Such as: {shortened(cells[0], 100)}" if cells else "Empty"
            label = name if name == f"Column {letter(n)}" else f"{letter(n)}: {name}"
            chosen = role if role in roles else UNUSED
            blocks.append(_select(letter(n), label, roles, chosen) | {"hint": plain(hint)})
    return form(press, thread, "Change columns", "Preview", blocks)


def chosen_layout(layout: Layout, values: Mapping[str, str]) -> Layout:
    roles = [values.get(letter(n), role) for n, role in enumerate(layout.roles)]
    return Layout(header_row=int(values["header"]), roles=roles)


def _select(name: str, label: str, choices: Mapping[str, str], chosen: str) -> Block:
    options = [_option(*choice) for choice in choices.items()]
    initial = _option(chosen, choices[chosen])
    return field(
        name, label, {"type": "static_select", "options": options, "initial_option": initial}
    )


def _option(value: str, text: str) -> Block:
    return {"text": plain(text), "value": value}
