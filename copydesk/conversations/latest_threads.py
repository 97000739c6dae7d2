"""Which thread of a DM a person was last in, or was last reminded of."""

from datetime import datetime, timedelta

from copydesk.conversations.places import channel_of, is_in_a_dm, is_thread
from copydesk.store import Record, Transaction

RECENT = timedelta(hours=1)


class LatestThread(Record):
    """Its id is the DM's."""

    table = "latest_thread"
    thread: str
    at: datetime


async def note_activity(tx: Transaction, thread: str) -> None:
    if is_in_a_dm(thread) and is_thread(thread):
        await tx.find(LatestThread, channel_of(thread))
        tx.put(LatestThread(id=channel_of(thread), thread=thread, at=tx.now))


async def recent_thread(tx: Transaction, place: str) -> str:
    """Of the DM that this place is in. Empty if it has been quiet."""
    latest = await tx.find(LatestThread, channel_of(place))
    return latest.thread if latest and tx.now - latest.at <= RECENT else ""
