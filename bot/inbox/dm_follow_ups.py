"""A message in a DM's main box may be about the latest thread, and is then answered there."""

from dataclasses import replace

from bot.actions.asked import Asked
from bot.inbox.arrivals import Arrival
from copydesk import requests
from copydesk.brands.belonging import brand_id_of
from copydesk.campaigns.campaign import Campaign
from copydesk.conversations.history import Conversation
from copydesk.conversations.latest_threads import note_activity, recent_thread
from copydesk.conversations.places import is_in_a_dm
from copydesk.outbox.views import Notice, tell
from copydesk.store import Store, StoreReader

_LINK_BACK = "You followed this up outside the thread."
_POINTER = "I took this as a follow-up, so my answer is in our earlier thread."
# These make sense in a thread of their own, so they move only if the reader says so.
_STAND_ALONE = (
    requests.Write | requests.PostExactly | requests.Research | requests.Teach | requests.Pause
    | requests.ListPosts | requests.ShowKit | requests.Forget | requests.ImportCalendar
    | requests.Ask | requests.Unclear | requests.Nothing | requests.Unsupported
)  # fmt: skip


async def thread_followed(store: Store, arrival: Arrival) -> str:
    """The thread that a message may continue, if that is not its own.

    A thread in which nothing was asked, such as a thank-you's or an earlier follow-up's, stands
    for the one before it.
    """
    if not is_in_a_dm(arrival.thread):
        return ""
    thread = arrival.follows or arrival.thread
    while (first := await store.find(Arrival, thread)) and first.id != arrival.id:
        # Each message in the main box has a lane of its own, which does not keep them in order.
        if not (first.handled or first.thread == arrival.thread or arrival.is_a_brake):
            await _until_handled(store, first)
        if not first.follows or await _has_a_subject(store, thread):
            break
        thread = first.follows
    is_same_brand = await brand_id_of(store, thread) == await brand_id_of(store, arrival.thread)
    return thread if is_same_brand and thread != arrival.thread else ""


def follows_on(reading: requests.Reading) -> bool:
    return reading.continues_thread or any(map(_needs_its_thread, reading.requests))


async def continued(asked: Asked, arrival: Arrival) -> Asked:
    """Moves the answer to the thread that it follows, and links the two places."""
    tx, thread = asked.tx, arrival.follows
    if not thread:
        return asked
    if await recent_thread(tx, thread) == arrival.thread:
        await note_activity(tx, thread)
    # The thread would otherwise show an answer to nothing.
    await tell(tx, thread, Notice(id=arrival.quote, text=_LINK_BACK, about=asked.id))
    await asked.say(_POINTER, about=arrival.quote)
    return replace(asked, id=f"{arrival.id}:reply", thread=thread)


def _needs_its_thread(request: requests.Request) -> bool:
    if isinstance(request, requests.Write):
        return bool(request.from_post or request.count_is_total)
    return not isinstance(request, _STAND_ALONE)


async def _has_a_subject(reader: StoreReader, thread: str) -> bool:
    return bool(await reader.find(Conversation, thread) or await reader.find(Campaign, thread))


async def _until_handled(store: Store, arrival: Arrival) -> None:
    async for _ in store.changes(Arrival, every=0.5):
        if (await store.get(Arrival, arrival.id)).handled:
            return
