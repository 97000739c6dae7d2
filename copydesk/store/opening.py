"""Opens the store that the settings name, and migrates it when that is safe."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial

from copydesk.clock import Clock, system_clock
from copydesk.errors import SetupError
from copydesk.settings import CoreSettings
from copydesk.store.backend import FORMAT_VERSION, Database
from copydesk.store.migrations import migrate
from copydesk.store.older import OlderData
from copydesk.store.sqlite import FILE_NAME, open_sqlite
from copydesk.store.transactions import Store


@asynccontextmanager
async def open_store(
    settings: CoreSettings, clock: Clock = system_clock, *, take_over: bool = False
) -> AsyncIterator[Store]:
    """A bot takes over: it migrates older data at once, and on SQLite holds the folder's lock.

    A command migrates only if it writes, and never under an older bot. It does not wait for a
    store that cannot be written.
    """
    async with _open_database(settings) as database:
        if take_over:
            await migrate(database)
        if database.format == FORMAT_VERSION:
            yield Store(database, clock, waits=take_over)
        else:
            older = OlderData(database, partial(_migrate_if_unused, database))
            yield Store(older, clock, waits=False)


def has_a_store(settings: CoreSettings) -> bool:
    """Opening one would create it."""
    return bool(settings.redis_url) or (settings.copydesk_data_dir / FILE_NAME).exists()


def _open_database(settings: CoreSettings) -> AbstractAsyncContextManager[Database]:
    if settings.redis_url:
        from copydesk.store.redis import open_redis

        return open_redis(settings.redis_url.get_secret_value())
    return open_sqlite(settings.copydesk_data_dir)


async def _migrate_if_unused(database: Database) -> None:
    if database.format == FORMAT_VERSION:
        return
    async with database.unused() as is_unused:
        await database.read_format()
        if database.format < FORMAT_VERSION and not is_unused:
            raise SetupError(
                "An older Copydesk is running on this data, so nothing was changed. "
                "Stop or upgrade it, and try again."
            )
        await migrate(database)
