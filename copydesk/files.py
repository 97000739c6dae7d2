"""Pictures, kept by the hash of their bytes. Records and checkpoints hold only that name."""

import asyncio
import hashlib
import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from copydesk.errors import Refused

# The kinds that Slack can show on a card.
_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif"}


def picture_kind(content: bytes) -> str | None:
    return next((kind for start, kind in _SIGNATURES.items() if content.startswith(start)), None)


class Files:
    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "files"

    async def save_picture(self, name: str, content: bytes) -> str:
        if not (kind := picture_kind(content)):
            raise Refused(f"{name} is not a PNG, JPEG or GIF. Save it as one of those.")
        return await asyncio.to_thread(self._write, content, kind)

    async def read(self, file: str) -> bytes:
        return await asyncio.to_thread((self._folder / file).read_bytes)

    def _write(self, content: bytes, kind: str) -> str:
        file = f"{hashlib.sha256(content).hexdigest()}.{kind}"
        self._folder.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=self._folder, delete=False) as partial:
            partial.write(content)
            partial.flush()
            os.fsync(partial.fileno())
        Path(partial.name).replace(self._folder / file)
        return file
