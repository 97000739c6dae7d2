"""People who ask for campaigns, and act only on what Slack shows."""

import asyncio
from itertools import cycle

from benchmarks.chaos.fates import FATES, Fate
from benchmarks.chaos.hands import PATIENCE, GaveUp, until
from benchmarks.chaos.log import Post, choices, is_reply_to
from benchmarks.chaos.model import UNCLEAR
from benchmarks.chaos.places import BOARD, CLIENT, MAIN
from sandbox.slack import WRITER

# The bot reminds for Weibo, and has another publisher for each of the rest.
NETWORKS = ("X", "Bluesky", "Mastodon", "Facebook", "Weibo", "Threads", "LinkedIn")
MOST_RETRIES = 20
NAMES = [
    f"{a}{b}{c}{d} kettle"
    for a in "BDFGKLMNPRSTVZ"
    for b in "aeiou"
    for c in "klmnrvz"
    for d in "aiou"
]


def campaigns(world, hands, pauses, names):
    networks, fates, places = cycle(NETWORKS), cycle(FATES), cycle([MAIN, MAIN, CLIENT, BOARD])
    return [
        Campaign(
            world,
            hands,
            pauses,
            name,
            next(places),
            [Post(next(networks), next(fates)) for _ in range(3)],
            has_threads=position % 3 != 1,
            approves_all=position % 5 in (0, 3),
        )
        for position, name in enumerate(names)
    ]


async def look_around(world, hands, place):
    """Each of these draws on other threads, and so could show too much."""
    await hands.ask("what is coming up", place, None, lambda _: True)
    await world.slack.open_home(WRITER)
    world.figures["Looks at what is coming up"] += 1


class Campaign:
    headings = ("Plan: ", "*Done.*", "*Calendar*")
    ending = ("*Wrap-up*",)

    def __init__(
        self, world, hands, pauses, name, place, posts, *, has_threads=False, approves_all=False
    ):
        self.world, self.hands, self.pauses = world, hands, pauses
        self.name, self.place, self.posts = name, place, posts
        world.place_of[name] = place
        self.ts, self.complaints = None, []
        self._written = None
        self._has_threads = has_threads
        self._approves_all = approves_all and all("approve" in post.fate for post in posts)

    def cards(self):
        return self.world.slack.cards(self.ts, self.place.channel)

    def live(self, post):
        there = [live for live in self.world.published if live.network == post.network.lower()]
        return [live for live in there if self.name in live.text]

    def calls(self, post):
        return [call for call in self.world.publisher_calls if call.is_for(post.network, self.name)]

    @property
    def is_being_written(self):
        return self._written is not None and not self._written.done()

    @property
    def _brief(self):
        networks = ", ".join(post.network for post in self.posts)
        shape = ", each a thread" * self._has_threads
        return f"Launch our {self.name}: 3 posts on {networks}, in 2 minutes{shape}."

    async def play(self):
        self.ts = await self.hands.say(self._brief, self.place)
        fates = [Fate(self, post) for post in self.posts]
        written = self._written = asyncio.create_task(self._see_it_written(fates))
        plays = [fate.play(after=written if self._approves_all else None) for fate in fates]
        for outcome in await asyncio.gather(
            written, *plays, self._look_around(), return_exceptions=True
        ):
            if isinstance(outcome, GaveUp):
                self.complaints.append(str(outcome))
            elif outcome:
                raise outcome

    async def _look_around(self):
        """From another place, while this one has posts to give away."""
        await until(
            lambda: any(post.times or post.skip for post in self.posts), "an approval", 4 * PATIENCE
        )
        await look_around(self.world, self.hands, CLIENT if self.place == MAIN else MAIN)

    async def _see_it_written(self, fates):
        def calendars():
            return [card for card in self.cards() if card.text.startswith("*Calendar*")]

        calendar, *_ = await self._retry_until(calendars, "the plan to go on")
        if self._approves_all:
            await self._approve_all(calendar, fates)

    async def _retry_until(self, done, what):
        """Meanwhile they approve a plan, click Retry, and repeat a brief that was misread."""
        pressed, brief = set(), self.ts

        def next_step():
            for card in self.cards():
                # The same question can answer a message about a post, which its author repeats.
                if UNCLEAR["question"] in card.text and is_reply_to(card, brief):
                    return card, "Say it again"
                for label in ("Approve plan", "Retry"):
                    if set(choices(card, label)) - pressed:
                        return card, label
            return (found := done()) and (found, None)

        while (step := await until(next_step, what))[1]:
            if len(pressed) > MOST_RETRIES:
                raise GaveUp(f"retried in vain: {step[0].text[:80]!r}")
            if step[1] == "Say it again":
                pressed.add(step[0].ts)
                brief = await self.hands.say(self._brief, self.place, self.ts)
                self.world.figures["Messages said again"] += 1
                continue
            pressed.update(choices(*step))
            await self.hands.press(*step)
            self.world.figures["Clicks on Retry"] += step[1] == "Retry"
        return step[0]

    async def _approve_all(self, calendar, fates):
        cards = [await fate.card("its card", patience=3 * PATIENCE) for fate in fates]
        if "left out of Approve all" not in calendar.text:
            for fate, card in zip(fates, cards, strict=True):
                fate.log_approval(card)
            await self.hands.press(calendar, "Approve all")
            self.world.figures["Clicks on Approve all"] += 1
