"""The store on plain Redis: a hash for each record, a sorted set for each index, and Lua."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from itertools import count
from typing import Any, TypeVar
from uuid import uuid4

import structlog
from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis

from copydesk.errors import SetupError
from copydesk.store.backend import (
    FORMAT_VERSION,
    Conflict,
    Expected,
    Key,
    Row,
    Span,
    Write,
    require_known_format,
)

T = TypeVar("T")

PREFIX = "copydesk:"
CONNECTIONS = 20
SECONDS = 30
# It is starting, failing over or full. None of those says that a command was wrong.
OUTAGES = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    TimeoutError,
    exceptions.ReadOnlyError,
    exceptions.OutOfMemoryError,
)

log = structlog.get_logger()


class RedisBackend:
    def __init__(self, client: Redis) -> None:
        self._client = client
        self._script = client.register_script(files(__package__).joinpath("redis.lua").read_text())
        self._me = uuid4().hex
        self._commits = count()

    async def read(self, key: Key) -> Row | None:
        name = f"{PREFIX}record:{key.table}:{key.id}"
        revision, body = await self._call("HMGET", name, "revision", "json")
        return Row(key.id, int(revision), body.decode()) if body else None

    async def scan(self, span: Span, limit: int | None, *, backwards: bool) -> list[Row]:
        rows = await self._lua(
            "scan", *_bounds(span), -1 if limit is None else limit, int(backwards)
        )
        return [Row(id.decode(), int(revision), body.decode()) for id, revision, body in rows]

    async def count(self, span: Span) -> int:
        index = f"{PREFIX}index:{span.table}:{span.name}"
        return int(await self._call("ZCOUNT", index, *_bounds(span)[2:]))

    async def commit(self, expected: Expected, writes: Sequence[Write]) -> None:
        # Scores are text, because Lua would round them.
        changes = [
            [*key, body or False, {name: repr(score) for name, score in indexes.items()}]
            for key, body, indexes in writes
        ]
        revisions = [[*key, revision] for key, revision in expected.revisions.items()]
        sizes = [[*_bounds(span), size] for span, size in expected.sizes.items()]
        # With its token, a commit whose answer was lost can be sent again.
        token = f"{self._me}:{next(self._commits)}"
        payload = json.dumps([revisions, sizes, changes], ensure_ascii=False)
        if not await self._lua("commit", token, self._me, payload):
            raise Conflict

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
                await messages.subscribe(f"{PREFIX}changes")
                while True:
                    if message := await messages.get_message(timeout=SECONDS / 2):
                        writer, *tables = message["data"].decode().split()
                        for table in tables if writer != self._me else ():
                            on_change(table)

        await _patiently(subscribe, seconds=None)

    async def read_file(self, name: str) -> bytes | None:
        content: bytes | None = await self._call("HGET", f"{PREFIX}files", name)
        return content

    async def write_file(self, name: str, content: bytes) -> None:
        await self._call("HSET", f"{PREFIX}files", name, content)

    async def file_names(self) -> list[str]:
        return [name.decode() for name in await self._call("HKEYS", f"{PREFIX}files")]

    async def _call(self, *command: object) -> Any:
        return await _patiently(lambda: self._client.execute_command(*command))  # type: ignore[no-untyped-call]

    async def _lua(self, *arguments: str | int) -> Any:
        return await _patiently(lambda: self._script(args=[PREFIX, *arguments]))


@asynccontextmanager
async def connect(url: str, **options: Any) -> AsyncIterator[Redis]:
    """The default pool raises when it is full. This one waits."""
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=CONNECTIONS,
            timeout=None,
            # On Python 3.11 the client's own timeout can swallow a cancellation.
            socket_timeout=None,
            socket_keepalive=True,
            socket_connect_timeout=5,
            protocol=2,
            **options,
        )
    except ValueError:
        raise SetupError("REDIS_URL: should look like redis://:PASSWORD@HOST:6379/0.") from None
    async with Redis.from_pool(pool) as client:
        yield client


@asynccontextmanager
async def open_redis(url: str) -> AsyncIterator[RedisBackend]:
    async with connect(url) as client:
        try:
            async with asyncio.timeout(SECONDS):
                await client.set(f"{PREFIX}format", FORMAT_VERSION, nx=True)
                version = int(await client.get(f"{PREFIX}format") or 0)
        except exceptions.AuthenticationError:
            raise SetupError("REDIS_URL: Redis refused its password.") from None
        except (exceptions.RedisError, OSError) as error:
            raise SetupError(f"REDIS_URL: cannot use Redis. {error}") from None
        require_known_format(version, "The data in Redis")
        yield RedisBackend(client)


async def _patiently(command: Callable[[], Awaitable[T]], seconds: float | None = SECONDS) -> T:
    """Waits out an outage. Meanwhile nothing is acknowledged, so nothing is lost."""
    for failures in count():
        try:
            async with asyncio.timeout(seconds):
                return await command()
        except OUTAGES as error:
            if failures % 30 == 1:
                log.warning("waiting for Redis", reason=type(error).__name__)
            await asyncio.sleep(min(0.05 * 2 ** min(failures, 5), 1))
    raise AssertionError("unreachable")


def _bounds(span: Span) -> tuple[str, str, str, str]:
    return span.table, span.name, repr(span.since), repr(span.up_to)
