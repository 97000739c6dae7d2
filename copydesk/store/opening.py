from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from copydesk.clock import Clock, system_clock
from copydesk.settings import CoreSettings
from copydesk.store.sqlite import FILE_NAME, open_sqlite
from copydesk.store.transactions import Store


@asynccontextmanager
async def open_store(settings: CoreSettings, clock: Clock = system_clock) -> AsyncIterator[Store]:
    if settings.redis_url:
        from copydesk.store.redis import open_redis

        async with open_redis(settings.redis_url.get_secret_value()) as redis:
            yield Store(redis, clock)
    else:
        async with open_sqlite(settings.copydesk_data_dir) as sqlite:
            yield Store(sqlite, clock)


def has_a_store(settings: CoreSettings) -> bool:
    """Opening one would create it."""
    return bool(settings.redis_url) or (settings.copydesk_data_dir / FILE_NAME).exists()
