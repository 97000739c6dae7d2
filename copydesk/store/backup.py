"""A zip of every record and file, which any store can take.

Checkpoints are not in it. Whatever a person has seen or decided is a record, and a run that was
under way starts its turn again and skips the steps that it had finished.
"""

import asyncio
import json
import re
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import TypeAdapter

from copydesk.disk import write_whole
from copydesk.errors import Refused, SetupError
from copydesk.store.backend import (
    ABSENT,
    FORMAT_VERSION,
    Backend,
    Conflict,
    Expected,
    Write,
    require_known_format,
)

# These are about the processes that run on a store, and not about the team's work.
_OF_THE_INSTALLATION = ("lease", "pulse", "saver", "routes", "last_look")
_PICTURE = re.compile(r"files/([0-9a-f]{64}\.[a-z]{3})")
_WRITE = TypeAdapter(Write)


async def back_up(backend: Backend, path: Path) -> tuple[int, int]:
    """Returns how many records and files it holds."""
    records = _of_the_team(await backend.dump())
    files = {name: await backend.read_file(name) or b"" for name in await backend.file_names()}

    def write(file: BinaryIO) -> None:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr("copydesk.json", json.dumps({"format": FORMAT_VERSION}))
            archive.writestr("records.jsonl", b"\n".join(map(_WRITE.dump_json, records)))
            for name, content in files.items():
                archive.writestr(f"files/{name}", content)

    try:
        await asyncio.to_thread(write_whole, path, write)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from None
    return len(records), len(files)


def read_backup(path: Path) -> tuple[list[Write], dict[str, bytes]]:
    try:
        with ZipFile(path) as archive:
            require_known_format(int(json.loads(archive.read("copydesk.json"))["format"]), path)
            lines = archive.read("records.jsonl").splitlines()
            pictures = filter(None, map(_PICTURE.fullmatch, archive.namelist()))
            files = {found[1]: archive.read(found[0]) for found in pictures}
            return [_WRITE.validate_json(line) for line in lines], files
    except SetupError:
        raise
    except Exception as error:  # A damaged zip can claim any compression, or a password.
        if isinstance(error, OSError) and error.filename:
            raise Refused(f"Cannot read {path}: {error.strerror}.") from None
        raise Refused(f"{path} is not a Copydesk backup, or is damaged.") from None


async def restore(backend: Backend, records: list[Write], files: dict[str, bytes]) -> None:
    """All of the records or none, and never over other data."""
    not_empty = Refused("That store already holds data. Restore into an empty folder or database.")
    if _of_the_team(await backend.dump()):
        raise not_empty
    for name, content in files.items():
        await backend.write_file(name, content)
    try:
        await backend.commit(Expected({record.key: ABSENT for record in records}, {}), records)
    except Conflict:
        raise not_empty from None


def _of_the_team(records: list[Write]) -> list[Write]:
    return [record for record in records if record.key.table not in _OF_THE_INSTALLATION]
