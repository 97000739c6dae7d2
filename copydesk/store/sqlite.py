"""The store on SQLite: one table of records, one of index entries, and a folder of files."""

import asyncio
import sqlite3
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple, TypeVar

from filelock import FileLock, Timeout

from copydesk.errors import SetupError
from copydesk.store.backend import (
    ABSENT,
    FORMAT_VERSION,
    OF_THE_INSTALLATION,
    Conflict,
    Expected,
    FormatChanged,
    IndexRange,
    Key,
    Row,
    Unavailable,
    Write,
    require_known_format,
)
from copydesk.store.disk import write_whole
from copydesk.store.sqlite_file import OpenFile, cannot_write, is_about_the_disk, stamp

T = TypeVar("T")

FILE_NAME = "copydesk.sqlite3"
LOCK_NAME = "copydesk.lock"

_IN_RANGE = "kind=? AND name=? AND score BETWEEN ? AND ?"
_SCAN = f"""
SELECT id, revision, json FROM entries JOIN records USING (kind, id)
WHERE {_IN_RANGE} ORDER BY score {{way}}, id {{way}} LIMIT ?
"""
# In rows. More are read on a thread: beside a long check, each row waits half a millisecond for the
# interpreter's lock.
_SHORT_READ = 32
# As large as a large commit, since a small write may still fit where that failed.
_PROBE_BYTES = 64_000
_PROBE_EVERY_SECONDS = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    kind TEXT, id TEXT, revision INTEGER NOT NULL, json TEXT NOT NULL, PRIMARY KEY (kind, id)
);
CREATE TABLE IF NOT EXISTS entries (
    kind TEXT, id TEXT, name TEXT, score REAL NOT NULL, PRIMARY KEY (kind, id, name)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_score ON entries (kind, name, score, id);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class _Scanner(NamedTuple):
    db: sqlite3.Connection
    thread: ThreadPoolExecutor


class SqliteBackend:
    """Commits and long scans each run on a thread, so that no scan holds up a commit.

    Short reads cost less than the hop, so they do not. Readers have connections of their own, which
    a writer never blocks.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        thread: ThreadPoolExecutor,
        reader: sqlite3.Connection,
        scanner: _Scanner,
        folder: Path,
    ) -> None:
        self.format = _format(reader)
        self._folder = folder
        self._files = folder / "files"
        self._db = db
        self._thread = thread
        self._reader = reader
        self._scanner = scanner
        self._rows_unyielded = 0
        self._file = OpenFile(folder / FILE_NAME)
        self._probed_at: float | None = None

    async def read(self, key: Key) -> Row | None:
        rows = await self._select(
            "SELECT id, revision, json FROM records WHERE kind=? AND id=?", key
        )
        return rows[0] if rows else None

    async def scan(
        self, index_range: IndexRange, limit: int | None, *, backwards: bool
    ) -> list[Row]:
        query = _SCAN.format(way="DESC" if backwards else "ASC")
        most = sys.maxsize if limit is None else limit
        rows = await self._select(query, (*index_range, min(most, _SHORT_READ + 1)))
        if len(rows) <= _SHORT_READ:
            return rows
        return await _on(
            self._scanner.thread, lambda: _rows(self._scanner.db, query, (*index_range, most))
        )

    async def count(self, index_range: IndexRange) -> int:
        return await _on(self._thread, lambda: self._count(index_range))

    async def commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        await _on(self._thread, lambda: self._commit(expected, writes))

    async def require_writable(self) -> None:
        await _on(self._thread, self._probe)

    async def dump(self) -> list[Write]:
        return await _on(self._thread, self._dump)

    async def listen(self, on_change: Callable[[str], None]) -> None:
        """SQLite cannot tell, so other commands' writes are found by each loop's sweep."""

    async def read_file(self, name: str) -> bytes | None:
        try:
            return await asyncio.to_thread((self._files / name).read_bytes)
        except FileNotFoundError:
            return None

    async def write_file(self, name: str, content: bytes) -> None:
        try:
            await asyncio.to_thread(self._files.mkdir, exist_ok=True)
            await asyncio.to_thread(write_whole, self._files / name, lambda to: to.write(content))
        except OSError as error:
            raise cannot_write(error.strerror) from error

    async def file_names(self) -> list[str]:
        return await asyncio.to_thread(lambda: [path.name for path in self._files.glob("*.*")])

    async def read_format(self) -> None:
        self.format = _format(self._reader)
        require_known_format(self.format, self._folder / FILE_NAME)

    async def revisions(self) -> dict[Key, int]:
        return await _on(self._thread, self._revisions)

    async def commit_migration(self, seen: dict[Key, int], writes: Sequence[Write]) -> None:
        def commit() -> None:
            with self._writing() as db:
                if self._revisions() != seen:
                    raise Conflict
                self._write(writes, seen)
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

        await _on(self._thread, commit)
        self.format = FORMAT_VERSION

    @asynccontextmanager
    async def unused(self) -> AsyncIterator[bool]:
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self._folder / LOCK_NAME, timeout=0))
            except Timeout:
                yield False
            else:
                yield True

    async def _select(self, query: str, arguments: Sequence[object]) -> list[Row]:
        if self._rows_unyielded > _SHORT_READ:
            self._rows_unyielded = 0
            await asyncio.sleep(0)
        try:
            rows = _rows(self._reader, query, arguments)
        except sqlite3.DatabaseError:
            # A file that was copied over can look damaged before any commit has noticed.
            self._file.require_in_place()
            raise
        self._rows_unyielded += len(rows) + 1
        return rows

    def _count(self, index_range: IndexRange) -> int:
        found = self._db.execute(f"SELECT count(*) FROM entries WHERE {_IN_RANGE}", index_range)
        return int(found.fetchone()[0])

    def _commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        with self._writing() if writes else self._reading() as db:
            for key, revision in expected.revisions.items():
                row = db.execute(
                    "SELECT revision FROM records WHERE kind=? AND id=?", key
                ).fetchone()
                if (row[0] if row else ABSENT) != revision:
                    raise Conflict(key)
            for index_range, size in expected.sizes.items():
                if self._count(index_range) != size:
                    raise Conflict(index_range)
            self._write(writes, expected.revisions)

    def _probe(self) -> None:
        self._file.require_in_place()
        self._file.require_room()
        # Anyone may ask, so they are not given a write each time.
        if self._probed_at is None or monotonic() - self._probed_at > _PROBE_EVERY_SECONDS:
            with self._writing() as db:
                db.execute("CREATE TABLE IF NOT EXISTS probe (id INTEGER PRIMARY KEY, filling)")
                db.execute("REPLACE INTO probe VALUES (1, randomblob(?))", (_PROBE_BYTES,))
            self._probed_at = monotonic()

    @contextmanager
    def _reading(self, mode: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        self._file.require_in_place()
        with self._db as db:
            db.execute(f"BEGIN {mode}")
            if _format(db) != self.format:
                raise FormatChanged
            yield db

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._reading("IMMEDIATE") as db:
                yield db
                is_first_stamp = stamp(db)
        except sqlite3.Error as error:
            if not is_about_the_disk(error):
                raise
            self._probed_at = None
            raise cannot_write(error) from error
        if is_first_stamp:
            # Into the main file, where it is looked for. Failing that, the next checkpoint does it.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA wal_checkpoint")
        # So that what this commit did to the main file is the last thing known of it.
        with suppress(Unavailable):
            self._file.require_in_place()

    def _write(self, writes: Sequence[Write], revisions: dict[Key, int]) -> None:
        db = self._db
        for key, json, indexes in writes:
            if json is None:
                db.execute("DELETE FROM records WHERE kind=? AND id=?", key)
            else:
                revision = revisions.get(key, ABSENT) + 1
                db.execute("REPLACE INTO records VALUES (?,?,?,?)", (*key, revision, json))
            db.execute("DELETE FROM entries WHERE kind=? AND id=?", key)
            entries = [(*key, name, score) for name, score in indexes.items()]
            db.executemany("INSERT INTO entries VALUES (?,?,?,?)", entries)

    def _revisions(self) -> dict[Key, int]:
        rows = self._db.execute("SELECT kind, id, revision FROM records")
        return {Key(kind, id): at for kind, id, at in rows if kind not in OF_THE_INSTALLATION}

    def _dump(self) -> list[Write]:
        with self._reading() as db:
            indexes: dict[Key, dict[str, float]] = defaultdict(dict)
            for kind, id, name, score in db.execute("SELECT kind, id, name, score FROM entries"):
                indexes[Key(kind, id)][name] = score
            records = db.execute("SELECT kind, id, json FROM records")
            return [
                Write(Key(kind, id), json, indexes[Key(kind, id)]) for kind, id, json in records
            ]


@asynccontextmanager
async def open_sqlite(folder: Path) -> AsyncIterator[SqliteBackend]:
    path = folder / FILE_NAME
    with ThreadPoolExecutor(1, thread_name_prefix="store") as thread:
        try:
            db = await _on(thread, lambda: _connect(path))
        except (sqlite3.DatabaseError, OSError) as error:
            raise SetupError(f"COPYDESK_DATA_DIR: cannot open {path}: {error}.") from error
        try:
            with (
                _reader(path) as reader,
                _reader(path) as scanner,
                ThreadPoolExecutor(1, thread_name_prefix="scan") as scans,
            ):
                yield SqliteBackend(db, thread, reader, _Scanner(scanner, scans), folder)
        finally:
            await _on(thread, db.close)


def _reader(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, isolation_level=None, timeout=10, check_same_thread=False))


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    db = sqlite3.connect(path, isolation_level=None, timeout=10)
    try:
        version = _format(db)
        require_known_format(version, path)
        db.execute("PRAGMA journal_mode = WAL")
        # What was acknowledged to Slack must outlive a power cut too.
        db.execute("PRAGMA synchronous = FULL")
        if not version:
            db.executescript(_SCHEMA)
    except BaseException:
        db.close()
        raise
    return db


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _rows(db: sqlite3.Connection, query: str, arguments: Sequence[object]) -> list[Row]:
    return [Row(*row) for row in db.execute(query, arguments)]


async def _on(thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(thread, work)
