"""What was said in a thread before a message. It is material for the writing, never a request."""

import asyncio
from typing import Any

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.inbox.arrivals import Arrival, bounded
from bot.sending.slack_api import EVENT_TYPE, replies
from bot.slack.material import is_from_an_app, whole_text
from bot.slack.text import mentioned_users
from copydesk.conversations.places import channel_of, is_in_a_dm, ts_of

CONTEXT_CHARACTERS = 16_000
CONTEXT_SECONDS = 3

log = structlog.get_logger()


async def with_its_thread(
    client: AsyncWebClient, arrival: Arrival, bot_user_id: str
) -> tuple[Arrival, str]:
    """The arrival, and what people and apps said before it. What the bot was told is in the brief.

    The first mention under an app's post is about that post, so it quotes it.
    """
    earlier = await _earlier(client, arrival)
    others = [message for message in earlier if not _is_ours(message, bot_user_id)]
    is_under_an_app = others == earlier and others and is_from_an_app(others[0])
    if is_under_an_app and not arrival.quoted:
        arrival = arrival.but(quoted=bounded(whole_text(others.pop(0), bot_user_id)))
    said = [
        whole_text(message, bot_user_id)
        for message in others
        if is_from_an_app(message) or bot_user_id not in mentioned_users(message.get("text") or "")
    ]
    context = "\n".join(text for text in said if text and text != arrival.quoted)
    return arrival, context[-CONTEXT_CHARACTERS:]


async def _earlier(client: AsyncWebClient, arrival: Arrival) -> list[dict[str, Any]]:
    if arrival.press or arrival.id == arrival.thread or is_in_a_dm(arrival.thread):
        return []
    try:
        async with asyncio.timeout(CONTEXT_SECONDS):
            # Slack repeats the thread's first message on every page.
            messages = {each["ts"]: each async for each in replies(client, arrival.thread)}
    except Exception:
        log.warning("going on without the thread's messages", thread=arrival.thread)
        return []
    # What came through the API, a form, a button or a shortcut has no place among them.
    is_among_them = channel_of(arrival.id) == channel_of(arrival.thread)
    until = float(ts_of(arrival.id) if is_among_them else "inf")
    return [message for ts, message in messages.items() if float(ts) < until]


def _is_ours(message: dict[str, Any], bot_user_id: str) -> bool:
    kind = (message.get("metadata") or {}).get("event_type")
    return message.get("user") == bot_user_id or kind == EVENT_TYPE
