"""Saves a sample of the current format, as it is released: python -m tests.formats.save

It holds a data folder and the Slack that shows it, with every kind of question still open.
"""

import asyncio
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from copydesk.store.backend import FORMAT_VERSION
from tests.team import open_team

SAMPLES = Path(__file__).parent


@asynccontextmanager
async def team_in(folder, redis_url=None):
    async with open_team(folder, redis_url, state_file=folder / "slack.json") as team:
        await team.start()
        yield team


async def save(archive, folder):
    async with team_in(folder) as team:
        await team.teach("remember: the bottle is made of steel")
        await (await team.mention("Plan 2 posts on X about our bottle")).plan()
        await team.drafted("Write 2 posts on LinkedIn about our mug")
        await team.approved("See you in an hour!", "on X in 60 minutes")
        await (await team.approved("We are live!", "on X")).thread.card("time to post")
        await team.quiet()
    shutil.make_archive(archive, "zip", folder)


if __name__ == "__main__":
    name = SAMPLES / f"version-{FORMAT_VERSION}"
    if name.with_suffix(".zip").exists():
        raise SystemExit(f"{name.name} is already saved, and a saved sample never changes.")
    with TemporaryDirectory() as temporary:
        asyncio.run(save(str(name), Path(temporary)))
