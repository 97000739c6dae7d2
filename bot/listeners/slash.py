"""/copydesk"""

from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.home.brand_cards import choose_brand, describe_brand
from bot.home.overviews import Overviews
from bot.inbox.arrivals import Arrival, admit
from bot.inbox.subjects import with_its_brand
from bot.slack.buttons import Press
from bot.slack.manifest import COMMAND
from bot.slack.people import People
from bot.views.blocks import Message, escape
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import has_brands
from copydesk.brands.naming import EVERY_BRAND, brand_meant
from copydesk.conversations.places import direct_to, is_in_a_dm, top_of
from copydesk.errors import Refused
from copydesk.store import Store

_USAGE = (
    f"`{COMMAND}` shows what is coming and what waits for you. It also takes `pause`, `resume`, "
    "`kit` and `brand`. `brand NAME` gives a channel its brand, and `pause NAME` pauses one brand "
    "alone. For a campaign, mention me in a channel."
)
_GOT_IT = "Got it. My answer is in our direct messages."


def register(app: AsyncApp, store: Store, people: People, overviews: Overviews) -> None:
    @app.command(COMMAND)
    async def on_command(ack: AsyncAck, command: dict[str, Any]) -> None:
        word, _, rest = " ".join(command.get("text", "").split()).partition(" ")
        user, here = command["user_id"], top_of(command["channel_id"])
        try:
            match word.lower():
                case "":
                    answer = await overviews.message(user, await overviews.opening_in(here))
                case "brand":
                    answer = await brand(command, rest)
                case "kit":
                    press = Press(verb="show_kit", subject="", seen=await brand_id_of(store, here))
                    answer = await hand_in(command, press)
                case "pause":
                    answer = await pause(command, here, rest)
                case "resume":
                    answer = await resume(command, here, rest)
                case _:
                    answer = Message(_USAGE, [])
        except Refused as refusal:
            answer = Message(escape(str(refusal)), [])
        await ack(text=answer.summary, blocks=answer.blocks or None)

    async def brand(command: dict[str, Any], name: str) -> Message:
        by, channel = await people.get(command["user_id"]), command["channel_id"]
        if is_in_a_dm(channel):
            # It may have been typed in a DM with someone else.
            channel = (await app.client.conversations_open(users=by.id))["channel"]["id"]
        if not name:
            return await describe_brand(store, channel, by)
        return await choose_brand(store, f"{by.id}:{command['trigger_id']}", channel, name, by)

    async def pause(command: dict[str, Any], here: str, name: str) -> Message:
        """Words that name no brand pause everything, which is the safe mistake."""
        meant = await brand_meant(store, name, here)
        answer = await hand_in(command, Press(verb="pause", subject=meant.id if meant else ""))
        if meant or not await names_a_brand(name):
            return answer
        return Message(f"I know no brand by that name, so I am pausing everything. {_GOT_IT}", [])

    async def resume(command: dict[str, Any], here: str, name: str) -> Message:
        meant = await brand_meant(store, name, here)
        if not meant and await names_a_brand(name):
            raise Refused("I know no brand by that name, so I resumed nothing.")
        # "All" ends the pause of everything, and never a brand's own.
        place = meant.id if meant else "" if name else here
        return await hand_in(command, Press(verb="resume", subject="", seen=place))

    async def names_a_brand(name: str) -> bool:
        return bool(name) and name.lower() not in EVERY_BRAND and await has_brands(store)

    async def hand_in(command: dict[str, Any], press: Press) -> Message:
        user = command["user_id"]
        arrival = Arrival(
            id=f"{user}:{command['trigger_id']}",
            # The bot may not be in the channel that this was typed in.
            thread=await with_its_brand(store, press, direct_to(user)),
            user=user,
            at=store.clock(),
            press=press,
        )
        await store.run_now(admit, arrival)
        return Message(_GOT_IT, [])
