"""What was said in a thread before a message. It is material for the writing, never a request."""

import asyncio

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.inbox import Arrival
from bot.sending.wire import replies
from bot.slack_text import as_typed, mentioned_users
from copydesk.places import is_private_talk, ts_of

CONTEXT_CHARACTERS = 16_000
CONTEXT_SECONDS = 3

log = structlog.get_logger()


async def said_before(client: AsyncWebClient, arrival: Arrival, bot_user_id: str) -> str:
    """What people told each other in the thread. What they told the bot is in the brief."""
    if arrival.id == arrival.thread or is_private_talk(arrival.thread):
        return ""
    ts = "inf" if arrival.by_api or arrival.id.endswith(":words") else ts_of(arrival.id)
    try:
        async with asyncio.timeout(CONTEXT_SECONDS):
            messages = [message async for message in replies(client, arrival.thread)]
    except Exception:
        log.warning("going on without the thread's messages", thread=arrival.thread)
        return ""
    said = {
        message["ts"]: as_typed(text, bot_user_id, {})
        for message in messages
        if (text := message.get("text"))
        and float(message["ts"]) < float(ts)
        and not message.get("bot_id")
        and bot_user_id not in mentioned_users(text)
    }
    return "\n".join(said.values())[-CONTEXT_CHARACTERS:]
