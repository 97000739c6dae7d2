"""Which call to Slack a view needs next, and how urgently."""

import hashlib
import json
from itertools import zip_longest
from typing import Literal

from bot.views.blocks import Message
from copydesk.outbox.views import Shows, View

Method = Literal["find", "post", "update", "delete", "ephemeral"]

_URGENT: tuple[Shows, ...] = ("pause", "reminder", "notice")


def next_call(view: View, messages: list[Message]) -> tuple[Method | None, int]:
    """The method to call, or None if Slack is up to date, and the page to call it for."""
    if view.posting_since:
        return "find", len(view.pages)
    if messages and messages[0].only_for:
        return "ephemeral", 0
    for index, (page, message) in enumerate(zip_longest(view.pages, messages)):
        if page is None:
            return "post", index
        if message is None:
            return "delete", len(view.pages) - 1
        if page.digest != digest_of(message):
            return "update", index
    return None, 0


def rank(view: View) -> tuple[float, ...]:
    """Its priority under Slack's rate limits. The lowest goes first."""
    if view.only_live_text and view.pages:
        return (len(_URGENT) + 2,)
    if view.shows in _URGENT:
        return (_URGENT.index(view.shows), view.order)
    # After Approve all, one calendar says at once what sixty cards will take a minute to say.
    waits = view.shows == "post" and bool(view.pages)
    return (len(_URGENT) + waits, view.order)


def digest_of(message: Message) -> str:
    return hashlib.sha256(json.dumps(message[:2]).encode()).hexdigest()[:16]
