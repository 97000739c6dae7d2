"""Carries out a click, from Slack or the API, by calling the function for its verb."""

from datetime import datetime

from bot.actions import buttons  # noqa: F401 (it fills VERBS)
from bot.inbox.subjects import acting_on
from bot.slack.buttons import Press
from bot.slack.verbs import VERBS, Button, Click
from copydesk.access.members import Member
from copydesk.store import Transaction


async def click(
    tx: Transaction, id: str, press: Press, thread: str, by: Member, at: datetime | None = None
) -> list[str]:
    """Returns what the person should be told besides the cards. `at` is when it was clicked."""
    if not isinstance(declared := VERBS[press.verb], Button):
        raise LookupError(f"{press.verb} opens a form")
    by = await acting_on(tx, press, thread, by)
    return await declared.on_click(Click(tx, id, press, thread, by, at or tx.now)) or []
