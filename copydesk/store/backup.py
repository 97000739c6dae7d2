"""A zip of every record and file, which any store can take.

Checkpoints are not in it. Whatever a person has seen or decided is a record, and a run that was
under way starts its turn again and skips the steps that it had finished.
"""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import AwareDatetime, BaseModel, PositiveInt, TypeAdapter

from copydesk.clock import Clock, system_clock
from copydesk.errors import Refused, SetupError
from copydesk.store.backend import (
    ABSENT,
    Backend,
    Conflict,
    Expected,
    Write,
    of_the_team,
    require_known_format,
)
from copydesk.store.disk import write_whole
from copydesk.store.migrations import migrated_picture, migrated_records

_PICTURE = re.compile(r"files/([0-9a-f]{64}\.[a-z]{3})")
_WRITE = TypeAdapter(Write)


class _Label(BaseModel):
    format: PositiveInt
    made_at: AwareDatetime | None = None


async def back_up(backend: Backend, path: Path, clock: Clock = system_clock) -> tuple[int, int]:
    """Returns how many records and files it holds."""
    records = of_the_team(await backend.dump())
    label = _Label(format=backend.format, made_at=clock())
    files = {name: await backend.read_file(name) or b"" for name in await backend.file_names()}

    def write(file: BinaryIO) -> None:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr("copydesk.json", label.model_dump_json())
            archive.writestr("records.jsonl", b"\n".join(map(_WRITE.dump_json, records)))
            for name, content in files.items():
                archive.writestr(f"files/{name}", content)

    try:
        await asyncio.to_thread(write_whole, path, write)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from None
    return len(records), len(files)


def read_backup(path: Path) -> tuple[list[Write], dict[str, bytes]]:
    """Its records and files, in today's format."""
    with _opened(path) as (archive, label):
        lines = archive.read("records.jsonl").splitlines()
        records = migrated_records([_WRITE.validate_json(line) for line in lines], label.format)
        pictures = filter(None, map(_PICTURE.fullmatch, archive.namelist()))
        return records, {
            found[1]: migrated_picture(found[1], archive.read(found[0]), label.format)
            for found in pictures
        }


def made_at(path: Path) -> datetime | None:
    """None if the release that made the backup did not record it."""
    with _opened(path) as (_, label):
        return label.made_at


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, _Label]]:
    try:
        with ZipFile(path) as archive:
            label = _Label.model_validate_json(archive.read("copydesk.json"))
            require_known_format(label.format, path)
            yield archive, label
    except SetupError:
        raise
    except Exception as error:  # A damaged zip can claim any compression, or a password.
        if isinstance(error, OSError) and error.filename:
            raise Refused(f"Cannot read {path}: {error.strerror}.") from None
        raise Refused(f"{path} is not a Copydesk backup, or is damaged.") from None


async def restore(backend: Backend, records: list[Write], files: dict[str, bytes]) -> None:
    """All of the records or none, and never over other data."""
    not_empty = Refused("That store already holds data. Restore into an empty folder or database.")
    if of_the_team(await backend.dump()):
        raise not_empty
    for name, content in files.items():
        await backend.write_file(name, content)
    try:
        await backend.commit(Expected({record.key: ABSENT for record in records}, {}), records)
    except Conflict:
        raise not_empty from None
