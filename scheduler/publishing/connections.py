"""The host's keys, as publishers. It asks each service whose they are, and whether they work."""

import asyncio
from collections import defaultdict
from datetime import datetime, timedelta

import aiohttp
import structlog

from copydesk.accounts.connecting import set_connections
from copydesk.accounts.records import AccountsCard, Connection
from copydesk.store import Store
from copydesk.store.fence import LeaseLost
from scheduler.publishers import Accounts, Failed, Publisher, connect
from scheduler.publishers.buffer import Buffer
from scheduler.publishers.buffer_key import BufferKey, Withheld
from scheduler.publishers.counts import Counter
from scheduler.publishing import credentials

# Also the least time between two checks that people cause by looking at their accounts.
LOOK_EVERY = timedelta(minutes=10)

log = structlog.get_logger()


class Connections:
    def __init__(
        self,
        store: Store,
        key_sets: dict[str, Accounts],
        session: aiohttp.ClientSession,
        sweep_seconds: float,
        *,
        hosts_pictures: bool,
    ) -> None:
        """`key_sets` has the plain settings under "", and each further set under its name."""
        self._store = store
        self._sweep_seconds = sweep_seconds
        self._hosts_pictures = hosts_pictures
        self._publishers: dict[str, Publisher] = {}
        self._buffer_keys: dict[str, BufferKey] = {}
        for name, keys in key_sets.items():
            prefix = name and f"{name}:"
            self._publishers |= {prefix + on: each for on, each in connect(keys, session).items()}
            if keys.buffer_api_key:
                self._buffer_keys[f"{prefix}buffer"] = BufferKey(keys, session)
        self._channels: dict[str, Buffer] = {}
        # When this process last asked about each, and those whose owner it has learnt.
        self._asked_at: dict[str, datetime] = {}
        self._identities: dict[str, str] = {}
        self._troubles: dict[str, str] = {}
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def record(self) -> None:
        """At start, before any draft is shown. It calls no service."""
        given = [
            Connection(id=id, network=id.rpartition(":")[2], service=publisher.name)
            for id, publisher in self._publishers.items()
        ] + [
            Connection(id=id, network="", service=Buffer.name, takes_pictures=self._hosts_pictures)
            for id in self._buffer_keys
        ]
        await self._store.run(set_connections, given)

    async def run(self) -> None:
        ids, look_at = [*self._publishers, *self._buffer_keys], self._store.clock()
        async for _ in self._store.changes(AccountsCard, every=self._sweep_seconds):
            now, shown = self._store.clock(), await credentials.last_shown(self._store)
            due = {
                id
                for id in ids
                if id not in self._asked_at or (shown and shown > self._asked_at[id] + LOOK_EVERY)
            }
            if is_time := now >= look_at:
                due |= await credentials.needed_soon(self._store, now)
            await asyncio.gather(*map(self._check_in_turn, due.intersection(ids)))
            if is_time:
                await self._store.run(credentials.warn)
                look_at = now + LOOK_EVERY

    async def identify(self, id: str) -> None:
        """Learns whose keys they are, unless this process knows. It comes before `publisher`."""
        async with self._locks[id]:
            if id in self._publishers and id not in self._identities:
                await self._check(id)

    def publisher(self, id: str, service: str, identity: str) -> Publisher:
        """Only if it still reaches the account that a post was approved for."""
        key, _, channel = id.partition("/")
        if channel and key in self._buffer_keys:
            # The call itself names the channel.
            return self._channels.setdefault(id, Buffer(self._buffer_keys[key], channel))
        publisher = self._publishers.get(id)
        if publisher is None or publisher.name != service:
            raise Failed(f"{service} is no longer connected.")
        if id not in self._identities:
            raise Failed(self._troubles[id])
        if identity not in ("", self._identities[id]):
            raise Failed(f"The keys for {service} now belong to another account.")
        return publisher

    async def learn_of(self, id: str) -> None:
        """Like `identify`. A first check of a Buffer key also says what is left to spend."""
        key = id.partition("/")[0]
        async with self._locks[key]:
            if key in self._buffer_keys and key not in self._asked_at:
                await self._check(key)
        await self.identify(id)

    def counter(self, id: str) -> Counter | None:
        """None if no such keys are given, or their service gives no figures."""
        key, _, channel = id.partition("/")
        if channel and key in self._buffer_keys:
            return Buffer(self._buffer_keys[key], channel)
        publisher = self._publishers.get(id)
        return publisher if isinstance(publisher, Counter) else None

    async def _check_in_turn(self, id: str) -> None:
        async with self._locks[id]:
            await self._check(id)

    async def _check(self, id: str) -> None:
        run, self._asked_at[id] = self._store.run, self._store.clock()
        try:
            if key := self._buffer_keys.get(id):
                await run(credentials.note_channels, id, await key.channels())
            else:
                identity = await self._publishers[id].check()
                await run(credentials.note_identity, id, identity)
                self._identities[id] = identity.id
        except Withheld:
            pass
        except LeaseLost:
            raise
        except Exception as error:
            if not isinstance(error, Failed):
                log.exception("a check of keys failed", connection=id)
            trouble = str(error) if isinstance(error, Failed) else "Its keys could not be checked."
            self._troubles[id] = trouble
            await run(credentials.note_trouble, id, trouble)
