"""All that a database must offer: keyed JSON, sorted indexes, compare-and-set, and files."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from copydesk.errors import SetupError

ABSENT = 0
# Of the records, wherever they are kept: SQLite, Redis or a backup.
FORMAT_VERSION = 1


class Key(NamedTuple):
    table: str
    id: str


class Span(NamedTuple):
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
    sizes: dict[Span, int]


class Conflict(Exception):
    """Something changed between being read and the commit."""


class Backend(Protocol):
    async def read(self, key: Key) -> Row | None: ...

    async def scan(self, span: Span, limit: int | None, *, backwards: bool) -> list[Row]:
        """By score, and then by id."""

    async def count(self, span: Span) -> int: ...

    async def commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        """Apply every write if all is still as expected, or raise `Conflict`."""

    async def dump(self) -> list[Write]:
        """Every record, as of one instant."""

    async def listen(self, on_change: Callable[[str], None]) -> None:
        """Name each table that another process writes to, if that can be known, until cancelled."""

    async def read_file(self, name: str) -> bytes | None: ...

    async def write_file(self, name: str, content: bytes) -> None: ...

    async def file_names(self) -> list[str]: ...


def require_known_format(version: int, where: object) -> None:
    if version > FORMAT_VERSION:
        raise SetupError(f"{where} was written by a newer Copydesk. Upgrade to open it.")
