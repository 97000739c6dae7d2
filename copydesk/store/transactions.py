"""Reading records, and changing several at once with optimistic concurrency."""

import asyncio
import math
import random
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from contextvars import ContextVar
from datetime import datetime
from functools import lru_cache, partial
from itertools import count
from time import monotonic
from typing import Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakSet

from copydesk.clock import Clock, system_clock
from copydesk.errors import Refused
from copydesk.store.backend import (
    ABSENT,
    Backend,
    Conflict,
    Expected,
    IndexRange,
    Key,
    Row,
    Unavailable,
    Write,
)
from copydesk.store.fence import FENCE, LeaseLost
from copydesk.store.outage import OutageLog, pause_after
from copydesk.store.records import Record
from copydesk.store.watching import Watcher

R = TypeVar("R", bound=Record)
T = TypeVar("T")
U = TypeVar("U")
P = ParamSpec("P")

MAX_CONFLICTS = 50
# More records than this are parsed or written out on a thread, so that acks need not wait.
MANY_RECORDS = 256
# A long transaction rests between its reads, for the same reason.
_WORK_SECONDS, _REST_SECONDS = 0.01, 0.002
# In records. Only an import, or a change to a whole calendar, writes more.
_HUGE_COMMIT = 2000
# In characters of JSON.
_SLOW_TO_PARSE, _LARGE_RECORD = 50_000, 2_000_000
# False where a person is waiting, who should hear at once that the store cannot be written.
WAITS = ContextVar("waits", default=True)


class _Stint:
    """Long work on the event loop, which lets others have a turn now and then."""

    def __init__(self) -> None:
        self._rested_at = monotonic()

    async def rest_if_due(self) -> None:
        if monotonic() - self._rested_at > _WORK_SECONDS:
            await asyncio.sleep(_REST_SECONDS)
            self._rested_at = monotonic()


