import asyncio
import sqlite3
from contextlib import closing

import pytest

from copydesk.errors import Refused, SetupError
from copydesk.store import Record, Store
from copydesk.store.sqlite import FILE_NAME, open_sqlite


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
async def store(tmp_path):
    async with open_sqlite(tmp_path) as backend:
        yield Store(backend)


async def test_two_connections_lose_no_update(store, tmp_path):
    async with open_sqlite(tmp_path) as backend:
        stores = [store, Store(backend)] * 20
        await asyncio.gather(*(each.run(add, "a", "b") for each in stores))
    assert [(await store.get(Tally, id)).count for id in "ab"] == [40, 40]


async def test_a_change_runs_again_when_what_it_only_read_has_changed(store, tmp_path):
    seen = []
    async with open_sqlite(tmp_path) as backend:

        async def copy(tx):
            seen.append(await tx.find(Tally, "source"))
            if len(seen) == 1:
                await Store(backend).run(add, "source")
            await add(tx, "copy")

        await store.run(copy)
    assert seen == [None, Tally(id="source", count=1)]
    assert (await store.get(Tally, "copy")).count == 1


async def test_a_refused_change_writes_nothing(store):
    async def half(tx):
        await add(tx, "a")
        raise Refused("No.")

    with pytest.raises(Refused):
        await store.run(half)
    assert await store.find(Tally, "a") is None


async def test_an_index_follows_its_records(store):
    for id, amount in (("a", 5), ("b", 1), ("c", 3), ("d", 2), ("c", 1)):
        await store.run(add, id, amount=amount)
    assert [tally.id for tally in await store.scan(Tally, "odd")] == ["b", "a"]
    assert [tally.id for tally in await store.scan(Tally, "odd", up_to=4)] == ["b"]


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
