"""Downloads the files that people attach."""

import asyncio
from collections.abc import Sequence
from urllib.parse import urlsplit

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.inbox.arrivals import SlackFile
from bot.inbox.attached import Attached
from bot.sending.slack_api import error_name, retry_after
from copydesk.documents import MAX_FILE_BYTES, read_document
from copydesk.errors import Refused
from copydesk.pictures import picture_kind
from copydesk.pictures.files import Files
from copydesk.posts.post import Picture
from scheduler.files.parsing import looks_like_calendar

MAX_FILES = 10
DOWNLOAD_SECONDS = 60


class Attachments:
    def __init__(
        self, client: AsyncWebClient, session: aiohttp.ClientSession, files: Files
    ) -> None:
        self._client = client
        self._session = session
        self._api = urlsplit(client.base_url)
        self._files = files

    async def read(self, shared: Sequence[SlackFile]) -> Attached:
        """A file that cannot be read is named, and the rest are still used."""
        attached = Attached()
        for announced in shared[:MAX_FILES]:
            try:
                file = announced if announced.url else await self._look_up(announced.id)
                content = await self._download(file)
                if picture_kind(content) or file.is_an_image:
                    stored = await self._files.save_picture(file.name, content)
                    size = await self._files.size_of(stored)
                    attached.pictures.append(Picture(file=stored, alt=file.name, size=size))
                else:
                    await asyncio.to_thread(_read_file, attached, file.name, content)
            except Refused as refusal:
                attached.failures.append(str(refusal))
        if len(shared) > MAX_FILES:
            attached.failures.append(f"I read only the first {MAX_FILES} files of a message.")
        return attached

    async def _look_up(self, file_id: str) -> SlackFile:
        """In a channel shared with another organisation, an event gives only a file's id."""
        try:
            return SlackFile.of((await self._client.files_info(file=file_id))["file"])
        except SlackApiError as error:
            if not error_name(error) or retry_after(error):
                raise
            raise Refused("Slack would not give me a file. Try uploading it again.") from None

    async def _download(self, file: SlackFile) -> bytes:
        too_large = Refused(f"{file.name} is over my limit of {MAX_FILE_BYTES // 10**6} MB.")
        if file.size > MAX_FILE_BYTES:
            raise too_large
        url = urlsplit(file.url)
        # A linked file's address is someone else's, and must never be sent our token.
        is_slacks = url.scheme == "https" and (url.hostname or "").endswith(".slack.com")
        if not (is_slacks or url[:2] == self._api[:2]):
            raise Refused(f"{file.name} is not stored in Slack. Upload the file itself.")
        async with self._session.get(
            file.url,
            headers={"Authorization": f"Bearer {self._client.token}"},
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS),
        ) as response:
            if response.status >= 500:
                response.raise_for_status()
            if response.status != 200:
                raise Refused(f"Slack would not give me {file.name}. Try uploading it again.")
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    raise too_large
        return bytes(content)


def _read_file(attached: Attached, name: str, content: bytes) -> None:
    key = name if name not in attached.files else f"{len(attached.files) + 1} {name}"
    attached.files[key] = content
    if name.lower().endswith((".xlsx", ".xls", ".ods")) or looks_like_calendar(content, name):
        attached.tables[key] = content
    try:
        attached.documents.append((key, read_document(name, content)))
    except Refused as refusal:
        attached.unread[key] = str(refusal)
