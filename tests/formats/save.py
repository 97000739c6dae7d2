"""Saves a sample of the current format, as it is released: python -m tests.formats.save

It holds a data folder and the Slack that shows it, with every kind of question still open.
From format 2 on, it also has a hold, figures, a series, a feed, and a brand with an account.
"""

import asyncio
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.settings import Settings
from copydesk.series.records import Series
from copydesk.store.backend import FORMAT_VERSION
from copydesk.store.opening import open_store
from sandbox.slack import LEAD, WRITER
from tests.standing import Blog, start_series, watch
from tests.team import open_team

SAMPLES = Path(__file__).parent
# Each has a channel of its own, so that the usual one reads the same in every format's sample.
STANDING, ACME = "C0STANDING", "C0ACME"


@asynccontextmanager
async def team_in(folder, redis_url=None):
    slack = {"state_file": folder / "slack.json", "more_channels": [STANDING, ACME]}
    async with open_team(folder, redis_url, **slack) as team:
        await _move_feeds_here(team)
        await team.start()
        yield team


async def _move_feeds_here(team):
    """The port that served a sample's feed may be anyone's by now."""

    async def move(tx):
        for series in await tx.scan(Series, "alarm"):
            if series.feed:
                tx.put(series.but(feed=series.feed.but(url=f"{team.web.url}/feed.xml")))

    settings = Settings(_env_file=None, copydesk_data_dir=team.folder, redis_url=team.redis_url)
    async with open_store(settings) as store:
        if store.backend.format == FORMAT_VERSION:
            await store.run(move)


async def save(archive, folder):
    async with team_in(folder) as team:
        await team.teach("remember: the bottle is made of steel")
        await (await team.mention("Plan 2 posts on X about our bottle")).plan()
        await team.drafted("Write 2 posts on LinkedIn about our mug")
        await team.approved("See you in an hour!", "on X in 60 minutes")
        await (await team.approved("We are live!", "on X")).thread.card("time to post")
        await _standing_work(team)
        await _a_brand(team)
        await team.quiet()
    shutil.make_archive(archive, "zip", folder)


async def _standing_work(team):
    held = await team.approved("Not just yet!", "on X in 30 minutes", channel=STANDING)
    await team.reply_to(held.thread, "hold post 1")
    posted = await team.approved("Hello there!", "on LinkedIn", channel=STANDING)
    await (await posted.thread.card("time to post")).click("Posted")
    await (await posted.shows("Posted by")).fill("Add figures", impressions="1200", likes="3")
    await start_series(team, channel=STANDING)
    blog = Blog(team)
    blog.publish("An old one")
    await watch(team, blog.url, channel=STANDING)


async def _a_brand(team):
    await team.slack.command(LEAD, ACME, "/copydesk brand Acme")
    await team.teach("remember: our anvil costs $11", channel=ACME)
    accounts = await (await team.mention("show accounts", channel=ACME)).card(button="Add account")
    await accounts.fill("Add account", title="Founder", where="LinkedIn, by hand", poster=WRITER)
    await accounts.shows("Founder")
    await team.approved("Anvils are back!", "on LinkedIn in 45 minutes", channel=ACME)


if __name__ == "__main__":
    name = SAMPLES / f"version-{FORMAT_VERSION}"
    if name.with_suffix(".zip").exists():
        raise SystemExit(f"{name.name} is already saved, and a saved sample never changes.")
    with TemporaryDirectory() as temporary:
        asyncio.run(save(str(name), Path(temporary)))
