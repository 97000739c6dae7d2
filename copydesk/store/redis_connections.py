"""Connections to Redis: few of them, and plain words when it will not serve."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from itertools import count
from types import NoneType
from typing import Any, Self

from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection, Connection, parse_url

from copydesk.errors import SetupError
from copydesk.store.outage import OutageLog, pause_after

# A process opens ten at most, so that two of them fit on a plan that allows twenty.
FOR_THE_STORE = 4  # One of them listens for changes.
FOR_CHECKPOINTS = 1
FOR_EACH_POOL_OF_JOBS = 2  # Docket uses two such pools, and one more connection besides.

NO_ANSWER = (exceptions.ConnectionError, exceptions.TimeoutError, TimeoutError)
TOO_MANY_CLIENTS = (
    "Redis refused a connection, as it does when it has as many clients as it allows. Each "
    "Copydesk process needs up to 10. Stop other clients, or raise maxclients."
)
_HUNG_UP = (ConnectionResetError, BrokenPipeError, NoneType)
# By the code of the error. Each of these comes before anything is written.
_REFUSALS = {
    "OOM": "Redis is out of memory. Raise maxmemory, or move to a larger plan.",
    "READONLY": "Redis is read-only. Point REDIS_URL at the primary.",
    "MASTERDOWN": "Redis is a replica that has lost its primary. Point REDIS_URL at the primary.",
    "MISCONF": "Redis cannot write to its disk. Free some space there.",
    "NOREPLICAS": "Redis has too few replicas to accept a write. See min-replicas-to-write.",
    "BUSY": "Redis is busy with a long script.",
}


def why_refused(error: Exception) -> str | None:
    """None unless the fault is Redis's state, so that the same command will work later."""
    return _REFUSALS.get(getattr(error, "status_code", None) or "")


def why_no_answer(error: Exception) -> str:
    if isinstance(error, exceptions.MaxClientsReachedError):
        return TOO_MANY_CLIENTS
    if isinstance(error, exceptions.AuthenticationError):
        return "Redis refused its password."
    return "Redis does not answer. Work waits until it does."


class _NamesRefusals(AbstractConnection):
    """Redis hangs up as it says why, so its words are often lost, and over TLS always."""

    async def connect_check_health(self, *args: Any, **options: Any) -> None:
        try:
            await super().connect_check_health(*args, **options)
        except exceptions.ConnectionError as error:
            cause = error.__cause__ or error.__context__
            if type(error) is exceptions.ConnectionError and isinstance(cause, _HUNG_UP):
                raise exceptions.MaxClientsReachedError(str(error)) from error
            raise


@cache
def _naming_refusals(transport: type) -> type:
    return type(transport.__name__, (_NamesRefusals, transport), {})


class Pool(BlockingConnectionPool):
    """The default pool raises when it is full. This one waits."""

    @classmethod
    def of(cls, url: str, size: int, **options: Any) -> Self:
        defaults = {
            # On Python 3.11 the client's own timeout can swallow a cancellation.
            "socket_timeout": None,
            "socket_keepalive": True,
            "socket_connect_timeout": 5,
            "protocol": 2,
        }
        try:
            given: dict[str, Any] = {**defaults, **parse_url(url), **options}
        except ValueError:
            raise SetupError("REDIS_URL: should look like redis://:PASSWORD@HOST:6379/0.") from None
        transport = _naming_refusals(given.get("connection_class", Connection))
        given.update(connection_class=transport, max_connections=size, timeout=None)
        return cls(**given)

    def get_available_connection(self) -> AbstractConnection:
        # The last is taken. One that was refused must not hide those that are open.
        self._available_connections.sort(key=lambda connection: connection.is_connected)
        return super().get_available_connection()  # type: ignore[no-untyped-call, no-any-return]


class PatientPool(Pool):
    """Also waits when Redis has too many clients, for a user that would not try again."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._outage = OutageLog()

    async def get_connection(self, *_: Any, **__: Any) -> AbstractConnection:
        for failures in count():
            try:
                return await super().get_connection()  # type: ignore[no-untyped-call, no-any-return]
            except exceptions.MaxClientsReachedError:
                self._outage.say(TOO_MANY_CLIENTS)
                await asyncio.sleep(pause_after(failures))
        raise AssertionError("unreachable")


@asynccontextmanager
async def connect(url: str, size: int = FOR_THE_STORE, **options: Any) -> AsyncIterator[Redis]:
    async with Redis.from_pool(Pool.of(url, size, **options)) as client:
        yield client
