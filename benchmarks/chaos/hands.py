"""How a person clicks, writes and waits. They try again only until the bot acknowledges it."""

import asyncio
from contextlib import suppress

from benchmarks.chaos.fleet import soon
from benchmarks.chaos.launcher import SPEED
from benchmarks.chaos.log import choices, is_reply_to
from bot.inbox.messages import READING
from sandbox.slack import LEAD, AppDidNotRespond

PATIENCE = 150
MOST_TIMES_SAID = 12


class GaveUp(Exception):
    pass


async def until(condition, what, patience=PATIENCE):
    if answer := await soon(condition, patience, every=0.2):
        return answer
    raise GaveUp(f"waited in vain for {what}")


async def insist(action):
    """Returns how many tries went unacknowledged. The bot may have stored those too."""
    failures = 0
    while True:
        with suppress(AppDidNotRespond):
            await action()
            return failures
        failures += 1
        await asyncio.sleep(0.3)


class Hands:
    def __init__(self, world):
        self._world, self._slack = world, world.slack
        self._one_form_at_a_time = asyncio.Lock()

    async def say(self, text, place, thread=None, by=LEAD):
        ts = await self._slack.say(by, place.channel, f"@Copydesk {text}", thread)
        while not await soon(lambda: ts in self._slack.acknowledged, 8):
            await self._slack.redeliver(place.channel, ts)
        return ts

    async def ask(self, text, place, thread, is_understood):
        """Returns the reply. After a misreading, they cancel any preview and say it again."""
        for _ in range(MOST_TIMES_SAID):
            ts = await self.say(text, place, thread)
            reply = await self._reply_to(ts, place, thread or ts)
            if is_understood(reply):
                return reply
            if "Cancel" in reply.buttons:
                await self.press(reply, "Cancel")
            self._world.figures["Messages said again"] += 1
        raise GaveUp(f"said {text!r} in vain, and was told {reply}")

    async def _reply_to(self, ts, place, thread):
        """A fault of the model leaves a message unread, until its author clicks Retry."""
        pressed = set()

        def replies():
            return [
                card
                for card in self._slack.cards(thread, place.channel)
                if is_reply_to(card, ts)
                and card.text != READING
                and not pressed & set(choices(card, "Retry"))
            ]

        while "Retry" in (reply := (await until(replies, "a message to be read"))[0]).buttons:
            pressed.update(choices(reply, "Retry"))
            await self.press(reply, "Retry")
            self._world.figures["Clicks on Retry"] += 1
        return reply

    async def press(self, card, label, by=LEAD, carrying=None):
        """`carrying` picks one of several rows that have this label."""
        world, shown = self._world, card.message
        if carrying:
            shown = shown | {"blocks": [b for b in shown["blocks"] if repr(carrying) in repr(b)]}

        def click():
            return self._slack.click(by, shown, label)

        if world.chance(0.2, "Double clicks"):
            world.later(world.random.choice([0, 8]), click)
        await insist(click)
        world.figures["Clicks acknowledged"] += 1

    async def fill(self, card, label, values):
        """Whether the form was taken."""

        def is_open():
            form = self._slack.modal(LEAD)
            return form and choices(card, label)[0] in form["private_metadata"]

        async with self._one_form_at_a_time:
            with suppress(AppDidNotRespond):
                await self._slack.click(LEAD, card.message, label)
            while is_open():
                try:
                    return not await self._slack.submit(LEAD, values)
                except AppDidNotRespond:
                    await asyncio.sleep(0.2)
        return False

    async def wait_till_shortly_before(self, time):
        left = (time - self._world.clock()).total_seconds() / SPEED
        await asyncio.sleep(left - self._world.random.uniform(2, 4))
