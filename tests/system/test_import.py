import json

import pytest

from bot.settings import Settings
from copydesk.brands.brand import WORKSPACE, Brand, next_brand_id
from copydesk.store.opening import open_store
from tests.processes import finished

SHEET = "Platform,Copy,Date,Time\nX,=1+1,03/04/2031,5pm\nBluesky,Hello,05/04/2031,9am\nX,,,9am\n"


@pytest.mark.slow
async def test_a_calendar_goes_in_once_and_comes_back_out_unchanged(tmp_path):
    async def copydesk(*arguments, data="data"):
        return await finished(*arguments, cwd=tmp_path, env={"COPYDESK_DATA_DIR": data})

    (tmp_path / "in.csv").write_text(SHEET)
    code, _, errors = await copydesk("import", "in.csv")
    assert code == 2
    assert "--date-order" in errors

    command = ("import", "in.csv", "--date-order", "dmy", "--timezone", "Asia/Kolkata", "--json")
    code, preview, errors = await copydesk(*command, "--dry-run")
    assert (code, (tmp_path / "data").exists()) == (1, False)
    assert "Row 4" in errors
    assert json.loads(preview)[0]["at"] == "2031-04-03T11:30:00Z"
    assert (await copydesk(*command))[1] == preview
    assert json.loads((await copydesk(*command))[1]) == []

    (tmp_path / "out.csv").write_bytes((await copydesk("export", "--format", "csv"))[1].encode())
    assert (await copydesk("import", "out.csv", "--json", data="other"))[:2] == (0, preview)

    (tmp_path / "in.csv").write_text(SHEET.replace("Copy", "Wording").replace("Hello", "Hello!"))
    code, _, errors = await copydesk(*command)
    assert (code, "--column" in errors) == (2, True)
    _, updated, errors = await copydesk(*command, "--column", "Wording=text")
    assert "0 new, 1 changed, 1 already here" in errors
    assert [post["id"] for post in json.loads(updated)] == [json.loads(preview)[1]["id"]]


@pytest.mark.slow
async def test_times_are_read_in_the_brands_zone_and_never_guessed_between_brands(tmp_path):
    async def add_brand(tx, name, zone):
        id = WORKSPACE if name == "Ours" else await next_brand_id(tx)
        tx.put(Brand(id=id, name=name, zone=zone))

    async def previewed(name, zone, time):
        async with open_store(Settings(copydesk_data_dir=tmp_path / "data")) as store:
            await store.run(add_brand, name, zone)
        (tmp_path / "in.csv").write_text(f"Network,Text,Date\nX,Hello,2031-04-03 {time}\n")
        command = ("import", "in.csv", "--json", "--dry-run")
        return await finished(*command, cwd=tmp_path, env={"COPYDESK_DATA_DIR": "data"})

    _, posts, _ = await previewed("Ours", "Asia/Tokyo", "09:00")
    assert json.loads(posts)[0]["at"] == "2031-04-03T00:00:00Z"
    code, _, errors = await previewed("Tor", "Europe/Paris", "09:00")
    assert (code, "Asia/Tokyo and Europe/Paris" in errors) == (2, True)
    assert (await previewed("Fell", "Europe/Paris", "09:00+01:00"))[0] == 0
