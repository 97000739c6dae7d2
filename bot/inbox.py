"""What Slack has told us. An arrival is stored before Slack gets its ack, once per natural key."""

from datetime import datetime

from bot.buttons import Press
from copydesk.store import Record, Transaction


class Arrival(Record):
    table = "inbox"
    thread: str
    user: str
    at: datetime
    # A message, as Slack sent it, or else a click.
    text: str = ""
    has_files: bool = False
    press: Press | None = None
    handled: bool = False

    @property
    def lane(self) -> str:
        """Arrivals in one lane keep their order. A click never waits behind a message."""
        return f"{self.thread}:{'clicks' if self.press else 'messages'}"

    def indexes(self) -> dict[str, float]:
        if self.handled:
            return {"handled": self.at.timestamp()}
        return dict.fromkeys(("open", f"open:{self.lane}"), self.at.timestamp())


async def admit(tx: Transaction, arrival: Arrival) -> bool:
    """False when it has been seen before."""
    is_new = await tx.find(Arrival, arrival.id) is None
    if is_new:
        tx.put(arrival)
    return is_new
