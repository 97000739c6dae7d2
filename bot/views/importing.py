"""A dropped calendar: the question about its dates, its preview, and what was added."""

from bot.slack.buttons import Press
from bot.views.blocks import Block, Message, actions, button, labelled, line, note, rows, words
from copydesk.networks import NETWORKS
from copydesk.text.wording import counted, shortened
from scheduler.files.imports import BATCH, Import, Preview


def import_card(file: Import, without_cards: int) -> Message:
    blocks = rows([line(words(f"Import from {file.name}", "bold"))])
    cancel = button("Cancel", Press(verb="drop_import", subject=file.id))
    if file.added is not None:
        blocks += _added(file, file.added, without_cards)
    elif file.decided_by:
        blocks.append(note(f"Cancelled by <@{file.decided_by}>."))
    elif preview := file.preview:
        blocks += _preview(preview)
        if preview.new:
            label = f"Import {counted(preview.new, 'draft')}"
            blocks.append(
                actions(button(label, Press(verb="import", subject=file.id), "primary"), cancel)
            )
    else:
        orders = [
            button(label, Press(verb="date_order", subject=file.id, seen=order))
            | {"action_id": order}
            for label, order in (("Day first", "dmy"), ("Month first", "mdy"))
            if order in file.readings
        ]
        blocks += [*rows([line(words(file.question))]), actions(*orders, cancel)]
    return Message("Calendar import", blocks)


def _preview(preview: Preview) -> list[Block]:
    lines = [
        labelled(
            f"Row {row.number}",
            f"{NETWORKS[row.network].name}  ·  "
            f"{row.when if row.at else 'no date'}  ·  {shortened(row.text, 60)}",
        )
        for row in preview.first_rows
    ]
    if more := preview.new - len(preview.first_rows):
        lines.append(line(words(f"And {more:,} more.")))
    tally = note(
        f"{preview.new:,} new",
        f"{preview.known:,} already here" if preview.known else "",
        f"{counted(preview.bad, 'bad row')}, left out" if preview.bad else "",
    )
    return [tally, *rows(lines + _remarks(preview))]


def _remarks(preview: Preview) -> list[Block]:
    lines = [labelled(f"⛔ Row {bad.number}", bad.reason) for bad in preview.first_bad]
    if more := preview.bad - len(preview.first_bad):
        lines.append(
            labelled("⛔ And", f"{more:,} more. `copydesk import --dry-run` lists them all.")
        )
    return lines + [line(words(shortened(remark, 600), "italic")) for remark in preview.notes]


def _added(file: Import, added: int, without_cards: int) -> list[Block]:
    done = note(
        f"✅ {counted(added, 'post')} imported by <@{file.decided_by}>",
        "Each draft needs approval, and one whose time has passed counts as missed.",
    )
    blocks = [done, *rows(_remarks(file.preview) if file.preview else [])]
    if without_cards:
        more = Press(verb="more_cards", subject=file.thread)
        blocks += [
            note(f"{without_cards:,} have no card yet. Each gets one by the day before its time."),
            actions(button(f"Show {min(BATCH, without_cards)} more", more)),
        ]
    return blocks
