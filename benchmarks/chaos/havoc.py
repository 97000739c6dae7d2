"""Kills, freezes and Redis restarts."""

import asyncio

from benchmarks.chaos.fleet import soon

LEASE_SECONDS = 2
AIM_SECONDS = 1.5
MOST_COMMITS_BETWEEN_KILLS = 300


class Havoc:
    def __init__(self, world, bots, redis):
        self._world, self._bots, self._redis = world, bots, redis
        self._random, self._figures = world.random, world.figures
        self._one_at_a_time = asyncio.Lock()
        self.crashes = []

    @property
    def _lead(self):
        return max(self._bots, key=lambda bot: bot.signs.led_at)

    async def kill(self):
        """At a random moment of some process's work, or with one of the lead's calls in the air."""
        await self._let_it_work()
        async with self._one_at_a_time:
            await self._kill()

    async def kill_the_lead(self):
        async with self._one_at_a_time:
            bot = self._lead
            await self.end(bot)
            await bot.start()

    async def _kill(self):
        hold = await self._catch_a_call() if self._random.random() < 0.4 else None
        bot = self._lead if hold else await self._one_at_work(self._bots)
        self._figures["Kills"] += 1
        self._figures["Kills of a process at work"] += bool(hold) or bot.is_at_work
        self._figures["Kills with a call held in the air"] += bool(hold)
        await self.end(bot)
        await bot.start()
        if hold:
            self._world.later(2, lambda: _release(hold))

    async def freeze(self, role):
        """For longer than a lease, so that on Redis it wakes to find its work taken."""
        async with self._one_at_a_time:
            bot = self._bots[-1] if role == "worker" else self._lead
            await self._one_at_work([bot])
            self._figures["Freezes"] += 1
            await bot.freeze(2.5 * LEASE_SECONDS)

    async def restart_redis(self):
        async with self._one_at_a_time:
            await self._one_at_work(self._bots)
            self._figures["Redis restarts"] += 1
            await self._redis.kill()
            await asyncio.sleep(LEASE_SECONDS)
            await self._redis.start()

    async def end(self, bot):
        if not await bot.kill():
            self.crashes.append(f"crashed: a {bot.role} process ended by itself")

    async def _let_it_work(self):
        """Counted in commits, so that a slow machine gets as far between kills as a fast one."""

        def commits():
            return sum(bot.signs.commits for bot in self._bots)

        enough = commits() + self._random.randrange(MOST_COMMITS_BETWEEN_KILLS)
        while (so_far := commits()) < enough:
            if not await soon(lambda: commits() > so_far, AIM_SECONDS):
                return

    async def _one_at_work(self, bots):
        at_work = await soon(lambda: [bot for bot in bots if bot.is_at_work], 4 * AIM_SECONDS)
        return self._random.choice(at_work or bots)

    async def _catch_a_call(self):
        """Holds the next call, either before it takes effect or after."""
        slack, choice = self._world.slack, self._random.choice
        if self._random.random() < 0.5:
            holds = [choice([slack.hold, slack.delay])(choice(["chat.postMessage", "chat.update"]))]
            reached = [hold._reached for hold in holds]
        else:
            when = choice(["before", "after"])
            holds = [publisher.hold(when, at_once=True) for publisher in self._world.publishers]
            reached = [hold.reached for hold in holds]
        await soon(lambda: any(event.is_set() for event in reached), AIM_SECONDS)
        caught = None
        for hold, event in zip(holds, reached, strict=True):
            if event.is_set() and not caught:
                caught = hold
            else:
                hold.release()
        return caught


async def _release(hold):
    hold.release()
