"""The people who pause everything or one brand, resume it, and space out what was held back."""

import asyncio
from itertools import cycle
from time import monotonic

from benchmarks.chaos.fleet import soon
from benchmarks.chaos.hands import GaveUp, insist, until
from benchmarks.chaos.launcher import SPEED
from benchmarks.chaos.log import Brake, choices, time_in
from benchmarks.chaos.places import CLIENT, MAIN
from sandbox.slack import CHANNEL, LEAD, WRITER, dm_channel

# So that most posts meet no pause.
SECONDS_BETWEEN_PAUSES = 45
SECONDS_TO_READ = 4


class Pauses:
    def __init__(self, world, hands):
        self._world, self._slack, self._hands = world, world.slack, hands
        self._ways = cycle(["the command", "brand", "a message", "the Home tab"])
        self._spaces_out = cycle([True, False])
        self._way, self._before, self._is_closing = next(self._ways), None, False
        self._resumed, self._rests_till, self._place = set(), 0, MAIN
        self.brakes, self.complaints = [], []
        # While it is on, people leave held posts alone and list them here, by their Post now.
        self.is_on, self.held, self.ended = False, {}, 0

    def ask_for_one(self, before, place):
        if not (self.is_on or self._before) and monotonic() > self._rests_till:
            self._before, self._place = before, place

    def questions(self):
        return [card for card in self._slack.cards_everywhere() if "Space them out" in card.buttons]

    def close(self):
        self._is_closing = True

    async def play(self):
        try:
            while self._before or not self._is_closing:
                if self._before:
                    await self._pause_and_resume()
                    self._before, self._rests_till = None, monotonic() + SECONDS_BETWEEN_PAUSES
                elif self._cards():
                    # A pause that Slack saw no ack for can still take effect, late.
                    await self._resume(may_be_refused=True)
                self.is_on = False
                await asyncio.sleep(0.2)
        except GaveUp as complaint:
            self.complaints.append(str(complaint))
            # Or nobody would answer for a held post again.
            self.is_on = False

    async def _pause_and_resume(self):
        world, time = self._world, self._before
        world.trouble_the_look_up_of_the_writer(time)
        await self._hands.wait_till_shortly_before(time)
        self.is_on, self.held = True, {}
        unacknowledged = await self._pause()
        brand = self._place.brand if self._way == "brand" else ""
        self.brakes.append(brake := Brake("pause", world.clock(), brand=brand))
        await world.after_a_brake()
        await until(lambda: self._cards(but_not=self._resumed), "an acknowledged pause")
        await asyncio.sleep((time - world.clock()).total_seconds() / SPEED + 2)
        brake.until = world.clock()
        await self._resume(may_be_refused=unacknowledged)
        if next(self._spaces_out):
            await self._space_out()
        if (way := next(self._ways)) == "the Home tab":
            await self._slack.open_home(WRITER)
        self._way = way

    async def _pause(self):
        slack, way = self._slack, self._way
        home = slack.home(WRITER)
        if way == "the Home tab" and not (home and "Pause everything" in repr(home)):
            way = "the command"
        self._world.figures[f"Pauses by {way}"] += 1
        if way == "brand":
            channel = CLIENT.channel if self._place == CLIENT else CHANNEL
            return await insist(lambda: slack.command(WRITER, channel, "/copydesk pause brand"))
        if way == "the command":
            return await insist(lambda: slack.command(WRITER, CHANNEL, "/copydesk pause"))
        if way == "the Home tab":
            return await insist(lambda: slack.click(WRITER, home, "Pause everything"))
        await self._hands.say("pause everything", MAIN, by=WRITER)
        return 0

    def _cards(self, but_not=frozenset()):
        """Those that offer Resume, with the channel's first."""
        cards = [*self._slack.cards_everywhere(), *self._slack.cards(channel=dm_channel(WRITER))]
        # A series that rests has a Resume of its own.
        cards = [card for card in cards if card.text.startswith("*⏸️")]
        return [c for c in cards if "Resume" in c.buttons and set(choices(c, "Resume")) - but_not]

    async def _resume(self, may_be_refused):
        """A resume is refused if the bot then takes up another request to pause."""
        self.is_on = True
        card, *_ = self._cards(but_not=self._resumed) or self._cards()
        (value,) = choices(card, "Resume")
        self._resumed.add(value)

        def is_over():
            return all(value not in choices(card, "Resume") for card in self._cards())

        # A resume is no brake, so the bot may give up on the writer's during an outage.
        by = WRITER if card.channel == dm_channel(WRITER) else LEAD
        await self._hands.press(card, "Resume", by)
        if may_be_refused or by == WRITER:
            await soon(is_over, 2 * SECONDS_TO_READ, every=0.2)
        else:
            await until(is_over, "an acknowledged Resume")
        self.ended += 1

    async def _space_out(self):
        """Only posts that nobody else is dealing with, so that the preview cannot go stale."""

        def untouched():
            for card in self.questions():
                values = choices(card, "Post now")
                if len(values) < 10 and set(values) <= set(self.held):
                    return card, [self.held[value] for value in values]
            return None

        if not (found := await soon(untouched, 2 * SECONDS_TO_READ, every=0.2)):
            return
        question, posts = found
        await self._hands.press(question, "Space them out")

        def answers():
            thread = question.message.get("thread_ts")
            return [
                card
                for card in self._slack.cards(thread, question.channel)
                if card.message.get("thread_ts") == thread and float(card.ts) > float(question.ts)
            ]

        def previews(ending):
            return [
                card
                for card in answers()
                if card.text.startswith("*Move")
                and all(f" on {post.network} " in card.text for post in posts)
                and ending in repr(card)
            ]

        def has_run_out():
            # A preview is good for 15 real seconds, which a restart can outlast.
            return any("Show new times" in card.buttons for card in answers())

        await until(lambda: previews("Apply") or has_run_out(), "the preview of Space them out")
        if not (preview := next(iter(previews("Apply")), None)):
            return
        # More posts may have been held back since the question was read, and have other plans.
        if not preview.text.startswith(f"*Move {len(posts)} post"):
            await self._hands.press(preview, "Cancel")
            return
        await self._hands.press(preview, "Apply")
        await until(
            # On a slow machine its first time can pass, and then it is refused.
            lambda: previews("Moved by") or self._world.clock() > time_in(preview.text),
            "an acknowledged Apply of Space them out",
        )
        if not previews("Moved by"):
            return
        now, rows = self._world.clock(), preview.text.split("\nPost ")[1:]
        for post in posts:
            # Two campaigns' rows can look alike, so each post is held to the sooner.
            time = min(time_in(row) for row in rows if f" on {post.network} " in row)
            post.moves.append(Brake("move", now, until=time, is_from_rest=True))
            post.times.append((now, time))
        self._world.figures["Held posts spaced out"] += len(posts)
        await asyncio.sleep(SECONDS_TO_READ)
