"""A plain reply, with any buttons and live text."""

from collections.abc import Iterable

from bot.slack.buttons import Press
from bot.views.blocks import Message, actions, button, escape, note, passage, section
from copydesk.outbox.views import Notice
from copydesk.text.wording import shortened


def notice_message(notice: Notice, live_texts: Iterable[str], link: str) -> Message:
    mentions = " ".join(f"<@{member}>" for member in notice.mentions)
    blocks = [section(mentions)] if mentions else []
    blocks += passage(notice.text, "section")
    if link:
        blocks.append(note(f"<{link}|Open it>"))
    for text in live_texts:
        blocks += passage(text, "quote")
    buttons = [
        button(choice.label, Press.model_validate(choice.model_dump(exclude={"label"})))
        | {"action_id": f"{choice.verb}{position}"}
        for position, choice in enumerate(notice.choices)
    ]
    if notice.failed_attempt:
        retry = Press(verb="retry_turn", subject=notice.id, seen=str(notice.failed_attempt))
        buttons.insert(0, button("Retry", retry, "primary"))
    if buttons:
        blocks.append(actions(*buttons))
    return Message(
        f"{mentions} {escape(shortened(notice.text, 300))}".strip(),
        blocks,
        only_for=notice.only_for,
    )
