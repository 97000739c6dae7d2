"""The inbox's records. An arrival is stored before its ack, and a repeat of it is ignored."""

from datetime import datetime, timedelta
from typing import Any, Self

from pydantic import Field

from bot.inbox.exact_commands import could_stop_a_post, is_a_brake
from bot.slack.buttons import Press
from bot.slack.verbs import VERBS
from copydesk.access.members import Member, require_teammate
from copydesk.brands.belonging import settle_brand
from copydesk.conversations.latest_threads import note_activity
from copydesk.conversations.places import address, channel_of, is_thread
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, View, tell
from copydesk.requests import Reading
from copydesk.store import Record, Store, Transaction, Value
from copydesk.text.wording import shortened, well_formed
from scheduler.pauses.pending_brakes import PendingBrake

KEPT_FOR = timedelta(days=30)
# As much as one Slack message holds.
MAX_QUOTED = 40_000
_CUT = "\n[The rest was too long to read.]"


class SlackFile(Value):
    id: str = ""
    name: str
    url: str
    size: int
    is_an_image: bool

    @classmethod
    def of(cls, file: dict[str, Any]) -> Self:
        return cls(
            id=file.get("id") or "",
            name=shortened(well_formed(file.get("name") or "A file"), 100),
            url=file.get("url_private_download") or file.get("url_private") or "",
            size=file.get("size") or 0,
            is_an_image=(file.get("mimetype") or "").startswith("image/"),
        )


class Arrival(Record):
    """A message, a click or a form, from Slack or the API."""

    table = "inbox"
    thread: str
    user: str
    at: datetime
    # A message has text, as Slack sent it; a click has a press; a form has a press and values.
    text: str = ""
    # Others' words that came with it, such as a forward, as plain text. Never a request.
    quoted: str = ""
    # The cells of a table that was pasted with it, as CSV.
    pasted: str = ""
    # For a message in a DM's main box: the recent thread that it may continue.
    follows: str = ""
    # Kept after the text is erased, to tell an edit from the same words sent again.
    text_digest: str = ""
    # For a shortcut, until its quote is posted: the DM to use if Slack refuses the thread.
    or_else_in: str = ""
    # For a shortcut: the brand of its message, which its new thread is given.
    brand: str = ""
    press: Press | None = None
    values: dict[str, str] = Field(default_factory=dict)
    files: tuple[SlackFile, ...] = ()
    by_api: bool = False
    # An exact "pause everything" or "stop".
    is_a_brake: bool = False
    # What the reader made of it, which is kept so that it is read only once.
    reading: Reading | None = None
    # What that cost. It is charged to the campaign that the message turns out to belong to.
    tokens: int = 0
    attempt: int = 1
    handled: bool = False

    @property
    def quote(self) -> str:
        """The view that shows in Slack what was said somewhere else, such as through the API."""
        return f"{self.id}:quote"

    @property
    def needs_a_thread(self) -> bool:
        return bool(self.or_else_in) or (self.by_api and not is_thread(self.thread))

    @property
    def lane(self) -> str:
        """Arrivals in one lane keep their order. A click or a brake never waits for a reading."""
        is_quick = self.is_a_brake or (self.press and not self.files)
        return f"{self.thread}:{'clicks' if is_quick else 'messages'}"

    def indexes(self) -> dict[str, float]:
        if self.handled:
            return {"expires": (self.at + KEPT_FOR).timestamp()}
        follows = [f"follows:{self.follows}"] * bool(self.follows)
        return dict.fromkeys(("open", f"open:{self.lane}", *follows), self.at.timestamp())


class Opening(Record):
    """A campaign that the API started. It has its first arrival's id, and is kept for longer."""

    table = "opening"
    asker: str
    thread: str = ""


def bounded(quoted: str) -> str:
    return quoted if len(quoted) <= MAX_QUOTED else quoted[: MAX_QUOTED - len(_CUT)] + _CUT


