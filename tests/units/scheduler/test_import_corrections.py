"""A second version of a sheet, against the posts that the first one brought."""

from datetime import UTC, datetime

import pytest

from copydesk.posts.post import Post
from copydesk.settings import CoreSettings
from copydesk.store.opening import open_store
from scheduler.files.export import export
from scheduler.files.imports import import_unasked
from tests.units.scheduler.test_importing import read

TEA = "2031-05-04 10:00,X,Our spring tea is back in teh shop"
CUPS = "2031-05-06 10:00,X,Six new cups came out of the kiln"
FRIDAY = "2031-05-09 10:00,X,Happy Friday!"
FIRST = [TEA, CUPS, FRIDAY]


@pytest.fixture
async def store(tmp_path):
    async with open_store(CoreSettings(copydesk_data_dir=tmp_path)) as store:
        await bring(store, FIRST, "may.csv")
        yield store


async def bring(store, rows, name="other.csv", as_new=False):
    data = rows if isinstance(rows, bytes) else "\n".join(["Date,Network,Text,Status", *rows])
    return await store.run(import_unasked, read(data, zone="UTC"), name, as_new)


async def calendar(store):
    posts = await store.scan(Post, "all")
    return [f"{p.at:%Y-%m-%d %H:%M},X,{p.text}" for p in posts if p.state == "draft" and not p.hold]


@pytest.mark.parametrize(
    "second",
    [
        [TEA.replace("teh", "the"), CUPS, FRIDAY],
        [TEA.replace("10:00", "11:00"), CUPS, FRIDAY],
        [TEA.replace("10:00", "11:00").replace("teh", "the"), CUPS, FRIDAY],
        ["2031-05-04 10:00,X,Something else", CUPS, FRIDAY],
        [row.replace("-05-0", "-05-1") for row in FIRST],
        [TEA, CUPS, FRIDAY, FRIDAY.replace("-09", "-16")],
        [TEA.replace("05-04", "05-06"), CUPS.replace("05-06", "05-04"), FRIDAY],
    ],
)
async def test_the_calendar_ends_as_the_sheet_has_it_and_can_go_back(store, second):
    await bring(store, second)
    assert await calendar(store) == sorted(second)
    again = await bring(store, second)
    assert (again.new, again.updates, again.known) == ([], [], len(second))
    await bring(store, FIRST)
    assert await calendar(store) == sorted(FIRST + second[3:])


async def test_one_corrected_row_is_enough(store):
    (update,) = (await bring(store, [TEA.replace("teh", "the")])).updates
    assert "“…back in teh shop” → “…back in the shop”" in update.described(update.post)


@pytest.mark.parametrize(
    "other",
    [
        ["2031-06-01 10:00,X,June is for iced tea", FRIDAY.replace("05-09", "06-06")],
        ["2031-05-04 10:00,X,We are hiring", "2031-05-06 10:00,X,Meet our potter"],
    ],
)
async def test_another_sheet_may_reuse_a_text_or_a_time(store, other):
    await bring(store, other)
    assert sorted(await calendar(store)) == sorted(FIRST + other)


async def test_a_person_can_say_that_lookalikes_are_new(store):
    found = await bring(store, [row.replace("-05-", "-06-") for row in FIRST], as_new=True)
    assert (len(found.new), found.updates) == (3, [])


async def test_a_marked_row_stops_its_post_and_a_missing_row_is_named(store):
    found = await bring(store, [f"{TEA},On hold", f"{CUPS},Do not post"])
    assert await calendar(store) == [FRIDAY]
    assert "Fri 9 May 2031" in found.notes[0]
    await bring(store, FIRST)
    assert await calendar(store) == FIRST


async def test_a_time_that_has_passed_changes_nothing(store):
    found = await bring(store, [TEA.replace("2031", "2021"), CUPS, FRIDAY])
    assert "Row 2 changes nothing" in found.notes[0]
    assert await calendar(store) == FIRST


async def test_our_export_edited_updates_by_id_and_a_stale_one_undoes_no_edit(store):
    data = export(await store.scan(Post, "all"), "csv", datetime.now(UTC))
    copied = data.splitlines()[3].replace(b"Friday", b"Sunday").replace(b"-09T", b"-11T")
    edited = data.replace(b"Our spring tea is back in teh shop", b"Tea").replace(b"-06T", b"-07T")
    await bring(store, edited + copied)
    assert await calendar(store) == [
        "2031-05-04 10:00,X,Tea",
        CUPS.replace("-06", "-07"),
        FRIDAY,
        "2031-05-11 10:00,X,Happy Sunday!",
    ]
    before, again = await calendar(store), await bring(store, data)
    assert (again.updates, await calendar(store)) == ([], before)


async def change_in_slack(store, **changes):
    async def change(tx):
        tx.put((await tx.scan(Post, "all"))[0].but(**changes))

    await store.run(change)


async def test_an_old_export_changes_only_what_was_edited_in_it(store):
    await change_in_slack(store, state="skipped")
    data = export(await store.scan(Post, "all"), "csv", datetime.now(UTC))
    await change_in_slack(store, state="draft", text="Tea", at=datetime(2031, 5, 1, tzinfo=UTC))
    assert not (await bring(store, data)).updates

    (moved,) = (await bring(store, data.replace(b"-04T", b"-02T"))).updates
    assert (await calendar(store))[0] == "2031-05-02 10:00,X,Tea"
    assert "This undoes a change to its time" in moved.described(moved.post)
    (reworded,) = (await bring(store, data.replace(b"teh", b"the"))).updates
    assert (await calendar(store))[0] == TEA.replace("teh", "the").replace("-04", "-02")
    assert "This undoes a change to its words" in reworded.described(reworded.post)


@pytest.mark.parametrize("is_edited", [False, True])
async def test_a_correction_warns_of_an_edit_that_it_undoes_but_not_of_tracking(store, is_edited):
    await bring(store, [f"{TEA} a.test/t", CUPS, FRIDAY])
    text = f"Our {'green' if is_edited else 'spring'} tea is back in teh shop a.test/t?s=x"
    await change_in_slack(store, text=text, tracked_links=[("a.test/t?s=x", "a.test/t")])
    (update,) = (await bring(store, [f"{TEA.replace('teh', 'the')} a.test/t"])).updates
    assert ("undoes" in update.described(update.post)) == is_edited
    assert "?s=x" not in update.described(update.post)
