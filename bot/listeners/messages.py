"""Mentions and direct messages: a person's, an app's, and edits of either."""

import asyncio
import re
from hashlib import sha256
from typing import Any
from weakref import WeakValueDictionary

from slack_bolt.async_app import AsyncApp, AsyncBoltContext

from bot.home.overviews import Overviews
from bot.inbox.arrivals import KEPT_FOR, Arrival, SlackFile, admit, bounded
from bot.inbox.offers import Offer, offer_to_people
from bot.slack.emoji import with_newer_emoji
from bot.slack.material import files_in, is_from_an_app, pasted_table, quoted_in, whole_text
from bot.slack.text import as_typed
from copydesk.access.visibility import note_shared
from copydesk.conversations.latest_threads import recent_thread
from copydesk.conversations.places import address, channel_of, is_in_a_dm, top_of
from copydesk.outbox.views import Notice, tell
from copydesk.store import Store, Transaction
from copydesk.text.wording import well_formed

_TALK = (None, "file_share", "thread_broadcast", "bot_message")
_EDIT_CHANGED_NOTHING = (
    "Your edit changed nothing. To change or add something, send it to me as a new message, "
    "in the thread that it is about."
)


def register(app: AsyncApp, store: Store, overviews: Overviews) -> None:
    # Listeners run side by side, so a message could be stored and handled before an earlier one.
    in_order: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @app.event("app_home_opened")
    async def on_home(event: dict[str, Any]) -> None:
        if event.get("tab") == "home":
            overviews.opened(event["user"])

    # Every event matches, because Slack resends one that no listener takes.
    @app.event(re.compile(".*"))
    async def on_event(body: dict[str, Any], context: AsyncBoltContext) -> None:
        event = body["event"]
        me, message = context.bot_user_id or "", _message_to_us(event)
        if not message or message.get("subtype") not in _TALK:
            return
        if message.get("user") == me or message.get("bot_id", "") == context.bot_id:
            return
        # Not the event id: editing a mention sends it again under a new one.
        id = address(event["channel"], message["ts"])
        thread = address(event["channel"], message.get("thread_ts") or message["ts"])
        # In a DM's main box, a message may follow on from the one before it.
        talk = event["channel"] if is_in_a_dm(thread) else thread
        async with in_order.setdefault(talk, asyncio.Lock()):
            if body.get("is_ext_shared_channel"):
                await store.run_now(note_shared, event["channel"])
            await keep(message, id, thread, me)

    async def keep(message: dict[str, Any], id: str, thread: str, me: str) -> None:
        text = well_formed(with_newer_emoji(message.get("text") or "", message.get("blocks")))
        files = [SlackFile.of(file) for file in files_in(message)]
        if is_from_an_app(message):
            offer = Offer(
                id=id,
                thread=thread,
                quoted=bounded(whole_text(message, me)),
                files=files,
                words=as_typed(text, me, {}),
                at=store.clock(),
            )
            await store.run_now(offer_to_people, offer)
        elif message.get("user"):
            arrival = Arrival(
                id=id,
                thread=thread,
                user=message["user"],
                at=store.clock(),
                text=text,
                text_digest=sha256(text.encode()).hexdigest()[:16],
                quoted=bounded(quoted_in(message, me)),
                pasted=pasted_table(message, me),
                files=files,
            )
            if "edited" in message:
                await store.run_now(_take_edit, arrival, seconds_later=_age(message))
            else:
                await store.run_now(_take, arrival)


def _message_to_us(event: dict[str, Any]) -> dict[str, Any] | None:
    is_dm = event["type"] == "message" and event.get("channel_type") == "im"
    if not (is_dm or event["type"] == "app_mention"):
        return None
    if event.get("subtype") != "message_changed":
        return event
    # Slack also reports a link's preview, or a first reply, as a change.
    message, before = event["message"], event.get("previous_message") or {}
    return message if "edited" in message and message.get("text") != before.get("text") else None


def _age(message: dict[str, Any]) -> float:
    return float(message["edited"].get("ts", 0)) - float(message["ts"])


async def _take(tx: Transaction, arrival: Arrival) -> None:
    is_in_the_main_box = is_in_a_dm(arrival.thread) and arrival.id == arrival.thread
    follows = await recent_thread(tx, arrival.thread) if is_in_the_main_box else ""
    await admit(tx, arrival.but(follows=follows))


async def _take_edit(tx: Transaction, arrival: Arrival, *, seconds_later: float) -> None:
    """One that adds the mention is a new message. Any other gets one explanation."""
    first = await tx.find(Arrival, arrival.id)
    # An old message's row may have been pruned, and it would then pass for a new one.
    if not first and seconds_later < KEPT_FOR.total_seconds() / 2:
        await _take(tx, arrival)
        return
    notice = Notice(id=f"{arrival.id}:edited", text=_EDIT_CHANGED_NOTHING, only_for=arrival.user)
    if (first and first.text_digest == arrival.text_digest) or await tx.find(Notice, notice.id):
        return
    # A private message shows only where the person is looking.
    is_a_reply = arrival.id != arrival.thread
    await tell(tx, arrival.thread if is_a_reply else top_of(channel_of(arrival.id)), notice)
