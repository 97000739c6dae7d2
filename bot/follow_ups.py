"""A message in a DM's main box may be about the latest thread, and is then answered there."""

from bot.inbox import Arrival
from copydesk.latest_threads import note_activity, recent_thread
from copydesk.outbox import Notice, tell
from copydesk.places import is_private_talk
from copydesk.store import Transaction

_LINK_BACK = "You followed this up outside the thread."
_POINTER = (
    "I took this as a follow-up, so my answer is in our earlier thread. "
    "To start afresh, begin a message with “New request:”."
)


async def thread_to_follow(tx: Transaction, arrival: Arrival) -> str:
    """The thread that a new message may continue, if any."""
    if not is_private_talk(arrival.thread):
        return ""
    is_in_the_main_box = arrival.id == arrival.thread
    latest = await recent_thread(tx, arrival.thread) if is_in_the_main_box else arrival.thread
    # A reply under a follow-up's pointer is about the thread that it points to.
    thread = latest and await _continued_in(tx, latest)
    return "" if thread == arrival.thread else thread


async def continue_in(tx: Transaction, arrival: Arrival) -> Arrival:
    """Moves it to the thread that it follows, and leaves a link to there under the message.

    This changes its lane, so claim it in the same transaction.
    """
    stored = await tx.get(Arrival, arrival.id)
    if not stored.follows:
        return arrival.but(thread=stored.thread, follows="")
    thread = await _continued_in(tx, stored.follows)
    tx.put(stored.but(thread=thread, follows=""))
    if await recent_thread(tx, thread) == stored.thread:
        await note_activity(tx, thread)
    pointer = Notice(id=f"{arrival.id}:pointer", text=_POINTER, about=arrival.quote)
    # The thread would otherwise show an answer to nothing.
    await tell(tx, thread, Notice(id=arrival.quote, text=_LINK_BACK, about=pointer.id))
    await tell(tx, stored.thread, pointer)
    return arrival.but(thread=thread, follows="")


async def _continued_in(tx: Transaction, thread: str) -> str:
    """The message at the top of a thread may itself have been a follow-up."""
    while (first := await tx.find(Arrival, thread)) and first.thread != thread:
        thread = first.thread
    return thread
