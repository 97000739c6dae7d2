"""It installs from a wheel and from a git address, and runs outside the checkout."""

import subprocess
import sys

import aiohttp
import pytest

from tests.conftest import ROOT
from tests.processes import demo, running
from tests.team import BRIEF

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("one install")]


def call(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.fixture(params=["wheel", "git"])
def command(request, environment, tmp_path):
    source, installer = f"git+{ROOT.as_uri()}", [environment / "pip", "install"]
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (source,) = tmp_path.glob("*.whl")
        # The first install brings every dependency, which takes pip minutes.
        installer = [sys.executable, "-m", "uv", "pip", "install", "-p", environment / "python"]
    call(environment / "pip", "uninstall", "-y", "copydesk")
    call(*installer, "-c", ROOT / "requirements" / "base.txt", source)
    return environment / "copydesk"


async def test_the_installed_command_plans_and_serves_its_page(command, idle_team, tmp_path):
    env = idle_team.environment()
    async with running("serve", until="connected", cwd=tmp_path, env=env, command=command):
        await (await idle_team.mention(BRIEF)).plan("3 posts")

    # With no `local` extra, the demo goes on with the stand-in.
    async with demo(tmp_path, command) as url, aiohttp.request("GET", url) as page:
        assert "<script" in await page.text()
