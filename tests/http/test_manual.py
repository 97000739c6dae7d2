"""The script in docs/api.md, as a reader would run it."""

import re

import pytest

from sandbox.slack import CHANNEL, LEAD
from tests.conftest import ROOT
from tests.http.conftest import TOKEN
from tests.processes import finished


@pytest.mark.long
async def test_the_manuals_script_runs_a_campaign(http, tmp_path):
    await http.start()
    (tmp_path / ".env").write_text(f"PORT={http.port}\nCOPYDESK_API_TOKEN={TOKEN}\n")
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    script = re.search(r"```sh\n(.*?)```", page, re.S)[1]
    script = script.replace("U012AB3CD", LEAD).replace("C012AB3CD", CHANNEL)
    code, output, errors = await finished("-c", script, cwd=tmp_path, command="bash")
    assert (code, errors) == (0, "")
    assert output.count('"state": "draft"') >= 3
    assert '"state":"applied"' in output
    assert "\nBEGIN:VCALENDAR" in output
