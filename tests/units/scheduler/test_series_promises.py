"""Whatever the downtime, with two processes ringing at once: nothing twice, and nothing lost.

The test plays Slack, the writers and the people, and keeps its own account of what is owed.
"""

import asyncio
import random
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from copydesk.access.members import Member
from copydesk.calendar.slots import Timing
from copydesk.calendar.when import When
from copydesk.campaigns.campaign import Turn
from copydesk.campaigns.plans import PlannedPost
from copydesk.outbox.views import Page, View
from copydesk.posts.post import Post
from copydesk.series import lifecycle
from copydesk.series.planning import new_plan
from copydesk.series.polling import Polled, UnreadableFeed
from copydesk.series.records import Feed, Flood, Instalment, Series
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from scheduler.feeds import floods
from scheduler.feeds.watching import FeedWatcher
from scheduler.series.advancing import advance
from scheduler.series.opening import open_thread
from tests.standing import rss
from tests.team import Clock

ZONE = ZoneInfo("Europe/London")
LEAD = Member(id="U1", name="Lead", zone=ZONE.key, standing="approver")
# Each rule, and the test's own reckoning of its days. The story begins on Friday 26 March.
RULES = [
    ({"every": "day"}, lambda day: True),
    ({"weekdays": ["Tuesday", "Sunday"]}, lambda day: day.weekday() in (1, 6)),
    ({"weekdays": ["Friday"], "interval": 2}, lambda day: (day - date(2027, 4, 2)).days % 14 == 0),
]


class World:
    def __init__(self, backend):
        backend._thread.submit(backend._db.execute, "PRAGMA synchronous = OFF").result()
        self.backend, self.clock, self.entries, self.is_down = backend, Clock(), [], False
        self.store = Store(backend, self.clock)

    async def begin(self, when, address=""):
        posts, now = [PlannedPost(network="x", angle="")], self.clock.now
        plan = new_plan("Tips", "Tips", posts, when, Timing(zone=ZONE.key), now, address)
        feed = Feed(url=address, look_at=now) if address else None
        series = Series(
            id="s", thread="C1:1.0", owner=LEAD, began_at=now, plan=plan, kit_change=0, feed=feed
        )
        await self.store.run(lifecycle.propose, series)
        await self.work()
        await self.store.run(lifecycle.approve, await self.series(), seen_version=1, by=LEAD)

    async def series(self):
        return await self.store.get(Series, "s")

    async def poll(self, url, *_):
        if self.is_down:
            raise UnreadableFeed("It is down.")
        return Polled(url, url, rss(self.entries), None, "", "")

    async def ring(self):
        """Each time it is a new process, which remembers nothing."""
        store = Store(self.backend, self.clock)
        await FeedWatcher(store, self.poll).look_if_due(await self.series())
        await store.run(advance, "s", LEAD)

    async def work(self):
        """Returns the instalments that it brought."""
        while (alarm := (await self.series()).alarm) and alarm <= self.clock.now:
            await asyncio.gather(self.ring(), self.ring())
        new = await self.store.scan(Instalment, "opening")
        for each in new:
            await self.store.run(self.post_its_message, each)
            await asyncio.gather(*(self.store.run(open_thread, each.id) for _ in range(2)))
            await self.store.run(self.write, each.id)
        assert len(await self.waiting()) <= 3
        return new

    async def post_its_message(self, tx, each):
        page = Page(ts=f"2.{each.number}", digest="")
        tx.put((await tx.get(View, each.id)).but(pages=[page]))

    async def write(self, tx, id):
        each = await tx.get(Instalment, id)
        tx.put((await tx.get(Turn, each.turn)).but(state="done"))
        where = {"thread": each.thread, "network": "x", "zone": ZONE.key, "at": each.at}
        tx.put(Post(id=id, card=id, number=1, owner=LEAD.id, text="A tip", **where))

    async def waiting(self):
        drafts = await self.store.scan(Post, "draft")
        return [post for post in drafts if not post.has_passed(self.clock.now)]

    async def answer(self):
        async def skip(tx):
            for post in await tx.scan(Post, "draft"):
                tx.put(post.but(state="skipped"))

        await self.store.run(skip)


@pytest.fixture
async def world(tmp_path):
    async with open_sqlite(tmp_path) as backend:
        yield World(backend)


@pytest.mark.parametrize("seed", range(6))
async def test_each_instalment_comes_once_and_downtime_brings_no_backlog(world, seed):
    dice, (rule, is_its_day) = random.Random(seed), RULES[seed % len(RULES)]
    await world.begin(When(times=["09:00"], **rule))
    made, owed, unanswered = [], set(), 0
    for _ in range(50):
        now = world.clock.now
        days = [(now + timedelta(days=ahead)).date() for ahead in range(3)]
        soon = [datetime.combine(day, time(9), ZONE) for day in days if is_its_day(day)]
        if unanswered < 3:
            owed |= {at for at in soon if now + timedelta(hours=1) < at < now + timedelta(hours=22)}
        new = await world.work()
        assert len(new) <= (unanswered < 3)
        made, unanswered = made + new, unanswered + len(new)
        if dice.random() < 0.25:
            await world.answer()
            unanswered = 0
        is_down = dice.random() < 0.15
        world.clock.now += timedelta(
            hours=dice.uniform(48, 700) if is_down else dice.uniform(1, 20)
        )
    times = [(each.at or each.missed).astimezone(ZONE) for each in made]
    assert times == sorted(set(times))
    assert owed <= set(times)
    assert len(times) > 3
    assert all(is_its_day(at.date()) and at.time() == time(9) for at in times)


@pytest.mark.parametrize("seed", range(4))
async def test_each_new_entry_is_drafted_once_and_no_old_one_is(world, seed):
    dice, published = random.Random(seed), []

    def entry(name):
        ids = {"guid": f"urn:{name}"} if seed % 2 else {}
        return {"title": name, "link": f"/{name}", "description": name, **ids}

    async def answer_everything():
        await world.answer()
        if asked := (await world.series()).feed.flood:
            flood = await world.store.get(Flood, asked)
            for article in flood.articles:
                if article.key not in flood.picked:
                    await world.store.run(floods.pick, asked, article.key, LEAD)

    world.entries = [entry(f"old{n}") for n in range(3)]
    await world.begin(None, "https://acme.test/feed")
    made = []
    for step in range(25):
        for n in range(dice.choice([0, 0, 0, 1, 1, 4])):
            published.append(f"new{step}-{n}")
            world.entries.append(entry(published[-1]))
        dice.choice(world.entries)["title"] = f"Edited {step}"
        dice.shuffle(world.entries)
        world.is_down = dice.random() < 0.2
        world.clock.now += timedelta(hours=dice.choice([0.5, 3, 200]))
        made += await world.work()
        if step % 3 == 0:
            await answer_everything()
    world.is_down = False
    while len(made) < len(published):
        world.clock.now += timedelta(hours=3)
        before = len(made)
        for _ in range(2):
            await answer_everything()
            world.clock.now += timedelta(minutes=5)
            made += await world.work()
        assert len(made) > before
    assert sorted(each.article.text for each in made) == sorted(published)
