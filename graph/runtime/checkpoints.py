"""LangGraph's checkpoints of turns in progress. The store can rebuild whatever is lost here."""

import asyncio
import sqlite3
from abc import abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from itertools import count
from pathlib import Path
from random import SystemRandom
from typing import Any, Literal, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from copydesk.errors import SetupError
from copydesk.settings import CoreSettings
from copydesk.store import Record, Store, Transaction
from copydesk.store.outage import OutageLog, pause_after
from copydesk.store.sqlite_file import cannot_write, is_about_the_disk

T = TypeVar("T")
Saver = BaseCheckpointSaver[Any]


class ChosenSaver(Record):
    """The first choice is kept, so that no two processes look in different places."""

    table = "saver"
    id: str = "saver"
    kind: Literal["modules", "plain"]


class _Patient(Saver):
    """Waits out an outage until the checkpoint can be written, as the store does."""

    @abstractmethod
    def is_an_outage(self, error: Exception) -> bool: ...

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await self._patiently(partial(super().aput, *args, **kwargs))

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await self._patiently(partial(super().aput_writes, *args, **kwargs))

    async def adelete_thread(self, thread_id: str) -> None:
        await self._patiently(partial(super().adelete_thread, thread_id))

    async def _patiently(self, write: Callable[[], Awaitable[T]]) -> T:
        for failures in count():
            try:
                return await write()
            except Exception as error:
                if not self.is_an_outage(error):
                    raise
            await asyncio.sleep(pause_after(failures))
        raise AssertionError("unreachable")


def open_checkpoints(settings: CoreSettings, store: Store) -> AbstractAsyncContextManager[Saver]:
    if settings.redis_url:
        return _on_redis(settings.redis_url.get_secret_value(), store)
    return _on_sqlite(settings.copydesk_data_dir)


@asynccontextmanager
async def _on_sqlite(folder: Path) -> AsyncIterator[Saver]:
    outage = OutageLog()

    class SqliteSaver(_Patient, AsyncSqliteSaver):
        def is_an_outage(self, error: Exception) -> bool:
            if is_one := isinstance(error, sqlite3.OperationalError) and is_about_the_disk(error):
                outage.say(str(cannot_write(error)))
            return is_one

    async with SqliteSaver.from_conn_string(str(folder / "checkpoints.sqlite3")) as saver:
        await saver.setup()
        # Three times as fast, and safe against kill -9. What a power cut loses, the store rebuilds.
        await saver.conn.execute("PRAGMA synchronous = NORMAL")
        try:
            yield saver
        finally:
            # A cancelled run goes on writing for a moment. Cut off, a write would keep the file
            # locked until its cursor is collected.
            async with saver.lock:
                await saver.conn.rollback()
                await saver.conn.close()


@asynccontextmanager
async def _on_redis(url: str, store: Store) -> AsyncIterator[Saver]:
    from redis.asyncio.retry import Retry
    from redis.backoff import ConstantBackoff
    from redis.exceptions import RedisError

    from copydesk.store import redis_connections as connections

    outage = OutageLog()

    def is_an_outage(error: Exception) -> bool:
        words = connections.why_refused(error)
        if isinstance(error, connections.NO_ANSWER):
            words = connections.why_no_answer(error)
        if words:
            outage.say(words)
        return bool(words)

    for_ever = Retry(ConstantBackoff(1), -1, (RedisError,), is_an_outage)
    async with connections.connect(url, connections.FOR_CHECKPOINTS, retry=for_ever) as client:
        has_modules = await _has_modules(client)

        async def choose(tx: Transaction) -> str:
            if not (chosen := await tx.find(ChosenSaver, "saver")):
                tx.put(chosen := ChosenSaver(kind="modules" if has_modules else "plain"))
            return chosen.kind

        if await store.run(choose) == "plain":
            from langgraph_checkpoint_plainredis import AsyncRedisSaver as CountingSaver

            # It stores a value under its version. If versions were only counted, a process that
            # froze and was replaced would write over its successor's values.
            class PlainSaver(CountingSaver):
                def get_next_version(self, current: float | None, channel: None) -> float:
                    return int(current or 0) + 1 + SystemRandom().random()

            yield PlainSaver(client, prefix="copydesk:checkpoint")
        elif has_modules:
            from langgraph.checkpoint.redis.aio import AsyncRedisSaver

            # It looks for errors in its pipelines itself, where the client's retry cannot see them.
            class ModulesSaver(_Patient, AsyncRedisSaver):
                def is_an_outage(self, error: Exception) -> bool:
                    return is_an_outage(error)

            async with ModulesSaver(redis_client=client) as saver:
                yield saver
        else:
            raise SetupError(
                "REDIS_URL: this Redis no longer has the JSON and Search modules. Load them, or "
                "move to another with `copydesk backup` and `copydesk restore`."
            )


async def _has_modules(client: Any) -> bool:
    from redis.exceptions import ResponseError

    try:
        await client.execute_command("FT._LIST")
        await client.execute_command("JSON.GET", "copydesk:probe")
    except ResponseError:
        return False
    # Search works only in database 0.
    return not client.connection_pool.connection_kwargs.get("db")
