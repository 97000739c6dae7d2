"""The Slack Web API calls that post, update, delete and find a view's messages."""

from collections.abc import AsyncIterator
from functools import partial
from io import BytesIO
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.views.blocks import Message, line, rich, words
from copydesk.conversations.places import channel_of, is_a_person, ts_of

EVENT_TYPE = "copydesk_view"
_MAY_HAVE_WORKED = ("internal_error", "fatal_error", "request_timeout", "service_unavailable")


class SlackApi:
    def __init__(self, client: AsyncWebClient, session: aiohttp.ClientSession, bot_id: str) -> None:
        self._session = session
        self._client = client
        self._bot_id = bot_id
        self._direct: dict[str, str] = {}

    async def post(self, thread: str, key: str, message: Message) -> str:
        channel, thread_ts = await self._place(thread)
        if message.file:
            await self.upload(
                *message.file,
                channel_id=channel,
                thread_ts=thread_ts,
                initial_comment=message.summary,
            )
            return ""
        response = await self._client.chat_postMessage(
            channel=channel,
            thread_ts=thread_ts,
            text=message.summary,
            blocks=message.blocks,
            reply_broadcast=bool(thread_ts and message.in_channel_too) or None,
            metadata={"event_type": EVENT_TYPE, "event_payload": {"key": key}},
            # A preview makes Slack fetch whatever address a model wrote.
            unfurl_links=False,
            unfurl_media=False,
        )
        return str(response["ts"])

    async def post_ephemeral(self, thread: str, user: str, message: Message) -> None:
        channel, thread_ts = await self._place(thread)
        await self._client.chat_postEphemeral(
            channel=channel,
            thread_ts=thread_ts,
            user=user,
            text=message.summary,
            blocks=message.blocks,
        )

    async def update(self, thread: str, ts: str, message: Message) -> None:
        channel, _ = await self._place(thread)
        update = partial(self._client.chat_update, channel=channel, ts=ts, text=message.summary)
        try:
            await update(blocks=message.blocks)
        except SlackApiError as error:
            if error_name(error) != "block_mismatch":
                raise
            # Slack may refuse to replace rich text with blocks that have none.
            await update(blocks=[*message.blocks, rich(line(words(" ")))])

    async def delete(self, thread: str, ts: str) -> None:
        await self._client.chat_delete(channel=(await self._place(thread))[0], ts=ts)

    async def upload(self, name: str, content: bytes, **sharing: Any) -> str:
        """Unless it is shared, it shows only where a card names it."""
        place = await self._client.files_getUploadURLExternal(filename=name, length=len(content))
        async with self._session.post(place["upload_url"], data=BytesIO(content)) as response:
            response.raise_for_status()
        await self._client.files_completeUploadExternal(
            files=[{"id": place["file_id"], "title": name}], **sharing
        )
        return str(place["file_id"])

    async def find(self, thread: str, view_id: str, file_name: str | None) -> dict[str, str]:
        """A view's messages, as each ts with its key, oldest first.

        Slack has no idempotency key, so a message carries its own, and a file has its name.
        """
        found = {}
        try:
            async for message in self._messages(thread):
                key = str(message.get("metadata", {}).get("event_payload", {}).get("key"))
                if message.get("bot_id") == self._bot_id and key.rpartition("#")[0] == view_id:
                    found[message["ts"]] = key
                elif message.get("bot_id") == self._bot_id and file_name in _titles(message):
                    found[message["ts"]] = f"{view_id}#0"
        except SlackApiError as error:
            if error_name(error) != "thread_not_found":
                raise
        return dict(sorted(found.items()))

    async def _messages(self, thread: str) -> AsyncIterator[dict[str, Any]]:
        channel, thread_ts = await self._place(thread)
        if thread_ts:
            async for message in replies(self._client, thread):
                yield message
            return
        # The newest come first.
        page = await self._client.conversations_history(
            channel=channel, limit=999, include_all_metadata=True
        )
        for message in page["messages"]:
            yield message

    async def _place(self, thread: str) -> tuple[str, str | None]:
        channel = channel_of(thread)
        if is_a_person(thread):
            if channel not in self._direct:
                opened = await self._client.conversations_open(users=channel)
                self._direct[channel] = opened["channel"]["id"]
            channel = self._direct[channel]
        return channel, ts_of(thread) or None


def _titles(message: dict[str, Any]) -> list[str]:
    return [file.get("title") or "" for file in message.get("files", [])]


async def replies(client: AsyncWebClient, thread: str) -> AsyncIterator[dict[str, Any]]:
    async for page in await client.conversations_replies(
        channel=channel_of(thread), ts=ts_of(thread), limit=200, include_all_metadata=True
    ):
        for message in page["messages"]:
            yield message


def error_name(error: Exception) -> str | None:
    """Slack's name for a refusal, or None when the call may have worked after all."""
    if not isinstance(error, SlackApiError):
        return None
    status, data = (
        getattr(error.response, "status_code", 500),
        getattr(error.response, "data", None),
    )
    if status == 429:
        return "ratelimited"
    name = data.get("error") if status < 500 and isinstance(data, dict) else None
    return None if name in _MAY_HAVE_WORKED else name


def retry_after(error: Exception) -> float:
    if not isinstance(error, SlackApiError) or error_name(error) not in (
        "ratelimited",
        "rate_limited",
    ):
        return 0
    headers = {name.lower(): value for name, value in error.response.headers.items()}
    return float(headers.get("retry-after", 1))
