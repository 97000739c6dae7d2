import json

import pytest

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
