"""Brings older data to today's format. Each format has one step, which serves every store."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import structlog

from copydesk.store import to_format_2
from copydesk.store.backend import (
    FORMAT_VERSION,
    Conflict,
    Database,
    FormatChanged,
    Key,
    Write,
    of_the_team,
)
from copydesk.store.plain import Plain, Tables

log = structlog.get_logger()


class Migration(NamedTuple):
    records: Callable[[Tables], Tables]
    picture: Callable[[str, bytes], bytes]


# By the format that each one makes.
STEPS = {2: Migration(to_format_2.records, to_format_2.picture)}


def migrated_records(records: list[Write], format: int) -> list[Write]:
    """A record that no step changed comes back as it was, to the byte."""
    if format == FORMAT_VERSION:
        return records
    tables: Tables = {}
    for key, text, indexes in records:
        tables.setdefault(key.table, {})[key.id] = Plain(json.loads(text or ""), dict(indexes))
    for step in _steps_from(format):
        tables = step.records(defaultdict(dict, tables))
    before = {record.key: record for record in records}
    return [
        _written(key := Key(table, id), plain, before.get(key))
        for table, by_id in tables.items()
        for id, plain in by_id.items()
    ]


def migrated_picture(name: str, content: bytes, format: int) -> bytes:
    for step in _steps_from(format):
        content = step.picture(name, content)
    return content


def changes(records: list[Write], format: int) -> list[Write]:
    """The writes that turn a store's records into today's."""
    before = {record.key: record for record in of_the_team(records)}
    after = {record.key: record for record in migrated_records(list(before.values()), format)}
    deleted = [Write(key, None, {}) for key in before if key not in after]
    return deleted + [record for key, record in after.items() if record != before.get(key)]


async def migrate(database: Database) -> None:
    """The records and the format mark change in one commit, so an interruption changes neither.

    Pictures are rewritten before that commit, and mean the same to either format.
    """
    rewritten: set[str] = set()
    while (format := database.format) < FORMAT_VERSION:
        try:
            seen = await database.revisions()
            writes = await asyncio.to_thread(changes, await database.dump(), format)
            # Listed after the records, so that every picture that they name is among them.
            names = set(await database.file_names()) - rewritten
            await _rewrite_pictures(database, sorted(names), format)
            rewritten |= names
            await database.commit_migration(seen, writes)
        except Conflict:
            log.warning("An older Copydesk changed the data during its upgrade. Trying again.")
            await asyncio.sleep(0.2)
        except FormatChanged:
            await database.read_format()
        else:
            log.info(f"Upgraded the stored data from format {format} to {FORMAT_VERSION}.")


async def _rewrite_pictures(database: Database, names: Iterable[str], format: int) -> None:
    for name in names:
        if old := await database.read_file(name):
            new = await asyncio.to_thread(migrated_picture, name, old, format)
            if new != old:
                await database.write_file(name, new)


def _steps_from(format: int) -> list[Migration]:
    return [STEPS[made] for made in range(format + 1, FORMAT_VERSION + 1)]


def _written(key: Key, plain: Plain, old: Write | None) -> Write:
    indexes = {name: float(score) for name, score in plain.indexes.items()}
    if old and json.loads(old.json or "") == plain.fields:
        return Write(key, old.json, indexes)
    return Write(key, json.dumps(plain.fields, ensure_ascii=False, separators=(",", ":")), indexes)
