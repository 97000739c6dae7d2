"""It installs from a wheel and from a git address, and runs outside the checkout."""

import subprocess
import sys
from zipfile import ZipFile

import aiohttp
import pytest

from tests.conftest import ROOT
from tests.processes import demo, running
from tests.team import BRIEF


def call(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.fixture(params=["wheel", "git"])
def command(request, environment, tmp_path):
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (source,) = tmp_path.glob("*.whl")
    call(environment / "pip", "uninstall", "-y", "copydesk")
    call(
        environment / "pip",
        "install",
        "--no-compile",
        "-c",
        ROOT / "requirements" / "base.txt",
        source,
    )
    return environment / "copydesk"


@pytest.mark.slow
def test_the_wheel_holds_every_file_of_the_product(tmp_path):
    call(sys.executable, "-m", "build", "--installer", "uv", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    packages = ("bot", "copydesk", "graph", "sandbox", "scheduler")
    tracked = call("git", "-C", ROOT, "ls-files", *packages).splitlines()
    with ZipFile(wheel) as archive:
        assert tracked
        assert set(tracked) <= set(archive.namelist())


@pytest.mark.long
async def test_the_installed_command_plans_and_serves_its_page(command, idle_team, tmp_path):
    env = idle_team.environment()
    async with running("serve", until="connected", cwd=tmp_path, env=env, command=command):
        await (await idle_team.mention(BRIEF)).plan("3 posts")

    # With no `local` extra, the demo goes on with the stand-in.
    async with demo(tmp_path, command) as url, aiohttp.request("GET", url) as page:
        assert "<script" in await page.text()
