"""Tells a person at once when what they did could not be stored. Slack gets no ack for it."""

from collections.abc import Awaitable, Callable
from typing import Any

import structlog
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp
from slack_bolt.request.async_request import AsyncBoltRequest

from copydesk.store.backend import Unavailable
from copydesk.store.transactions import WAITS

_CAUSE = "I cannot save anything right now, so"
_NOT_DONE = f"{_CAUSE} that did nothing. Ask your admin to check my storage, then try again."
# Slack sends a message again for about five minutes.
_NOT_READ = (
    f"{_CAUSE} I have not acted on your message. If I have not answered in five minutes, "
    "ask your admin to check my storage, then send it again."
)

log = structlog.get_logger()


def register(app: AsyncApp) -> None:
    @app.middleware
    async def without_waiting(next: Callable[[], Awaitable[None]]) -> None:
        # Otherwise a click that seemed to fail would take effect hours later.
        WAITS.set(False)
        await next()

    @app.error
    async def on_error(
        error: Exception, body: dict[str, Any], request: AsyncBoltRequest
    ) -> BoltResponse | None:
        if not isinstance(error, Unavailable):
            log.error("could not take a request from Slack", exc_info=error)
        elif "command" in body:
            return BoltResponse(status=200, body=_NOT_DONE)
        elif request.headers.get("x-slack-retry-num", ["0"])[0] == "0" and request.context.user_id:
            # A shortcut may be used in a channel that the bot is not in.
            channel = None if body.get("type") == "message_action" else request.context.channel_id
            await tell(body, request.context.user_id, channel)
        return None

    async def tell(body: dict[str, Any], user: str, channel: str | None) -> None:
        words = _NOT_READ if "event" in body else _NOT_DONE
        thread_ts = (body.get("event") or body.get("message") or {}).get("thread_ts")
        try:
            if channel:
                await app.client.chat_postEphemeral(
                    channel=channel, thread_ts=thread_ts, user=user, text=words
                )
            else:
                direct = await app.client.conversations_open(users=user)
                await app.client.chat_postMessage(channel=direct["channel"]["id"], text=words)
        except Exception:
            log.exception("could not say that a request was not saved", user=user)
