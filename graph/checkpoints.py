"""Where a run in progress is kept. The store can rebuild whatever is lost here."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from copydesk.errors import SetupError
from copydesk.settings import CoreSettings
from copydesk.store import Record, Store, Transaction

Saver = BaseCheckpointSaver[Any]

_OUTAGE_SECONDS = 600


class ChosenSaver(Record):
    """The first choice is kept, so that no two processes look in different places."""

    table = "saver"
    id: str = "saver"
    kind: Literal["modules", "plain"]


def open_checkpoints(settings: CoreSettings, store: Store) -> AbstractAsyncContextManager[Saver]:
    if settings.redis_url:
        return _on_redis(settings.redis_url.get_secret_value(), store)
    return _on_sqlite(settings.copydesk_data_dir)


@asynccontextmanager
async def _on_sqlite(folder: Path) -> AsyncIterator[Saver]:
    async with AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.sqlite3")) as saver:
        await saver.setup()
        # Three times as fast, and safe against kill -9. What a power cut loses, the store rebuilds.
        await saver.conn.execute("PRAGMA synchronous = NORMAL")
        yield saver


@asynccontextmanager
async def _on_redis(url: str, store: Store) -> AsyncIterator[Saver]:
    from redis.asyncio.retry import Retry
    from redis.backoff import ConstantBackoff

    from copydesk.store.redis import connect

    async with connect(url, retry=Retry(ConstantBackoff(1), _OUTAGE_SECONDS)) as client:
        has_modules = await _has_modules(client)

        async def choose(tx: Transaction) -> str:
            if not (chosen := await tx.find(ChosenSaver, "saver")):
                tx.put(chosen := ChosenSaver(kind="modules" if has_modules else "plain"))
            return chosen.kind

        if await store.run(choose) == "plain":
            from langgraph_checkpoint_plainredis import AsyncRedisSaver as PlainSaver

            yield PlainSaver(client, prefix="copydesk:checkpoint")
        elif has_modules:
            from langgraph.checkpoint.redis.aio import AsyncRedisSaver

            async with AsyncRedisSaver(redis_client=client) as saver:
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
