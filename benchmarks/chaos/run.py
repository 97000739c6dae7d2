"""One run, on one store."""

import asyncio
import json
from contextlib import AsyncExitStack
from itertools import cycle
from random import Random
from time import monotonic, time

from benchmarks.chaos import people
from benchmarks.chaos.fleet import Bot, soon
from benchmarks.chaos.hands import PATIENCE, Hands
from benchmarks.chaos.havoc import LEASE_SECONDS, Havoc
from benchmarks.chaos.launcher import LANDS_LATE_SECONDS, fast_clock
from benchmarks.chaos.pauses import Pauses
from benchmarks.chaos.places import PLACES
from benchmarks.chaos.reconcile import violations
from benchmarks.chaos.setting_up import set_up
from benchmarks.chaos.standing import Feed, Series
from benchmarks.chaos.world import World
from tests.redis_server import RedisServer

KILLS_BETWEEN_OUTAGES = 25
# The last kills start no campaign, so that they meet the last ones' posts.
SHARE_OF_KILLS_THAT_START_CAMPAIGNS = 0.85
# Each kill starts a campaign and repeats unfinished work, so kills must not outrun the bot.
MOST_BEING_WRITTEN = 8


async def run(store, folder, campaigns, standing, kills, seed, controls):
    """Returns the figures and the violations."""
    since, began = time(), monotonic()
    async with AsyncExitStack() as stack:
        world = await stack.enter_async_context(World(Random(seed), fast_clock(since)))
        environment = world.environment | {"COPYDESK_DATA_DIR": str(folder / "data")}
        redis, roles = None, ["serve"]
        if store == "redis":
            redis = await stack.enter_async_context(RedisServer("--appendfsync", "always"))
            environment |= {"REDIS_URL": redis.url, "COPYDESK_LEASE_SECONDS": str(LEASE_SECONDS)}
            roles += ["serve", "worker"]
        bots = [Bot(role, environment, folder, since, controls) for role in roles]
        havoc = Havoc(world, bots, redis)
        for bot in bots:
            stack.push_async_callback(havoc.end, bot)
            await bot.start()

        pauses = Pauses(world, hands := Hands(world))
        await set_up(world, hands)
        world.plant_faults()
        world.kill_the_lead = havoc.kill_the_lead if kills else None
        pausing = asyncio.create_task(pauses.play())
        stack.callback(pausing.cancel)
        names = world.random.sample(people.NAMES, campaigns + standing)
        played = people.campaigns(world, hands, pauses, names[:campaigns])
        every = zip(cycle([Series, Feed]), names[campaigns:], cycle(PLACES), cycle(people.NETWORKS))
        series = [kind(world, hands, pauses, *about) for kind, *about in every]
        async with asyncio.TaskGroup() as group:
            for stories in played, series:
                for position, story in enumerate(stories):
                    due = position / len(stories) * kills * SHARE_OF_KILLS_THAT_START_CAMPAIGNS
                    group.create_task(_after_kills(world, int(due), story))
            for kill in range(kills):
                await soon(lambda: _being_written(played) <= MOST_BEING_WRITTEN, PATIENCE)
                await havoc.kill()
                if kill % KILLS_BETWEEN_OUTAGES == min(kills, KILLS_BETWEEN_OUTAGES) // 2:
                    await havoc.freeze("lead")
                    if redis:
                        await havoc.freeze("worker")
                        await havoc.restart_redis()
        pauses.close()
        await pausing

        def is_quiet():
            last = max(bot.signs.worked_at for bot in bots)
            return monotonic() - last > LANDS_LATE_SECONDS + LEASE_SECONDS

        found = [] if await soon(is_quiet, PATIENCE) else ["stuck: the bot never rested"]
        found += [f"stuck: {complaint}" for complaint in pauses.complaints]
        found += violations(world, played, series)
        calls = (json.dumps([call.method, call.args], default=repr) for call in world.slack.calls)
        (folder / "slack-calls.jsonl").write_text("\n".join(calls))
    instalments = [instalment for each in series for instalment in each.instalments]
    posts = [post for campaign in (*played, *instalments) for post in campaign.posts]
    deleted = {c.args["ts"] for c in world.slack.calls if c.method == "chat.delete"}
    figures = {
        "Campaigns": campaigns,
        "Series and feeds": standing,
        **dict(sorted(world.figures.items())),
        "Posts published": sum(not live.parent for live in world.published),
        "Later parts of threads published": sum(bool(live.parent) for live in world.published),
        "Posts reminded": sum(bool(post.by_hand) for post in posts),
        "Posts left, skipped or withdrawn": sum(not post.wanted for post in posts),
        "Doubles in Slack that the bot deleted": len(deleted),
        "Seconds": round(monotonic() - began),
    }
    return figures, found + havoc.crashes


def _being_written(campaigns):
    return sum(campaign.is_being_written for campaign in campaigns)


async def _after_kills(world, kills, campaign):
    await soon(lambda: world.figures["Kills"] >= kills, float("inf"), every=0.3)
    await campaign.play()
