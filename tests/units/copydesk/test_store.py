import asyncio
import contextvars
import sqlite3
from contextlib import closing

import pytest

from bot.settings import Settings
from copydesk.errors import Refused, SetupError
from copydesk.store import Record
from copydesk.store.durability import durability_warnings
from copydesk.store.fence import LeaseLost
from copydesk.store.leases import seize_lease
from copydesk.store.opening import open_store
from copydesk.store.redis_connections import connect
from copydesk.store.sqlite import FILE_NAME, open_sqlite
from copydesk.store.transactions import MANY_RECORDS
from copydesk.store.watching import MOST_KEPT
from tests.conftest import on_every_store, on_redis


class Tally(Record):
    table = "tally"
    count: int = 0

    def indexes(self):
        return {"odd": self.count} if self.count % 2 else {}


async def add(tx, *ids, amount=1):
    for id in ids:
        tally = await tx.find(Tally, id) or Tally(id=id)
        tx.put(tally.but(count=tally.count + amount))


@pytest.fixture
def settings(tmp_path, redis):
    return Settings(_env_file=None, copydesk_data_dir=tmp_path, redis_url=redis and redis.url)


@pytest.fixture
async def store(settings):
    async with open_store(settings) as store:
        yield store


@pytest.fixture
async def other(settings):
    async with open_store(settings) as store:
        yield store


@on_every_store
async def test_two_connections_lose_no_update(store, other):
    await asyncio.gather(*(each.run(add, "a", "b") for each in [store, other] * 20))
    assert [(await store.get(Tally, id)).count for id in "ab"] == [40, 40]


@on_every_store
@pytest.mark.parametrize(
    "read", [lambda tx: tx.find(Tally, "source"), lambda tx: tx.scan(Tally, "odd")]
)
async def test_a_change_runs_again_when_what_it_only_read_has_changed(store, other, read):
    seen = []

    async def copy(tx):
        seen.append(bool(await read(tx)))
        if len(seen) == 1:
            await other.run(add, "source")
        await add(tx, "copy")

    await store.run(copy)
    assert seen == [False, True]
    assert (await store.get(Tally, "copy")).count == 1


@on_every_store
async def test_any_id_score_and_file_come_back_whole_and_a_deleted_record_is_gone(store):
    odd = Tally(id='长:"\\/ 🫶\u2028', count=2**52 + 1)
    await store.run(add, odd.id, amount=odd.count)
    assert await store.scan(Tally, "odd", since=odd.count, up_to=odd.count) == [odd]
    assert [write.indexes for write in await store.backend.dump()] == [{"odd": odd.count}]
    await store.backend.write_file("a.png", bytes(range(256)))
    assert await store.backend.read_file("a.png") == bytes(range(256))

    async def delete(tx):
        tx.delete(await tx.get(Tally, odd.id))

    await store.run(delete)
    assert (await store.count(Tally, "odd"), await store.backend.dump()) == (0, [])


@on_every_store
async def test_a_holder_whose_lease_was_taken_has_its_writes_refused(store, other):
    async with seize_lease(store, "thread"):
        await store.run(add, "a")
        await asyncio.create_task(take(other), context=contextvars.Context())
        with pytest.raises(LeaseLost):
            await store.run(add, "a")
    assert (await store.get(Tally, "a")).count == 1


async def take(store):
    async with seize_lease(store, "thread"):
        pass


@on_redis
async def test_a_change_waits_out_a_restart_of_redis_and_a_newer_format_is_refused(
    store, redis, settings
):
    await store.run(add, "a")
    await redis.kill()
    adding = asyncio.create_task(store.run(add, "a"))
    await redis.start()
    await adding
    assert (await store.get(Tally, "a")).count == 2

    async with connect(redis.url) as client:
        await client.set("copydesk:format", 99)
        with pytest.raises(SetupError, match="newer"):
            async with open_store(settings):
                pass
        assert await client.get("copydesk:format") == b"99"


@on_redis
async def test_a_redis_that_evicts_or_forgets_is_named(redis, settings):
    assert await durability_warnings(settings) == []
    async with connect(redis.url) as client:
        await client.config_set("maxmemory-policy", "allkeys-lru", "appendonly", "no")
    evicts, forgets = await durability_warnings(settings)
    assert "allkeys-lru" in evicts
    assert "appendonly" in forgets


async def test_a_temporary_disk_is_named(settings):
    assert "temporary disk" in (await durability_warnings(settings))[0]


@on_every_store
async def test_a_refused_change_writes_nothing(store):
    async def half(tx):
        await add(tx, "a")
        raise Refused("No.")

    with pytest.raises(Refused):
        await store.run(half)
    assert await store.find(Tally, "a") is None


@on_every_store
async def test_an_index_follows_its_records(store):
    for id, amount in (("a", 5), ("b", 1), ("c", 3), ("d", 2), ("c", 1)):
        await store.run(add, id, amount=amount)
    assert [tally.id for tally in await store.scan(Tally, "odd")] == ["b", "a"]
    assert [tally.id for tally in await store.scan(Tally, "odd", up_to=4)] == ["b"]
    assert [tally.id for tally in await store.scan(Tally, "odd", limit=1)] == ["b"]


async def test_a_newer_or_damaged_store_is_refused_untouched(tmp_path):
    path = tmp_path / FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    for content, cause in ((path.read_bytes(), "newer"), (b"not a database" * 99, "cannot open")):
        path.write_bytes(content)
        with pytest.raises(SetupError, match=cause):
            async with open_sqlite(tmp_path):
                pass
        assert path.read_bytes() == content


@on_every_store
@pytest.mark.parametrize("limit", [2, 280, None])
async def test_a_scan_backwards_begins_at_the_end(store, limit):
    for amount in (1, 3, 5):
        await store.run(add, *(f"{amount}-{n}" for n in range(150)), amount=amount)
    forwards = await store.scan(Tally, "odd", up_to=3)
    found = await store.scan(Tally, "odd", up_to=3, limit=limit, backwards=True)
    assert found == forwards[::-1][:limit]


@on_every_store
async def test_many_records_are_committed_and_read_as_a_few_are(store):
    ids = [f"{number:04}" for number in range(MANY_RECORDS + 1)]
    await store.run(add, *ids)

    async def add_two(tx):
        for tally in await tx.scan(Tally, "odd"):
            tx.put(tally.but(count=tally.count + 2))

    await store.run(add_two)
    assert await store.scan(Tally, "odd") == [Tally(id=id, count=3) for id in ids]


async def test_a_loop_reads_its_index_rather_than_keep_a_flood_of_writes(store):
    rounds = store.changes(Tally, every=3600)
    await anext(rounds)
    await store.run(add, "one")
    assert await anext(rounds) == [Tally(id="one", count=1)]
    for batch in "ab":
        await store.run(add, *(f"{batch}{n}" for n in range(MOST_KEPT // 2 + 1)))
    assert await anext(rounds) is None
