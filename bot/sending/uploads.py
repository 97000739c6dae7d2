"""Gives Slack its own copy of each picture, once, so that a card can show it."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from time import monotonic

import structlog

from bot.sending.slack_api import SlackApi
from copydesk.pictures.files import Files
from copydesk.posts.post import Picture
from copydesk.store import Record, Store, Transaction

PAUSE_AFTER_FAILURE_SECONDS = 30

log = structlog.get_logger()


class Upload(Record):
    """Its id is the stored file's name."""

    table = "upload"
    slack_id: str


class Uploads:
    def __init__(self, store: Store, slack: SlackApi, files: Files) -> None:
        self._store = store
        self._slack = slack
        self._files = files
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._not_before: dict[str, float] = {}

    async def slack_ids(self, pictures: Iterable[Picture]) -> dict[str, str]:
        """One that cannot be uploaded is left out: the words must not wait for it."""
        ids = {picture.file: await self._slack_id(picture.file) for picture in pictures}
        return {file: slack_id for file, slack_id in ids.items() if slack_id}

    async def known_id(self, file: str) -> str | None:
        known = await self._store.find(Upload, file)
        return known.slack_id if known else None

    async def try_again(self, pictures: Iterable[Picture], *, afresh: bool) -> None:
        """Ends the pause after a failed upload. With `afresh`, Slack gets a new copy."""

        async def forget(tx: Transaction, file: str) -> None:
            if known := await tx.find(Upload, file):
                tx.delete(known)

        for picture in pictures:
            self._not_before.pop(picture.file, None)
            if afresh:
                await self._store.run(forget, picture.file)

    async def _slack_id(self, file: str) -> str | None:
        async with self._locks[file]:
            if known := await self.known_id(file):
                return known
            if monotonic() < self._not_before.get(file, 0):
                return None
            try:
                slack_id = await self._slack.upload(
                    f"picture-{file[-12:]}", await self._files.read(file)
                )
            except Exception:
                log.exception("could not upload a picture", file=file)
                self._not_before[file] = monotonic() + PAUSE_AFTER_FAILURE_SECONDS
                return None

            async def record(tx: Transaction) -> None:
                tx.put(Upload(id=file, slack_id=slack_id))

            await self._store.run(record)
            return slack_id
