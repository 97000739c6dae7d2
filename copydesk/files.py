"""Pictures, kept by the hash of their bytes. Records and checkpoints hold only that name."""

import hashlib

from copydesk.errors import Refused
from copydesk.store.backend import Backend

# The kinds that Slack can show on a card.
_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif"}


def picture_kind(content: bytes) -> str | None:
    return next((kind for start, kind in _SIGNATURES.items() if content.startswith(start)), None)


class Files:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def save_picture(self, name: str, content: bytes) -> str:
        if not (kind := picture_kind(content)):
            raise Refused(f"{name} is not a PNG, JPEG or GIF. Save it as one of those.")
        file = f"{hashlib.sha256(content).hexdigest()}.{kind}"
        await self._backend.write_file(file, content)
        return file

    async def read(self, file: str) -> bytes:
        if (content := await self._backend.read_file(file)) is None:
            raise FileNotFoundError(file)
        return content