class StoreReader:
    """Read-only access to the store. A `Store` and a `Transaction` are both one."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def find(self, kind: type[R], id: str) -> R | None:
        row = await self._backend.read(Key(kind.table, id))
        if row and len(row.json) > _LARGE_RECORD:
            # Reading it and parsing it each take a while, so others get a turn between them.
            await asyncio.sleep(_REST_SECONDS)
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
        backwards: bool = False,
    ) -> list[R]:
        rows = await self._rows(IndexRange(kind.table, index, since, up_to), limit, backwards)
        return await _each(partial(self._load, kind), rows)

    async def snapshot(self, kind: type[R], index: str) -> AsyncIterator[R]:
        """A long index as of one instant, with each record parsed only when its turn comes."""
        for row in await self._rows(
            IndexRange(kind.table, index, -math.inf, math.inf), None, False
        ):
            yield self._load(kind, row)

    async def count(self, kind: type[Record], index: str) -> int:
        return await self._backend.count(IndexRange(kind.table, index, -math.inf, math.inf))

    async def _rows(self, index_range: IndexRange, limit: int | None, backwards: bool) -> list[Row]:
        return await self._backend.scan(index_range, limit, backwards=backwards)

    def _load(self, kind: type[R], row: Row) -> R:
        is_worth_keeping = _SLOW_TO_PARSE < len(row.json) <= _LARGE_RECORD
        return cast(R, (_parsed_once if is_worth_keeping else _parsed)(kind, row.json))


class Transaction(StoreReader):
    """Remembers what it read, and holds its writes until the commit.

    A record that is put without having been read must be new. `scan` gives this transaction's
    copy of each record that it lists, but lists only what was committed before.
    """

    def __init__(self, backend: Backend, now: datetime) -> None:
        super().__init__(backend)
        self.now = now
        self.expected = Expected({}, {})
        self.written: dict[Key, Record | None] = {}
        self._stint = _Stint()

    async def find(self, kind: type[R], id: str) -> R | None:
        await self._stint.rest_if_due()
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

    def savepoint(self) -> Callable[[], None]:
        """Returns a function that drops whatever is written from now on."""
        kept = dict(self.written)

        def roll_back() -> None:
            self.written = dict(kept)

        return roll_back

    def delete(self, record: Record) -> None:
        self.written[Key(record.table, record.id)] = None

    async def _rows(self, index_range: IndexRange, limit: int | None, backwards: bool) -> list[Row]:
        rows = await super()._rows(index_range, limit, backwards)
        if limit is None:
            self.expected.sizes.setdefault(index_range, len(rows))
        return rows

    def _load(self, kind: type[R], row: Row) -> R:
        key = Key(kind.table, row.id)
        self.expected.revisions.setdefault(key, row.revision)
        return cast(R, self.written.get(key)) or super()._load(kind, row)


class Store(StoreReader):
    def __init__(
        self, backend: Backend, clock: Clock = system_clock, *, waits: bool = True
    ) -> None:
        super().__init__(backend)
        self._waits = waits
        self._outage = OutageLog()
        self.backend = backend
        self.clock = clock
        # The lock spares this process conflicts with itself; revisions guard against others.
        self._turn = asyncio.Lock()
        self._watchers: dict[str, WeakSet[Watcher]] = defaultdict(WeakSet)

    async def run(
        self,
        change: Callable[Concatenate[Transaction, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Apply `change` whole or not at all. It may run again, so it touches only the store."""
        for failures in count():
            try:
                return await self._in_turn(change, *args, **kwargs)
            except Unavailable as trouble:
                await self._wait_out(trouble, failures)
        raise AssertionError("unreachable")

    async def run_now(
        self,
        change: Callable[Concatenate[Transaction, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Like `run`, but first tries once ahead of the queue. For acks and reminders."""
        with suppress(Conflict, Unavailable):
            return await self._attempt(change, *args, **kwargs)
        return await self.run(change, *args, **kwargs)

    async def require_lease(self) -> None:
        """Call it before anything that cannot be undone. It also waits while the store is gone."""
        for failures in count():
            try:
                await self._check_lease()
                return
            except Unavailable as trouble:
                await self._wait_out(trouble, failures)

    def changes(self, kind: type[R], *, every: float) -> AsyncIterator[list[R] | None]:
        """Yield now, after each write to `kind`, and `every` so many seconds for other writers."""
        watcher = Watcher()
        self._watchers[kind.table].add(watcher)
        return cast(AsyncIterator[list[R] | None], watcher.rounds(every))

    async def queue(self, kind: type[R], index: str, *, every: float) -> AsyncIterator[list[R]]:
        """All of an index at each sweep, and between sweeps only what this process puts in it."""
        async for written in self.changes(kind, every=every):
            if written is None:
                yield await self.scan(kind, index)
            else:
                listed = [record for record in written if index in record.indexes()]
                yield sorted(listed, key=lambda record: (record.indexes()[index], record.id))

    async def listen(self) -> None:
        await self._backend.listen(self._wake)

    async def _in_turn(
        self,
        change: Callable[Concatenate[Transaction, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        async with self._turn:
            for conflicts in range(MAX_CONFLICTS):
                try:
                    return await self._attempt(change, *args, **kwargs)
                except Conflict as conflict:
                    over = conflict.args
                await self._check_lease()
                await asyncio.sleep(random.uniform(0, conflicts / 500))
        raise Conflict(f"Gave up on {over}")

    async def _check_lease(self) -> None:
        fence = FENCE.get()
        try:
            await self._backend.commit(Expected(dict([fence] if fence else []), {}), [])
        except Conflict:
            raise LeaseLost(fence and fence.key.id) from None

    async def _wait_out(self, trouble: Unavailable, failures: int) -> None:
        """Sleeps before a retry, or raises if the caller cannot wait."""
        if self._waits:
            self._outage.say(str(trouble))
        if not (self._waits and WAITS.get()):
            raise trouble
        await asyncio.sleep(pause_after(failures))

    async def _attempt(
        self,
        change: Callable[Concatenate[Transaction, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        tx = Transaction(self._backend, self.clock())
        try:
            result = await change(tx, *args, **kwargs)
        except (Refused, LookupError):
            # It may have read half of another commit.
            await self._backend.commit(tx.expected, [])
            raise
        if tx.written:
            commit = asyncio.create_task(self._commit(tx))
            # If the caller is cancelled meanwhile, nobody is left to hear of a conflict.
            commit.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.shield(commit)
        return result

    async def _commit(self, tx: Transaction) -> None:
        if fence := FENCE.get():
            tx.expected.revisions[fence.key] = fence.revision
        writes = await _each(_as_a_write, tx.written.items())
        await self._backend.commit(tx.expected, writes)
        self._outage.end("The store can be written again.")
        self._announce(tx.written)
        if len(writes) > _HUGE_COMMIT:
            await _let_go_of(writes, tx.written)

    def _announce(self, written: Mapping[Key, Record | None]) -> None:
        by_table: dict[str, dict[str, Record | None]] = defaultdict(dict)
        for key, record in written.items():
            by_table[key.table][key.id] = record
        for table, records in by_table.items():
            self._wake(table, records)

    def _wake(self, table: str, written: Mapping[str, Record | None] | None = None) -> None:
        for watcher in self._watchers[table]:
            watcher.wake(written)


def _parsed(kind: type[Record], json: str) -> Record:
    return kind.model_validate_json(json)


# A full brand kit is read several times for each post. Records are frozen, so one copy serves all.
_parsed_once = lru_cache(maxsize=8)(_parsed)


def _as_a_write(written: tuple[Key, Record | None]) -> Write:
    key, record = written
    if not record:
        return Write(key, None, {})
    return Write(key, record.model_dump_json(), record.indexes())


async def _let_go_of(writes: list[Write], written: dict[Key, Record | None]) -> None:
    """Freeing an import's records all at once would block the event loop for 0.1 s."""
    stint = _Stint()
    while writes:
        await stint.rest_if_due()
        del written[writes.pop().key]


async def _each(convert: Callable[[T], U], items: Collection[T]) -> list[U]:
    if len(items) > MANY_RECORDS:
        return await asyncio.to_thread(lambda: [convert(item) for item in items])
    # A few records can be large ones.
    converted, stint = [], _Stint()
    for item in items:
        await stint.rest_if_due()
        converted.append(convert(item))
    return converted
