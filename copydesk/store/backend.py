"""All that a database must offer: keyed JSON, sorted indexes and compare-and-set."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

ABSENT = 0


class Key(NamedTuple):
    table: str
    id: str


class Row(NamedTuple):
    id: str
    revision: int
    json: str


class Write(NamedTuple):
    key: Key
    json: str
    indexes: Mapping[str, float]


class Conflict(Exception):
    """A record changed between being read and the commit."""


class Backend(Protocol):
    async def read(self, key: Key) -> Row | None: ...

    async def scan(self, table: str, index: str, up_to: float) -> list[Row]:
        """The rows in an index whose score is at most `up_to`, by score and then id."""

    async def commit(self, expected: Mapping[Key, int], writes: Sequence[Write]) -> None:
        """Apply every write if each key still has its expected revision, or raise `Conflict`."""
