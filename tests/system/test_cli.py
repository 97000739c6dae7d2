import json
import os
import re
import signal
from urllib.parse import parse_qs, urlsplit

import aiohttp
import pytest

from bot.settings import load_settings
from copydesk.errors import SetupError
from graph.drawing import as_mermaid
from sandbox.slack import LocalSlack
from tests.conftest import ROOT
from tests.processes import COPYDESK, finished, start
from tests.redis_server import free_port


@pytest.mark.slow
async def test_the_procfile_starts_it_and_sigterm_ends_it_cleanly(idle_team, tmp_path):
    port = str(free_port())
    env = idle_team.environment() | {"PATH": f"{COPYDESK.parent}{os.pathsep}{os.environ['PATH']}"}
    arguments = ("-f", ROOT / "Procfile", "start", "-p", port)
    honcho = await start(*arguments, cwd=tmp_path, env=env, command=COPYDESK.with_name("honcho"))
    try:
        await idle_team.slack.until(lambda: idle_team.slack.connections, timeout=60)
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/healthz") as response:
            assert response.status == 200
    finally:
        honcho.send_signal(signal.SIGTERM)
        said = (await honcho.communicate())[0].decode()
    assert "temporary disk" in said
    assert not re.search("SIGKILL|Traceback", said), said


async def test_serve_names_everything_that_is_missing(tmp_path):
    code, _, errors = await finished("serve", cwd=tmp_path)
    assert code == 2
    assert all(name in errors for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "OPENAI_API_KEY"))
    assert "Traceback" not in errors


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SLACK_BOT_TOKEN", "xapp-secret"),
        ("SLACK_APP_TOKEN", "xoxb-secret"),
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("COPYDESK_TIMEZONE", "London"),
        ("COPYDESK_APPROVERS", "U012AB3CD,@lead"),
        ("COPYDESK_TOKEN_BUDGET", "lots"),
        ("PORT", "70000"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_repeated(tmp_path, monkeypatch, name, value):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(f"{name}={value}\r\n", "utf-8-sig")
    with pytest.raises(SetupError, match=f"^{name}: ") as error:
        load_settings()
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("setting", ["slack_bot_token", "slack_app_token"])
async def test_a_token_that_slack_refuses_is_named(idle_team, setting):
    wrong = getattr(idle_team.slack, setting.removeprefix("slack_")) + "0"
    with pytest.raises(SetupError, match=f"^{setting.upper()}: Slack refused"):
        await idle_team.start(**{setting: wrong})


async def test_a_missing_scope_is_named(idle_team):
    slack = LocalSlack(scopes=["chat:write"])
    await slack.start()
    try:
        with pytest.raises(SetupError, match="users:read"):
            await idle_team.start(slack_api_url=slack.api_url, slack_bot_token=slack.bot_token)
    finally:
        await slack.stop()


@pytest.mark.slow
async def test_export_works_beside_the_bot_but_a_second_bot_is_refused(team, tmp_path):
    await team.approved("Olá, 世界!", "on X tomorrow at 10am")
    code, output, _ = await finished("export", "--format", "json", cwd=tmp_path)
    (post,) = json.loads(output)
    assert code == 0
    assert post.pop("id")
    assert post == {
        "network": "x",
        "text": "Olá, 世界!",
        "at": "2027-03-27T10:00:00Z",
        "timezone": "Europe/London",
        "state": "scheduled",
    }
    code, _, errors = await finished("serve", cwd=tmp_path, env=team.environment())
    assert code == 2
    assert "another Copydesk" in errors


async def test_the_create_link_holds_the_manifest_that_is_printed(tmp_path):
    _, output, errors = await finished("manifest", cwd=tmp_path)
    (linked,) = parse_qs(urlsplit(errors.split()[-1]).query)["manifest_json"]
    assert json.loads(linked) == json.loads(output)


@pytest.mark.slow
async def test_graph_prints_mermaid(tmp_path):
    _, output, _ = await finished("graph", cwd=tmp_path)
    assert output == as_mermaid() + "\n"
    assert "settle -.-> approval" in output
