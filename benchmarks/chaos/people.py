"""People who act only on what their thread shows, and keep a log of what they did."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, product

from benchmarks.chaos.fleet import soon
from sandbox.slack import CHANNEL, LEAD, WRITER, AppDidNotRespond

PATIENCE = 150
# The bot publishes to the first four, and reminds for the others.
NETWORKS = ("X", "Bluesky", "Mastodon", "Facebook", "LinkedIn", "Threads")
FATES = ("approve", "edit, approve", "approve", "leave", "approve", "edit", "skip")
NAMES = ["".join(letters) for letters in product("BDFGKLMNPRSTVZ", "aeiou", "klmnrvz", "aiou")]


@dataclass
class Post:
    """One post's log."""

    network: str
    fate: str
    # Each wording that was approved, with how many calls Slack had had by then.
    approved: dict[str, int] = field(default_factory=dict)
    # The wording that should go out, if any, and the one that its card should end with.
    wanted: str | None = None
    words: str | None = None
    by_hand: list[str] = field(default_factory=list)

    def cards(self, cards):
        return [c for c in cards if c.text.startswith("*Post ") and f"  {self.network}*" in c.text]

    def reminders(self, cards):
        headings = (f"time to post on {self.network}\n", f" on {self.network}*\n")
        return [card for card in cards if any(heading in card.text for heading in headings)]


class GaveUp(Exception):
    pass


def campaigns(world, count):
    networks, fates = cycle(NETWORKS), cycle(FATES)
    keyboards = cycle([(LEAD, asyncio.Lock()), (WRITER, asyncio.Lock())])
    return [
        Campaign(world, name, [Post(next(networks), next(fates)) for _ in range(3)], *keyboard)
        for name, keyboard in zip(world.random.sample(NAMES, count), keyboards, strict=False)
    ]


class Campaign:
    def __init__(self, world, name, posts, person, one_form_at_a_time):
        self.name, self.posts = f"{name} kettle", posts
        self.ts, self.complaints = None, []
        self._world, self._slack = world, world.slack
        self._person, self._one_form_at_a_time = person, one_form_at_a_time
        self._pressed = set()

    def cards(self):
        return self._slack.cards(self.ts)

    def live(self, post):
        there = [live for live in self._world.published if live.network == post.network.lower()]
        return [live.text for live in there if self.name in live.text]

    async def play(self):
        networks = ", ".join(post.network for post in self.posts)
        brief = f"@Copydesk Launch our {self.name}: 3 posts on {networks}, in 2 minutes."
        self.ts = await self._slack.say(self._person, CHANNEL, brief)
        while not await soon(lambda: self.ts in self._slack.acknowledged, 8, every=0.2):
            await self._slack.redeliver(CHANNEL, self.ts)
        for outcome in await asyncio.gather(
            self._see_it_written(), *map(self._decide, self.posts), return_exceptions=True
        ):
            if isinstance(outcome, GaveUp):
                self.complaints.append(str(outcome))
            elif outcome:
                raise outcome

    async def _see_it_written(self):
        def next_step():
            return self._offer(self.cards(), "Approve plan", "Retry") or any(
                card.text.startswith("*Calendar*") for card in self.cards()
            )

        while (offer := await self._until(next_step, "the plan to go on")) is not True:
            await self._press(*offer)

    async def _decide(self, post):
        card = await self._card(post, "", "its card", patience=3 * PATIENCE)
        post.words = card.copy
        if post.fate == "skip":
            await self._press(card, "Skip")
            await self._card(post, "Skipped by", "an acknowledged Skip")
        elif post.fate != "leave":
            await self._approve(post, card)
            if "edit" in post.fate and await self._edit(post):
                card = await self._card(post, post.words, "an acknowledged edit")
                if post.fate == "edit":
                    return
                await self._approve(post, card)
            await self._see_it_out(post)

    async def _approve(self, post, card):
        post.approved[card.copy], post.wanted = len(self._slack.calls), card.copy
        await self._press(card, "Approve")

    async def _edit(self, post):
        """False if it was too late, because the post had gone to its publisher."""
        words = f"Second thoughts about our {self.name}."

        def is_no_draft():
            return [card for card in post.cards(self.cards())[:1] if "Approve" not in card.buttons]

        await self._until(is_no_draft, f"an acknowledged Approve on {post.network}")
        async with asyncio.timeout(PATIENCE):
            while (card := await self._card(post, "", "its card")).copy != words:
                if "Edit" not in card.buttons:
                    return False
                async with self._one_form_at_a_time:
                    if await self._fill(card, words):
                        break
                await asyncio.sleep(0.5)
        post.words, post.wanted = words, None
        self._world.figures["Edits after approval"] += 1
        return True

    async def _fill(self, card, words):
        def is_open():
            form = self._slack.modal(self._person)
            title = f"Edit post {card.text.split()[1]}"
            return form and self.ts in form["private_metadata"] and form["title"]["text"] == title

        with suppress(AppDidNotRespond):
            await self._slack.click(self._person, card.message, "Edit")
        while is_open():
            try:
                return not await self._slack.submit(self._person, {"copy0": words})
            except AppDidNotRespond:
                await asyncio.sleep(0.2)
        return False

    async def _see_it_out(self, post):
        def next_step():
            cards = post.cards(self.cards())
            current = [card for card in post.reminders(self.cards()) if card.copy == post.words]
            return (
                any("✅ Published" in card.text or "✅ Posted" in card.text for card in cards)
                or self._offer(current, "Posted")
                or self._offer(cards, "It is live" if self.live(post) else "It is not", "Post now")
            )

        waits_for = f"an acknowledged Approve on {post.network} to end in a post"
        while (offer := await self._until(next_step, waits_for)) is not True:
            if offer[1] == "Posted":
                post.by_hand.append(offer[0].copy)
            await self._press(*offer)

    def _offer(self, cards, *labels):
        """A button that has not been pressed. If an acknowledged press is lost, nothing follows."""
        for card, label in product(cards, labels):
            if label in card.buttons and _button(card, label) not in self._pressed:
                return card, label
        return None

    async def _press(self, card, label):
        def click():
            return self._slack.click(self._person, card.message, label)

        self._pressed.add(_button(card, label))
        if self._world.chance(0.2, "Double clicks"):
            self._world.later(self._world.random.choice([0, 8]), click)
        while True:
            with suppress(AppDidNotRespond):
                await click()
                break
            await asyncio.sleep(0.3)
        self._world.figures["Clicks acknowledged"] += 1
        self._world.figures["Clicks on Retry"] += label == "Retry"
        self._world.figures["Doubts answered"] += label.startswith("It is")

    async def _card(self, post, words, what, patience=PATIENCE):
        def found():
            return [card for card in post.cards(self.cards()) if words in card.text]

        return (await self._until(found, f"{what} on {post.network}", patience))[0]

    async def _until(self, condition, what, patience=PATIENCE):
        if answer := await soon(condition, patience, every=0.2):
            return answer
        raise GaveUp(f"waited in vain for {what}")


def _button(card, label):
    return next((e["value"] for e in card.elements if e.get("text", {}).get("text") == label), None)
