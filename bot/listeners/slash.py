"""/copydesk"""

from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.home.browsing import Browsing
from bot.home.overviews import Overviews
from bot.inbox.arrivals import Arrival, admit
from bot.slack.buttons import Press, Verb
from bot.slack.manifest import COMMAND
from copydesk.conversations.places import direct_to
from copydesk.store import Store

_VERBS: dict[str, Verb] = {"pause": "pause", "resume": "resume", "kit": "show_kit"}
_USAGE = (
    f"`{COMMAND}` shows what is coming and what waits for you. It also takes `pause`, `resume` "
    "and `kit`. For a campaign, mention me in a channel."
)


def register(app: AsyncApp, store: Store, overviews: Overviews) -> None:
    @app.command(COMMAND)
    async def on_command(ack: AsyncAck, command: dict[str, Any]) -> None:
        user, word = command["user_id"], next(iter(command.get("text", "").lower().split()), "")
        if not word:
            page = await overviews.message(user, Browsing())
            await ack(text=page.summary, blocks=page.blocks)
        elif verb := _VERBS.get(word):
            # The bot may not be in the channel that this was typed in.
            arrival = Arrival(
                id=f"{user}:{command['trigger_id']}",
                thread=direct_to(user),
                user=user,
                at=store.clock(),
                press=Press(verb=verb, subject=""),
            )
            await store.run_now(admit, arrival)
            await ack(text="Got it. My answer is in our direct messages.")
        else:
            await ack(text=_USAGE)