async def admit(tx: Transaction, arrival: Arrival) -> bool:
    """Adds an arrival to the inbox. False if it was already there."""
    is_new = await tx.find(Arrival, arrival.id) is None
    if is_new:
        await _open(tx, arrival.but(is_a_brake=is_a_brake(arrival.text)))
        await note_activity(tx, arrival.thread)
        await settle_brand(tx, arrival.thread)
        if arrival.quoted.endswith(_CUT):
            words = f"I read only the first {MAX_QUOTED:,} characters of what came with that."
            await tell(tx, arrival.thread, Notice(id=f"{arrival.id}:cut", text=words))
    return is_new


async def has_unread_messages(tx: Transaction, thread: str) -> bool:
    """In the thread, or in a DM's main box where they may continue it."""
    inside = await tx.scan(Arrival, f"open:{thread}:messages")
    return bool(inside or await tx.scan(Arrival, f"follows:{thread}"))


async def readmit(tx: Transaction, id: str, *, seen_attempt: int, by: Member) -> None:
    """A message that could not be read is read again, as if it had just been sent."""
    arrival = await tx.get(Arrival, id)
    require_teammate(by, arrival.user)
    if not (arrival.handled and arrival.text and arrival.attempt == seen_attempt):
        raise Refused("That has already been retried.")
    await tx.find(PendingBrake, id)
    await _open(tx, arrival.but(handled=False, attempt=arrival.attempt + 1, at=tx.now))


async def queue_stop_again(tx: Transaction, id: str, thread: str) -> bool:
    """Queues a "stop" again behind the messages that it overtook. False if there are none."""
    stop = await tx.find(Arrival, id)
    if not (stop and stop.is_a_brake):
        return False
    again = stop.but(id=f"{id}:again", text="stop", is_a_brake=False, handled=False)
    # In a DM's main box, the message before it has a thread of its own.
    for place in filter(None, (stop.thread, stop.follows, thread)):
        there = again if place == stop.thread else again.but(thread=place, follows="")
        if await tx.scan(Arrival, f"open:{there.lane}", up_to=stop.at.timestamp()):
            await _open(tx, there)
            return True
    return False


async def _open(tx: Transaction, arrival: Arrival) -> None:
    """Stores it, with a brake on the posts that it could stop."""
    tx.put(arrival)
    if arrival.handled:
        return
    if arrival.press or arrival.is_a_brake:
        if (posts := await _posts_at_stake(tx, arrival)) != []:
            tx.put(PendingBrake(id=arrival.id, posts=posts))
    elif could_stop_a_post(arrival.text):
        brake = PendingBrake(id=arrival.id, posts=None, author=arrival.user)
        tx.put(brake.but(unread_since=tx.now, said_at=arrival.at))


async def mark_handled(tx: Transaction, arrival: Arrival, *, may_come_again: bool = False) -> bool:
    """Marks it as handled, in the transaction that handles it. False if it already was."""
    stored = await tx.get(Arrival, arrival.id)
    # Only its key is needed from now on, so what the kit is told to forget does not linger here.
    emptied = stored.but(text="", quoted="", pasted="", values={}, reading=None)
    tx.put((stored if may_come_again else emptied).but(handled=True))
    if brake := await tx.find(PendingBrake, arrival.id):
        tx.delete(brake)
    return not stored.handled


async def _posts_at_stake(tx: Transaction, arrival: Arrival) -> list[str] | None:
    """The ids of the posts that it could stop, or None for every post."""
    press = arrival.press
    return await VERBS[press.verb].stops(tx, press) if press else None


async def move_to_its_thread(store: Store, arrival: Arrival) -> None:
    """Waits until its quote is posted. It then belongs to the lane of that message's thread."""

    async def move(tx: Transaction, thread: str) -> None:
        if (stored := await tx.get(Arrival, arrival.id)).needs_a_thread:
            tx.put(stored.but(thread=thread, or_else_in=""))
            await note_activity(tx, thread)
            await settle_brand(tx, thread, stored.brand)
            if stored.by_api:
                tx.put((await tx.get(Opening, arrival.id)).but(thread=thread))

    async for _ in store.changes(View, every=0.5):
        quote = await store.get(View, arrival.quote)
        if quote.pages:
            under_it = address(arrival.or_else_in or channel_of(arrival.thread), quote.pages[0].ts)
            await store.run(move, quote.thread if is_thread(quote.thread) else under_it)
            return
        if quote.refusals:
            raise Refused("Slack would not let me start a thread, so nothing was changed.")
