"""Lets a command read data in an older format, which an older bot may still be using."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from copydesk.store.backend import (
    ABSENT,
    FORMAT_VERSION,
    Database,
    Expected,
    FormatChanged,
    IndexRange,
    Key,
    Row,
    Write,
)
from copydesk.store.migrations import changes

Copy = dict[Key, tuple[Row, Write]]


class OlderData:
    """Reads come from a migrated copy in memory. Only a write migrates the database itself.

    `format`, `dump` and the files are as stored, so the older release can restore a backup of them.
    """

    def __init__(self, database: Database, migrate: Callable[[], Awaitable[None]]) -> None:
        self._database = database
        self._migrate = migrate
        self._copy: Copy | None = None

    @property
    def format(self) -> int:
        return self._database.format

    async def read(self, key: Key) -> Row | None:
        if (copy := await self._migrated_copy()) is None:
            return await self._database.read(key)
        return copy[key][0] if key in copy else None

    async def scan(
        self, index_range: IndexRange, limit: int | None, *, backwards: bool
    ) -> list[Row]:
        if (copy := await self._migrated_copy()) is None:
            return await self._database.scan(index_range, limit, backwards=backwards)
        listed = [
            (record.indexes[index_range.name], row)
            for key, (row, record) in copy.items()
            if key.table == index_range.table and index_range.name in record.indexes
        ]
        ordered = sorted(listed, reverse=backwards)
        return [row for score, row in ordered if index_range.since <= score <= index_range.up_to][
            :limit
        ]

    async def count(self, index_range: IndexRange) -> int:
        return len(await self.scan(index_range, None, backwards=False))

    async def commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        if writes:
            await self._migrate()
        if self.format == FORMAT_VERSION:
            await self._database.commit(expected, writes)

    async def require_writable(self) -> None:
        await self._database.require_writable()

    async def dump(self) -> list[Write]:
        with suppress(FormatChanged):
            return await self._database.dump()
        await self._database.read_format()
        return await self._database.dump()

    async def listen(self, on_change: Callable[[str], None]) -> None:
        await self._database.listen(on_change)

    async def read_file(self, name: str) -> bytes | None:
        return await self._database.read_file(name)

    async def write_file(self, name: str, content: bytes) -> None:
        await self._migrate()
        await self._database.write_file(name, content)

    async def file_names(self) -> list[str]:
        return await self._database.file_names()

    async def _migrated_copy(self) -> Copy | None:
        """None once the database is migrated."""
        if self._copy is None and self.format < FORMAT_VERSION:
            try:
                self._copy = await self._make_copy()
            except FormatChanged:
                await self._database.read_format()
        return self._copy if self.format < FORMAT_VERSION else None

    async def _make_copy(self) -> Copy:
        # With the revisions that a migration would give, so that a commit can follow one.
        revisions = await self._database.revisions()
        records = {record.key: record for record in await self._database.dump()}
        for write in changes(list(records.values()), self.format):
            records[write.key] = write
            revisions[write.key] = revisions.get(write.key, ABSENT) + 1
        return {
            key: (Row(key.id, revisions.get(key, ABSENT), record.json), record)
            for key, record in records.items()
            if record.json
        }
