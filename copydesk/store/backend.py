"""All that a database must offer: keyed JSON, sorted indexes and compare-and-set."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

ABSENT = 0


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
    json: str
    indexes: Mapping[str, float]


class Conflict(Exception):
    """A record changed between being read and the commit."""


class Backend(Protocol):
    async def read(self, key: Key) -> Row | None: ...

    async def scan(self, span: Span, limit: int | None) -> list[Row]:
        """By score, and then by id."""

    async def count(self, span: Span) -> int: ...

    async def commit(self, expected: Mapping[Key, int], writes: Sequence[Write]) -> None:
        """Apply every write if each key still has its expected revision, or raise `Conflict`."""
