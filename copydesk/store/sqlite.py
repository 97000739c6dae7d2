import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from copydesk.errors import SetupError
from copydesk.store.backend import ABSENT, Conflict, Key, Row, Span, Write

T = TypeVar("T")

FILE_NAME = "copydesk.sqlite3"
FORMAT_VERSION = 1

_IN_SPAN = "kind=? AND name=? AND score BETWEEN ? AND ?"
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


class SqliteBackend:
    """One connection on a thread of its own, so that a commit is one hop off the event loop."""

    def __init__(self, db: sqlite3.Connection, thread: ThreadPoolExecutor) -> None:
        self._db = db
        self._thread = thread

    async def read(self, key: Key) -> Row | None:
        rows = await self._select(
            "SELECT id, revision, json FROM records WHERE kind=? AND id=?", key
        )
        return rows[0] if rows else None

    async def scan(self, span: Span, limit: int | None) -> list[Row]:
        return await self._select(
            "SELECT id, revision, json FROM entries JOIN records USING (kind, id)"
            f" WHERE {_IN_SPAN} ORDER BY score, id LIMIT ?",
            (*span, -1 if limit is None else limit),
        )

    async def count(self, span: Span) -> int:
        query = f"SELECT count(*) FROM entries WHERE {_IN_SPAN}"
        return int(await _on(self._thread, lambda: self._db.execute(query, span).fetchone()[0]))

    async def commit(self, expected: Mapping[Key, int], writes: Sequence[Write]) -> None:
        await _on(self._thread, lambda: self._commit(expected, writes))

    async def _select(self, query: str, arguments: Sequence[object]) -> list[Row]:
        return await _on(
            self._thread, lambda: [Row(*r) for r in self._db.execute(query, arguments)]
        )

    def _commit(self, expected: Mapping[Key, int], writes: Sequence[Write]) -> None:
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            for key, revision in expected.items():
                row = db.execute(
                    "SELECT revision FROM records WHERE kind=? AND id=?", key
                ).fetchone()
                if (row[0] if row else ABSENT) != revision:
                    raise Conflict(key)
            for key, json, indexes in writes:
                db.execute("REPLACE INTO records VALUES (?,?,?,?)", (*key, expected[key] + 1, json))
                db.execute("DELETE FROM entries WHERE kind=? AND id=?", key)
                entries = [(*key, name, score) for name, score in indexes.items()]
                db.executemany("INSERT INTO entries VALUES (?,?,?,?)", entries)


@asynccontextmanager
async def open_sqlite(folder: Path) -> AsyncIterator[SqliteBackend]:
    path = folder / FILE_NAME
    with ThreadPoolExecutor(1, thread_name_prefix="store") as thread:
        try:
            db = await _on(thread, lambda: _connect(path))
        except (sqlite3.DatabaseError, OSError) as error:
            raise SetupError(f"COPYDESK_DATA_DIR: cannot open {path}: {error}.") from error
        try:
            yield SqliteBackend(db, thread)
        finally:
            await _on(thread, db.close)


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    db = sqlite3.connect(path, isolation_level=None, timeout=10)
    try:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise SetupError(f"{path} was written by a newer Copydesk. Upgrade to open it.")
        db.execute("PRAGMA journal_mode = WAL")
        # What was acknowledged to Slack must outlive a power cut too.
        db.execute("PRAGMA synchronous = FULL")
        if version < FORMAT_VERSION:
            db.executescript(_SCHEMA)
    except BaseException:
        db.close()
        raise
    return db


async def _on(thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(thread, work)
