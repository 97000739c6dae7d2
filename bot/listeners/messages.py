import re
from typing import Any

from slack_bolt.async_app import AsyncApp

from bot.inbox import KEPT_FOR, Arrival, SlackFile, admit
from bot.overviews import Overviews
from bot.slack_emoji import with_newer_emoji
from copydesk.places import address
from copydesk.store import Store
from copydesk.wording import well_formed

_PEOPLE_TALKING = (None, "file_share", "thread_broadcast")


def register(app: AsyncApp, store: Store, overviews: Overviews) -> None:
    @app.event("app_home_opened")
    async def on_home(event: dict[str, Any]) -> None:
        if event.get("tab") == "home":
            overviews.opened(event["user"])

    # Every event matches, because Slack resends one that no listener takes.
    @app.event(re.compile(".*"))
    async def on_event(event: dict[str, Any]) -> None:
        is_dm = event["type"] == "message" and event.get("channel_type") == "im"
        is_a_person = event.get("subtype") in _PEOPLE_TALKING and not event.get("bot_id")
        # Its row may have been pruned, and an edit of an old mention would then pass for a new one.
        if "edited" in event and _age(event) > KEPT_FOR.total_seconds() / 2:
            return
        if (is_dm or event["type"] == "app_mention") and is_a_person and event.get("user"):
            arrival = Arrival(
                # Not the event id: editing a mention sends it again under a new one.
                id=address(event["channel"], event["ts"]),
                thread=address(event["channel"], event.get("thread_ts") or event["ts"]),
                user=event["user"],
                at=store.clock(),
                text=well_formed(with_newer_emoji(event.get("text") or "", event.get("blocks"))),
                files=[SlackFile.of(file) for file in event.get("files") or []],
            )
            await store.run_now(admit, arrival)


def _age(event: dict[str, Any]) -> float:
    return float(event["edited"].get("ts", 0)) - float(event["ts"])
