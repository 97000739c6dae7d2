from collections.abc import Iterable

from bot.buttons import Press
from bot.views.blocks import Message, actions, button, escape, passage
from copydesk.outbox import Notice
from copydesk.wording import shortened


def notice_message(notice: Notice, live_texts: Iterable[str]) -> Message:
    blocks = passage(notice.text, "section")
    for text in live_texts:
        blocks += passage(text, "quote")
    if notice.failed_attempt:
        retry = Press(verb="retry_turn", subject=notice.id, seen=str(notice.failed_attempt))
        blocks.append(actions(button("Retry", retry, "primary")))
    return Message(escape(shortened(notice.text, 300)), blocks, only_for=notice.only_for)
