"""Pictures, kept by the hash of their bytes. Records and checkpoints hold only that name."""

import asyncio
import hashlib

from copydesk.pictures import cleaned, measured, picture_kind
from copydesk.pictures.in_a_process import cleaned_in_a_process
from copydesk.store.backend import Backend


def file_name(picture: bytes) -> str:
    return f"{hashlib.sha256(picture).hexdigest()}.{picture_kind(picture)}"


class Files:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # Cleaning a large photo takes a few hundred megabytes, so they take turns.
        self._cleaning = asyncio.Lock()

    async def save_picture(self, name: str, content: bytes) -> str:
        """Every picture comes in here, so nothing that is stored or sent on has metadata."""
        async with self._cleaning:
            if picture_kind(content) == "webp":
                picture = await cleaned_in_a_process(content, name)
            else:
                picture = await asyncio.to_thread(cleaned, content, name)
        await self._backend.write_file(file := file_name(picture), picture)
        return file

    async def size_of(self, file: str) -> tuple[int, int]:
        parts = await asyncio.to_thread(measured, await self.read(file))
        return parts.width, parts.height

    async def read(self, file: str) -> bytes:
        if (content := await self._backend.read_file(file)) is None:
            raise FileNotFoundError(file)
        return content
