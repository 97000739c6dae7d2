"""The store on plain Redis: a hash for each record, a sorted set for each index, and Lua."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from itertools import count
from typing import Any, TypeVar
from uuid import uuid4

from redis import exceptions
from redis.asyncio import Redis

from copydesk.errors import SetupError
from copydesk.store.backend import (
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
from copydesk.store.outage import OutageLog, pause_after
from copydesk.store.redis_connections import NO_ANSWER, connect, why_no_answer, why_refused

T = TypeVar("T")

MARK = "copydesk:format"
FILES = "copydesk:files"
ID = "copydesk:id"
SECONDS = 30
_LEFT_ALONE = f" {' '.join(OF_THE_INSTALLATION)} "
_GONE = (
    "The data in Redis was emptied or replaced. Nothing is saved or sent. "
    "Put it back, or stop Copydesk and restore a backup."
)


class RedisBackend:
    def __init__(self, client: Redis) -> None:
        self.format, self._id = FORMAT_VERSION, ""
        self._outage = OutageLog()
        self._client = client
        self._script = client.register_script(files(__package__).joinpath("redis.lua").read_text())
        self._me = uuid4().hex
        self._commits = count()

    async def read(self, key: Key) -> Row | None:
        name = f"{self._prefix}record:{key.table}:{key.id}"
        revision, body = await self._call("HMGET", name, "revision", "json")
        return Row(key.id, int(revision), body.decode()) if body else None

    async def scan(
        self, index_range: IndexRange, limit: int | None, *, backwards: bool
    ) -> list[Row]:
        rows = await self._lua(
            "scan", *_bounds(index_range), -1 if limit is None else limit, int(backwards)
        )
        return [Row(id.decode(), int(revision), body.decode()) for id, revision, body in rows]

    async def count(self, index_range: IndexRange) -> int:
        index = f"{self._prefix}index:{index_range.table}:{index_range.name}"
        return int(await self._call("ZCOUNT", index, *_bounds(index_range)[2:]))

    async def commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        revisions = [[*key, revision] for key, revision in expected.revisions.items()]
        sizes = [[*_bounds(index_range), size] for index_range, size in expected.sizes.items()]
        # With its token, a commit whose answer was lost can be sent again.
        token = f"{self._me}:{next(self._commits)}"
        payload = json.dumps([revisions, sizes, _changes(writes)], ensure_ascii=False)
        if not await self._lua("commit", token, self._me, payload):
            raise Conflict

    async def require_writable(self) -> None:
        await self._lua("probe")

    async def dump(self) -> list[Write]:
        return [
            Write(
                Key(*name.decode().split(":", 1)),
                body.decode(),
                {index: float(score) for index, score in dict(json.loads(indexes)).items()},
            )
            for name, body, indexes in await self._lua("dump")
        ]

    async def listen(self, on_change: Callable[[str], None]) -> None:
        async def subscribe() -> None:
            async with self._client.pubsub(ignore_subscribe_messages=True) as messages:
                await messages.subscribe(f"{self._prefix}changes")
                while True:
                    if message := await messages.get_message(timeout=SECONDS / 2):
                        writer, *tables = message["data"].decode().split()
                        for table in tables if writer != self._me else ():
                            on_change(table)

        await self._patiently(subscribe, seconds=None)

    async def read_file(self, name: str) -> bytes | None:
        content: bytes | None = await self._call("HGET", FILES, name)
        return content

    async def write_file(self, name: str, content: bytes) -> None:
        await self._call("HSET", FILES, name, content)

    async def file_names(self) -> list[str]:
        return [name.decode() for name in await self._call("HKEYS", FILES)]

    async def read_format(self) -> None:
        format, id = await self._call("MGET", MARK, ID)
        if not format:
            raise Unavailable(_GONE)
        self.format, self._id = int(format), (id or b"").decode()
        require_known_format(self.format, "The data in Redis")

    async def revisions(self) -> dict[Key, int]:
        rows = await self._lua("revisions", _LEFT_ALONE)
        return {Key(*name.decode().split(":", 1)): int(revision) for name, revision in rows}

    async def commit_migration(self, seen: dict[Key, int], writes: Sequence[Write]) -> None:
        by_name = {":".join(key): revision for key, revision in seen.items()}
        payload = json.dumps([by_name, len(seen), _changes(writes)], ensure_ascii=False)
        id = self._id or uuid4().hex
        today = FORMAT_VERSION, id, prefix_of(FORMAT_VERSION)
        if not await self._lua("migrate", *today, _LEFT_ALONE, payload):
            raise Conflict
        self.format, self._id = FORMAT_VERSION, id

    @asynccontextmanager
    async def unused(self) -> AsyncIterator[bool]:
        _, listeners = await self._call("PUBSUB", "NUMSUB", f"{self._prefix}changes")
        yield not listeners

    @property
    def _prefix(self) -> str:
        return prefix_of(self.format)

    async def _call(self, *command: object) -> Any:
        return await self._patiently(lambda: self._client.execute_command(*command))  # type: ignore[no-untyped-call]

    async def _lua(self, *arguments: str | int) -> Any:
        arguments = (MARK, ID, self.format, self._id, self._prefix, *arguments)
        return await self._patiently(lambda: self._script(args=arguments))

    async def _patiently(
        self, command: Callable[[], Awaitable[T]], seconds: float | None = SECONDS
    ) -> T:
        """Waits for an answer. Meanwhile nothing is acknowledged, so nothing is lost."""
        for failures in count():
            try:
                async with asyncio.timeout(seconds):
                    return await command()
            except NO_ANSWER as error:
                # One dropped connection is no outage.
                if failures or isinstance(error, exceptions.MaxClientsReachedError):
                    self._outage.say(why_no_answer(error))
            except exceptions.ResponseError as error:
                # A busy Redis refuses reads too, which have nobody to try them again.
                if error.status_code != "BUSY":
                    raise _explained(error) from None
                self._outage.say(str(_explained(error)))
            await asyncio.sleep(pause_after(failures))
        raise AssertionError("unreachable")


def prefix_of(format: int) -> str:
    """Each format has its own keys, so that an older process cannot write among newer records."""
    return "copydesk:" if format == 1 else f"copydesk:{format}:"


@asynccontextmanager
async def open_redis(url: str) -> AsyncIterator[RedisBackend]:
    async with connect(url) as client:
        try:
            async with asyncio.timeout(SECONDS):
                # Only then, so that a full or read-only Redis can still be backed up.
                if not await client.exists(MARK):
                    await client.msetnx({MARK: FORMAT_VERSION, ID: uuid4().hex})
        except (exceptions.AuthenticationError, exceptions.MaxClientsReachedError) as error:
            raise SetupError(f"REDIS_URL: {why_no_answer(error)}") from None
        except (exceptions.RedisError, OSError) as error:
            raise SetupError(
                f"REDIS_URL: cannot use Redis. {why_refused(error) or error}"
            ) from None
        backend = RedisBackend(client)
        await backend.read_format()
        yield backend


def _explained(error: exceptions.ResponseError) -> Exception:
    if error.status_code == "FORMAT_CHANGED":
        return FormatChanged()
    words = _GONE if error.status_code == "GONE" else why_refused(error)
    return Unavailable(words) if words else error


def _changes(writes: Sequence[Write]) -> list[list[object]]:
    # Scores are text, because Lua would round them.
    return [
        [*key, body or False, {name: repr(score) for name, score in indexes.items()}]
        for key, body, indexes in writes
    ]


def _bounds(index_range: IndexRange) -> tuple[str, str, str, str]:
    return index_range.table, index_range.name, repr(index_range.since), repr(index_range.up_to)
