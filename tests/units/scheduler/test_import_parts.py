"""A long calendar file is stored in parts, and comes back whole."""

from datetime import date

import pytest

from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from scheduler.files import parts
from scheduler.files.dropped import Import, Source
from scheduler.files.parsing import open_calendar


def dropped(day):
    rows = "".join(f"{day},{'x' if n % 7 else 'Myspace'},Post {n}\n" for n in range(40))
    table = open_calendar(f"Date,Network,Text\n{rows}".encode(), "plan.csv")
    source = Source(table=table, zone="UTC", today=date(2027, 1, 1))
    return Import(id="file", thread="C1:1.0", name="plan.csv").read_from(source)


@pytest.mark.parametrize("day", ["2027-04-05", "05/04/2027"], ids=["plain", "ambiguous"])
async def test_it_comes_back_whole_and_leaves_no_part_once_it_is_closed(day, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_CHARACTERS", 1000)
    file = dropped(day)

    async def close(tx):
        whole = await parts.get_whole(tx, "file")
        await parts.put_in_parts(tx, whole.but(source=None, sheet=None, readings={}))

    async with open_sqlite(tmp_path) as backend:
        store = Store(backend)
        await store.run(parts.put_in_parts, file)
        first = await store.get(Import, "file")
        assert len(first.source.table.lines) < 6
        assert first.readings.keys() == file.readings.keys(), "its card can be drawn from it alone"
        assert (await parts.get_whole(store, "file")).but(more_parts=0) == file
        await store.run(close)
        assert [write.key for write in await backend.dump()] == [("import", "file")]
