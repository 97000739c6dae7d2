"""Gives each place its brand, its accounts and a fact of its own, as people would."""

import asyncio

from benchmarks.chaos.hands import insist, until
from benchmarks.chaos.places import CLIENT, CLIENTS_ACCOUNTS, MAIN, PLACES
from sandbox.slack import LEAD


async def set_up(world, hands):
    slack = world.slack
    await insist(lambda: slack.command(LEAD, CLIENT.channel, f"/copydesk brand {CLIENT.brand}"))
    await until(lambda: slack.cards(channel=CLIENT.channel), "the client's brand")
    await asyncio.gather(
        _add_accounts(slack, hands, MAIN, ["Threads: Acme, through Buffer"]),
        _add_accounts(slack, hands, CLIENT, CLIENTS_ACCOUNTS.values()),
        *(_teach(slack, hands, place) for place in PLACES),
    )


async def _add_accounts(slack, hands, place, connections):
    ts = await hands.say("show accounts", place)

    def shown(words):
        return [card for card in slack.cards(ts, place.channel) if words in card.text]

    (card,) = await until(lambda: shown("Ready to add"), "the connected accounts")
    for where in connections:
        while not await hands.fill(card, "Add account", {"where": where}):  # noqa: ASYNC110
            await asyncio.sleep(0.2)


async def _teach(slack, hands, place):
    ts = await hands.say(f"remember: Our {place.secret} glaze is matte.", place)

    def shown(words):
        return [card for card in slack.cards(ts, place.channel) if words in card.text]

    await until(lambda: shown("*Remembered") or shown("*Change the brand kit?"), "the kit's reply")
    for preview in shown("*Change the brand kit?"):
        await hands.press(preview, "Apply")
    await until(lambda: shown("*Remembered"), "the kit to learn")
