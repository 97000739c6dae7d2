"""Notices what SQLite does not: it goes on writing to a file that was deleted or replaced."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from copydesk.store.backend import Unavailable

_LEAST_FREE_BYTES = 1_000_000
_STAMPS = 2**31
# Far more commits than fit between two of SQLite's checkpoints.
_MOST_AHEAD = 1_000_000
_CANNOT_WRITE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_READONLY,
)


class OpenFile:
    """A file that is moved away or swapped has another inode. One that is copied over keeps it.

    So each commit counts up a stamp in the file's header, which a copy takes back or elsewhere.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._inodes = {
            file: file.stat()
            for file in (path, path.with_name(f"{path.name}-wal"))
            if file.exists()
        }
        self._changed_at = path.stat().st_mtime_ns
        self._stamp = self._stamp_on_disk()

    def require_in_place(self) -> None:
        try:
            is_same = all(os.path.samestat(file.stat(), was) for file, was in self._inodes.items())
            if is_same and self._is_not_overwritten():
                return
        except (OSError, sqlite3.DatabaseError):
            pass
        raise Unavailable(
            "The database in COPYDESK_DATA_DIR was deleted or replaced. Nothing is saved or sent. "
            "Put it back, or stop Copydesk and restore a backup."
        )

    def require_room(self) -> None:
        """A write to space that the database already has would pass, and the next one fail."""
        if not os.access(self._path.parent, os.W_OK):
            raise cannot_write("it is read-only")
        if shutil.disk_usage(self._path.parent).free < _LEAST_FREE_BYTES:
            raise cannot_write("the disk is full")

    def _is_not_overwritten(self) -> bool:
        if (changed_at := self._path.stat().st_mtime_ns) != self._changed_at:
            stamp = self._stamp_on_disk()
            # Zero is a file that has no stamp yet.
            if self._stamp and (stamp - self._stamp) % _STAMPS > _MOST_AHEAD:
                return False
            self._changed_at, self._stamp = changed_at, stamp
        return True

    def _stamp_on_disk(self) -> int:
        # Through SQLite, because closing the file ourselves would drop this process's locks on it.
        # `immutable` reads the main file alone.
        with closing(
            sqlite3.connect(f"{self._path.absolute().as_uri()}?immutable=1", uri=True)
        ) as db:
            # Another process may be half way through a checkpoint, which would look like damage.
            db.execute("PRAGMA writable_schema = ON")
            return _stamp(db)


def stamp(db: sqlite3.Connection) -> bool:
    """Within a transaction. True for a file's first stamp."""
    last = _stamp(db)
    db.execute(f"PRAGMA application_id = {(last or random.randrange(_STAMPS)) % (_STAMPS - 1) + 1}")
    return not last


def is_about_the_disk(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _CANNOT_WRITE


def cannot_write(cause: object) -> Unavailable:
    return Unavailable(
        f"Cannot write in COPYDESK_DATA_DIR: {cause}. Nothing is saved or sent meanwhile."
    )


def _stamp(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA application_id").fetchone()[0])
