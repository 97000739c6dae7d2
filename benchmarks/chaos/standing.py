"""People who start a series or watch a feed, see two instalments out, and end it."""

from datetime import timedelta
from email.utils import format_datetime
from re import search

from aiohttp import web

from benchmarks.chaos.fates import Fate
from benchmarks.chaos.hands import PATIENCE, GaveUp, until
from benchmarks.chaos.log import Post, choices
from benchmarks.chaos.people import Campaign
from tests.standing import rss

INSTALMENTS = 2


class Instalment(Campaign):
    """A campaign of one post that nobody asked for. Its name is read from its card."""

    headings, ending = (), ()

    async def play(self):
        (post,) = self.posts
        fate = Fate(self, post)
        await self._retry_until(lambda: post.cards(self.cards()), "an instalment's draft")
        self.name = search(r"\w+ kettle no\d+", (await fate.card("its card")).copy)[0]
        await fate.play(after=None)


class Series:
    noun = "Series"

    def __init__(self, world, hands, pauses, name, place, network):
        self.world, self._hands, self._pauses = world, hands, pauses
        self.name, self.place, self._network = name, place, network
        self.ts, self.instalments, self.complaints = None, [], []
        world.place_of[name] = place

    def cards(self):
        return self.world.slack.cards(self.ts, self.place.channel)

    def openings(self):
        """The first message of each instalment."""
        cards = self.world.slack.cards(channel=self.place.channel)
        first = (card for card in cards if "in this thread, for approval" in card.text)
        return [card for card in first if self.name.lower() in card.text.lower()]

    async def play(self):
        try:
            self.ts = await self._hands.say(self._request(), self.place)
            await self._press("Approve plan")
            for number in range(INSTALMENTS):
                await self._bring_one(number)
                await until(lambda n=number: self.openings()[n:], "an instalment", 2 * PATIENCE)
                await self._see_it_out(self.openings()[number].ts, number)
            await self._press("End")
            await until(lambda: any("Ended by" in c.text for c in self.cards()), "an End")
        except GaveUp as complaint:
            self.complaints.append(str(complaint))

    def _request(self):
        """Its first is near enough to be drafted at once, and its second is not."""
        day = f"{self.world.clock() + timedelta(days=2):%A}"
        return f"A tip about our {self.name} every {day} at 9am on {self._network}, keep it going"

    async def _bring_one(self, number):
        """A pause can overrule the click, so it may be repeated after one."""
        if not number:
            return

        def ready():
            counted = [card for card in self.cards() if "1 instalment so far" in card.text]
            return [card for card in counted if "Draft the next now" in card.buttons]

        (card,) = await until(ready, "its card to count the first")
        while not self.openings()[number:]:
            ended = self._pauses.ended
            await self._hands.press(card, "Draft the next now")
            await until(
                lambda ended=ended: self.openings()[number:] or self._pauses.ended > ended,
                "an instalment",
                2 * PATIENCE,
            )
        # Always a second click, on the card as it was.
        await self._hands.press(card, "Draft the next now")

    async def _see_it_out(self, ts, number):
        is_skipped = number and self.world.random.random() < 0.3
        post = Post(self._network, "skip" if is_skipped else "approve", wait=timedelta())
        instalment = Instalment(
            self.world, self._hands, self._pauses, self.name, self.place, [post]
        )
        instalment.ts = ts
        self.instalments.append(instalment)
        self.world.figures[f"Instalments of a {self.noun.lower()}"] += 1
        await instalment.play()

    async def _press(self, label):
        pressed = set()

        def offers():
            return [
                (card, each)
                for card in self.cards()
                for each in (label, "Retry")
                if set(choices(card, each)) - pressed
            ]

        while (step := (await until(offers, f"{label} on its card"))[0])[1] != label:
            pressed.update(choices(*step))
            await self._hands.press(*step)
        await self._hands.press(*step)


class Feed(Series):
    """Its server sometimes fails, and its articles are retitled once they have been drafted."""

    noun = "Feed"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._entries = []
        self._url = self.world.web.add_handler(self.name.split()[0], self._respond)
        self._publish("Old news")

    def _request(self):
        return (
            f"Draft a {self._network} post about our {self.name}, "
            f"whenever our blog has something new: {self._url}"
        )

    async def _respond(self, _):
        if self.instalments and self.world.chance(0.2, "Feeds that failed"):
            raise web.HTTPBadGateway
        return web.Response(body=rss(self._entries), content_type="application/rss+xml")

    def _publish(self, title):
        title, slug = f"{title} of our {self.name}", f"{self.name[:4]}{len(self._entries)}"
        link = self.world.web.add_page(slug, title, "It boils water.", listed=False)
        when = format_datetime(self.world.clock())
        self._entries.insert(0, {"title": title, "guid": slug, "link": link, "pubDate": when})

    async def _bring_one(self, number):
        await until(lambda: any("Approved by" in c.text for c in self.cards()), "its approval")
        self._entries[0]["title"] += ", updated"
        self._publish(f"Story {number}")
        pressed = set()

        def questions():
            """After a pause it asks first."""
            return [card for card in self.cards() if set(choices(card, "Draft 1")) - pressed]

        while await until(lambda: self.openings()[number:] or questions(), "a new article"):
            if self.openings()[number:]:
                return
            card = questions()[0]
            pressed.update(choices(card, "Draft 1"))
            await self._hands.press(card, "Draft 1")
