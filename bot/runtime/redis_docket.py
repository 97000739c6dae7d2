"""Docket, within its share of the connections to Redis."""

from datetime import timedelta
from typing import Any

from docket import Docket
from docket._redis import RedisConnection
from docket._redis_connection import docket_connection
from redis.asyncio import ConnectionPool

from copydesk.store.backend import FORMAT_VERSION
from copydesk.store.redis_connections import FOR_EACH_POOL_OF_JOBS, PatientPool


class RedisDocket(Docket):
    """Docket's own pools open a connection for each job, and raise when they are capped.

    It takes no pool as an argument, so this reaches inside it. Its version is pinned.
    """

    def __init__(self, url: str) -> None:
        # A worker of an older format must not take these jobs, which it cannot do.
        super().__init__(f"copydesk:{FORMAT_VERSION}:jobs", url=url, execution_ttl=timedelta(0))
        self._redis = _FewConnections(url)


class _FewConnections(RedisConnection):
    async def _connection_pool_from_url(
        self, decode_responses: bool = False, **protocol: Any
    ) -> ConnectionPool:
        pool = PatientPool.of(
            self.url, FOR_EACH_POOL_OF_JOBS, decode_responses=decode_responses, **protocol
        )
        pool.connection_class = docket_connection(pool.connection_class)  # type: ignore[arg-type]
        return pool
