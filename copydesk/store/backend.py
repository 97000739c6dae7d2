"""All that a database must offer: keyed JSON, sorted indexes, compare-and-set, and files."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from copydesk.errors import SetupError

ABSENT = 0
# The version of the records' format, wherever they are kept: SQLite, Redis or a backup.
FORMAT_VERSION = 2
# Tables about the running processes, not the team's data. Backups and migrations leave them alone.
# Only format 1 wrote "routes".
OF_THE_INSTALLATION = ("lease", "pulse", "saver", "routes", "last_look", "verifying")


class Key(NamedTuple):
    table: str
    id: str


class IndexRange(NamedTuple):
    """The part of an index between two scores, both included."""

    table: str
    name: str
    since: float
    up_to: float


class Row(NamedTuple):
    id: str
    revision: int
    json: str


class Write(NamedTuple):
    key: Key
    # None deletes the record.
    json: str | None
    indexes: Mapping[str, float]


class Expected(NamedTuple):
    """What a transaction saw. The sizes of its scans catch a record that has joined one since."""

    revisions: dict[Key, int]
    sizes: dict[IndexRange, int]


class Conflict(Exception):
    """Something changed between being read and the commit."""


class Unavailable(SetupError):
    """The store is full, read-only or gone, so nothing was written. The message says what to do."""


class FormatChanged(Unavailable):
    def __init__(self) -> None:
        super().__init__("A newer Copydesk has upgraded the data. Stop this one.")


class Backend(Protocol):
    @property
    def format(self) -> int:
        """The format version of what `dump` and `read_file` give."""

    async def read(self, key: Key) -> Row | None: ...

    async def scan(
        self, index_range: IndexRange, limit: int | None, *, backwards: bool
    ) -> list[Row]:
        """By score, and then by id."""

    async def count(self, index_range: IndexRange) -> int: ...

    async def commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        """Apply every write if all is still as expected, or raise `Conflict`."""

    async def require_writable(self) -> None:
        """Try a write that changes no record, and raise `Unavailable` as a commit would."""

    async def dump(self) -> list[Write]:
        """Every record, as of one instant."""

    async def listen(self, on_change: Callable[[str], None]) -> None:
        """Name each table that another process writes to, if that can be known, until cancelled."""

    async def read_file(self, name: str) -> bytes | None: ...

    async def write_file(self, name: str, content: bytes) -> None: ...

    async def file_names(self) -> list[str]: ...


class Database(Backend, Protocol):
    """A back end, with what a migration needs too."""

    async def read_format(self) -> None:
        """Follow the format mark, which another process may have moved."""

    async def revisions(self) -> dict[Key, int]:
        """The revision of each of the team's records."""

    async def commit_migration(self, seen: dict[Key, int], writes: Sequence[Write]) -> None:
        """Write, and mark today's format, if `revisions` is as seen. Or raise `Conflict`."""

    def unused(self) -> AbstractAsyncContextManager[bool]:
        """Whether no bot is running on the data, in the format that it has now."""


def of_the_team(records: list[Write]) -> list[Write]:
    return [record for record in records if record.key.table not in OF_THE_INSTALLATION]


def require_known_format(version: int, where: object) -> None:
    if version > FORMAT_VERSION:
        raise SetupError(f"{where} was written by a newer Copydesk. Upgrade to open it.")
