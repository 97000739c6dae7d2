import asyncio
import math
import random
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from typing import Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakSet

from copydesk.clock import Clock, system_clock
from copydesk.errors import Refused
from copydesk.store.backend import ABSENT, Backend, Conflict, Expected, Key, Row, Span, Write
from copydesk.store.fence import FENCE, LeaseLost
from copydesk.store.records import Record

R = TypeVar("R", bound=Record)
T = TypeVar("T")
P = ParamSpec("P")

MAX_CONFLICTS = 50


class Reader:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def find(self, kind: type[R], id: str) -> R | None:
        row = await self._backend.read(Key(kind.table, id))
        return self._load(kind, row) if row else None

    async def get(self, kind: type[R], id: str) -> R:
        record = await self.find(kind, id)
        if record is None:
            raise LookupError(f"No {kind.table} has the id {id!r}")
        return record

    async def scan(
        self,
        kind: type[R],
        index: str,
        *,
        since: float = -math.inf,
        up_to: float = math.inf,
        limit: int | None = None,
    ) -> list[R]:
        rows = await self._rows(Span(kind.table, index, since, up_to), limit)
        return [self._load(kind, row) for row in rows]

    async def count(self, kind: type[Record], index: str) -> int:
        return await self._backend.count(Span(kind.table, index, -math.inf, math.inf))

    async def _rows(self, span: Span, limit: int | None) -> list[Row]:
        return await self._backend.scan(span, limit)

    def _load(self, kind: type[R], row: Row) -> R:
        return kind.model_validate_json(row.json)


class Transaction(Reader):
    """Remembers what it read, and holds its writes until the commit.

    A record that is put without having been read must be new. `scan` gives this transaction's
    copy of each record that it lists, but lists only what was committed before.
    """

    def __init__(self, backend: Backend, now: datetime) -> None:
        super().__init__(backend)
        self.now = now
        self.expected = Expected({}, {})
        self.written: dict[Key, Record | None] = {}

    async def find(self, kind: type[R], id: str) -> R | None:
        key = Key(kind.table, id)
        if key in self.written:
            return cast(R | None, self.written[key])
        record = await super().find(kind, id)
        self.expected.revisions.setdefault(key, ABSENT)
        return record

    def put(self, record: Record) -> None:
        key = Key(record.table, record.id)
        self.expected.revisions.setdefault(key, ABSENT)
        self.written[key] = record

    def delete(self, record: Record) -> None:
        self.written[Key(record.table, record.id)] = None

    async def _rows(self, span: Span, limit: int | None) -> list[Row]:
        rows = await super()._rows(span, limit)
        if limit is None:
            self.expected.sizes.setdefault(span, len(rows))
        return rows

    def _load(self, kind: type[R], row: Row) -> R:
        key = Key(kind.table, row.id)
        self.expected.revisions.setdefault(key, row.revision)
        return cast(R, self.written.get(key)) or super()._load(kind, row)


class Store(Reader):
    def __init__(self, backend: Backend, clock: Clock = system_clock) -> None:
        super().__init__(backend)
        self.backend = backend
        self.clock = clock
        # Taking turns spares this process conflicts with itself; revisions guard against others.
        self._turn = asyncio.Lock()
        self._watchers: dict[str, WeakSet[asyncio.Event]] = defaultdict(WeakSet)

    async def run(
        self,
        change: Callable[Concatenate[Transaction, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Apply `change` whole or not at all. It may run again, so it touches only the store."""
        async with self._turn:
            for conflicts in range(MAX_CONFLICTS):
                tx = Transaction(self._backend, self.clock())
                with suppress(Conflict):
                    try:
                        result = await change(tx, *args, **kwargs)
                    except (Refused, LookupError):
                        # It may have read half of another process's commit.
                        await self._backend.commit(tx.expected, [])
                        raise
                    if tx.written:
                        await asyncio.shield(self._commit(tx))
                    return result
                await self.require_lease()
                await asyncio.sleep(random.uniform(0, conflicts / 500))
        raise Conflict(f"Gave up on {list(tx.written)[:5]}")

    async def require_lease(self) -> None:
        if fence := FENCE.get():
            row = await self._backend.read(fence.key)
            if row is None or row.revision != fence.revision:
                raise LeaseLost(fence.key.id)

    async def changes(self, kind: type[Record], *, every: float) -> AsyncIterator[None]:
        """Yield now, after each write to `kind`, and `every` so many seconds for other writers."""
        changed = asyncio.Event()
        self._watchers[kind.table].add(changed)
        while True:
            changed.clear()
            yield
            with suppress(TimeoutError):
                async with asyncio.timeout(every):
                    await changed.wait()

    async def listen(self) -> None:
        await self._backend.listen(self._wake)

    async def _commit(self, tx: Transaction) -> None:
        if fence := FENCE.get():
            tx.expected.revisions[fence.key] = fence.revision
        writes = [
            Write(key, record.model_dump_json(), record.indexes())
            if record
            else Write(key, None, {})
            for key, record in tx.written.items()
        ]
        await self._backend.commit(tx.expected, writes)
        for table in {key.table for key in tx.written}:
            self._wake(table)

    def _wake(self, table: str) -> None:
        for watcher in self._watchers[table]:
            watcher.set()
