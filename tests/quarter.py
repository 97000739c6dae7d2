"""A team's quarter through the real bot: a campaign a week, a series, a feed, and restarts.

The networks are loopback servers. Their figures depend only on what was sent to them, and when.
"""

import random
from collections import Counter
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from aiohttp import web

from copydesk.posts.post import Post
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.mastodon import MastodonServer
from tests.standing import Blog, instalments, start_series, watch

ZONE = ZoneInfo("Europe/London")
FIRST_MONDAY = datetime(2027, 3, 29, tzinfo=ZONE)
WEEKS = 13
HOURS, BEST_HOUR = (9, 12, 15, 18), 18
DAYS = ("Tuesday", "Wednesday", "Thursday", "Friday")
SUBJECTS = ("smart bottle", "new lid", "steel flask", "repair service", "refill map")


class Audience:
    """Threads, and posts at the best hour, each get `times` as much. One post in 30 goes viral."""

    usual: int

    def __init__(self, clock, times):
        super().__init__(clock=clock)
        self.times = times

    def likes(self, id, sent_at):
        chance = random.Random(f"{self.network} {sent_at.timestamp()}")
        is_thread = any(live.parent == id for live in self.published)
        likes = self.usual * chance.lognormvariate(0, 0.5)
        likes *= self.times ** ((sent_at.astimezone(ZONE).hour == BEST_HOUR) + is_thread)
        likes *= 3 * chance.paretovariate(1.2) if chance.random() < 1 / 30 else 1
        return round(likes * (1 if self.clock() - sent_at > timedelta(days=5) else 0.7))

    def whole_posts(self):
        """Each with the parts of its thread joined."""
        texts, roots = {}, {}
        for live in self.published:
            root = roots[live.id] = roots.get(live.parent, live.id)
            texts[root] = texts.get(root, "") + live.text
        return list(texts.values())


class Bluesky(Audience, BlueskyServer):
    usual = 120

    async def _views(self, request):
        await super()._views(request)
        sent = {
            uri: self.records[uri]["value"]["createdAt"] for uri in request.query.getall("uris")
        }
        posts = [
            {"uri": uri, "likeCount": self.likes(uri, datetime.fromisoformat(at))}
            for uri, at in sent.items()
        ]
        return web.json_response({"posts": posts})


class Mastodon(Audience, MastodonServer):
    usual = 12

    async def _one(self, request):
        id = request.match_info["id"]
        self.figures = {"favourites_count": self.likes(id, self._created[id])}
        return await super()._one(request)


class Quarter:
    def __init__(self, team, networks):
        self.team, self.networks, self.blog = team, networks, Blog(team)
        self.chance = random.Random(1)
        # The words that people clicked Approve under, and how many drafts they ignored.
        self.approved, self.ignored = Counter(), 0
        self.restarts, self._answered = -1, set()

    async def play(self):
        await self.restart()
        self.blog.publish("An old article")
        await start_series(self.team, "A tip every Monday at 3pm on Mastodon, keep it going")
        await watch(self.team, self.blog.url, "a Bluesky post")
        for week in range(WEEKS):
            await self.week(week, FIRST_MONDAY + timedelta(weeks=week))
        await self.until(FIRST_MONDAY + timedelta(weeks=WEEKS, hours=10))

    async def week(self, week, monday):
        await self.until(monday + timedelta(hours=9))
        if week % 2:
            await self.restart()
        await self.campaign(week)
        await self.until(monday + timedelta(days=2, hours=10))
        if week:
            self.blog.entries[0] |= {"title": f"Article {week - 1}, corrected"}
        self.blog.publish(f"Article {week}")
        # It is stopped as the entry is found, or soon after, with no time to finish its work.
        self.team.advance(hours=1)
        if week % 3 == 0:
            await self.restart()
        await self.until(monday + timedelta(days=4, hours=20))
        if week % 4 == 2:
            await self.team.stop()
            self.team.advance(hours=30)
            await self.restart()

    async def campaign(self, week):
        """Five posts, at hours and in formats that the team varies."""
        slots = self.chance.sample([(day, hour) for day in DAYS for hour in HOURS], 5)
        groups = [
            {
                "count": 1,
                "networks": [self.chance.choice(["Bluesky", "Mastodon"])],
                "as_threads": self.chance.random() < 0.4,
                "when": {"on": [{"weekday": day}], "times": [f"{hour:02}:00"]},
            }
            for day, hour in slots
        ]
        subject = SUBJECTS[week % len(SUBJECTS)]
        brief = f"Promote our {subject}, as plain posts and threads in the form that I give"
        request = {"kind": "write", "title": subject, "count": 5, "groups": groups}
        thread = await self.team.drafted(self.team.reads(brief, request))
        cards = thread.posts()
        if week % 3 == 1:
            cards.pop()
            self.ignored += 1
        for card in cards:
            await self.approve(card)

    async def approve(self, card):
        await card.click("Approve")
        await card.shows("Approved by")
        self.approved["".join(card.copy.replace("---", "").split())] += 1

    async def restart(self):
        settings = {k.lower(): v for each in self.networks for k, v in each.settings.items()}
        await self.team.start(copydesk_timezone=ZONE.key, **settings)
        self.restarts += 1

    async def until(self, end):
        """The clock stops for each approved post, and at least once a day."""
        while True:
            await self.team.quiet()
            for thread in instalments(self.team):
                if thread.id not in self._answered:
                    self._answered.add(thread.id)
                    await self.approve(await thread.card("*Post 1", "Approve"))
                    await self.team.quiet()
            if (now := self.team.clock.now) >= end:
                return
            due = [post.at for post in await self.team.store.scan(Post, "scheduled", limit=1)]
            self.team.clock.now += max(min(end, now + timedelta(days=1), *due) - now, timedelta(0))


@asynccontextmanager
async def a_quarter(team, times):
    async with Bluesky(team.clock, times) as bluesky, Mastodon(team.clock, times) as mastodon:
        quarter = Quarter(team, (bluesky, mastodon))
        await quarter.play()
        yield quarter
