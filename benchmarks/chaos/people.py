"""People who ask for campaigns, and act only on what Slack shows."""

import asyncio
from itertools import cycle

from benchmarks.chaos.fates import FATES, Fate
from benchmarks.chaos.hands import PATIENCE, GaveUp, until
from benchmarks.chaos.log import Post, choices

# The bot reminds for Weibo, and has another publisher for each of the rest.
NETWORKS = ("X", "Bluesky", "Mastodon", "Facebook", "Weibo", "Threads", "LinkedIn")
MOST_RETRIES = 20
NAMES = [
    a + b + c + d for a in "BDFGKLMNPRSTVZ" for b in "aeiou" for c in "klmnrvz" for d in "aiou"
]


async def add_buffers_channel(world, hands):
    ts = await hands.say("show accounts")

    def shown(words):
        return next((card for card in world.slack.cards(ts) if words in card.text), None)

    card = await until(lambda: shown("Ready to add"), "Buffer's channels")
    while not shown("through Buffer"):
        if await hands.fill(card, "Add account", {"where": "Threads: Acme, through Buffer"}):
            await until(lambda: shown("through Buffer"), "the new account")


def campaigns(world, hands, pauses, count):
    networks, fates = cycle(NETWORKS), cycle(FATES)
    return [
        Campaign(
            world,
            hands,
            pauses,
            f"{name} kettle",
            [Post(next(networks), next(fates)) for _ in range(3)],
            has_threads=position % 3 != 1,
            approves_all=position % 5 in (0, 3),
        )
        for position, name in enumerate(world.random.sample(NAMES, count))
    ]


class Campaign:
    def __init__(self, world, hands, pauses, name, posts, *, has_threads, approves_all):
        self.world, self.hands, self.pauses = world, hands, pauses
        self.name, self.posts = name, posts
        self.ts, self.complaints = None, []
        self._written = None
        self._has_threads = has_threads
        self._approves_all = approves_all and all("approve" in post.fate for post in posts)

    def cards(self):
        return self.world.slack.cards(self.ts)

    def live(self, post):
        there = [live for live in self.world.published if live.network == post.network.lower()]
        return [live for live in there if self.name in live.text]

    def calls(self, post):
        return [call for call in self.world.publisher_calls if call.is_for(post.network, self.name)]

    @property
    def is_being_written(self):
        return self._written is not None and not self._written.done()

    async def play(self):
        networks = ", ".join(post.network for post in self.posts)
        shape = ", each a thread" * self._has_threads
        brief = f"Launch our {self.name}: 3 posts on {networks}, in 2 minutes{shape}."
        self.ts = await self.hands.say(brief)
        fates = [Fate(self, post) for post in self.posts]
        written = self._written = asyncio.create_task(self._see_it_written(fates))
        plays = [fate.play(after=written if self._approves_all else None) for fate in fates]
        for outcome in await asyncio.gather(written, *plays, return_exceptions=True):
            if isinstance(outcome, GaveUp):
                self.complaints.append(str(outcome))
            elif outcome:
                raise outcome

    async def _see_it_written(self, fates):
        pressed = set()

        def next_step():
            for card in self.cards():
                for label in ("Approve plan", "Retry"):
                    if set(choices(card, label)) - pressed:
                        return card, label
            return next(((c, None) for c in self.cards() if c.text.startswith("*Calendar*")), None)

        while (step := await until(next_step, "the plan to go on"))[1]:
            if len(pressed) > MOST_RETRIES:
                raise GaveUp(f"retried in vain: {step[0].text[:80]!r}")
            pressed.update(choices(*step))
            await self.hands.press(*step)
            self.world.figures["Clicks on Retry"] += step[1] == "Retry"
        if self._approves_all:
            await self._approve_all(step[0], fates)

    async def _approve_all(self, calendar, fates):
        cards = [await fate.card("its card", patience=3 * PATIENCE) for fate in fates]
        if "left out of Approve all" not in calendar.text:
            for fate, card in zip(fates, cards, strict=True):
                fate.log_approval(card)
            await self.hands.press(calendar, "Approve all")
            self.world.figures["Clicks on Approve all"] += 1
