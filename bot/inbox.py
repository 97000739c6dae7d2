"""What Slack has told us. An arrival is stored before Slack gets its ack, once per natural key."""

from datetime import datetime, timedelta
from typing import Any, Self

from pydantic import Field

from bot.buttons import Press
from copydesk.store import Record, Transaction, Value
from copydesk.wording import shortened, well_formed

KEPT_FOR = timedelta(days=30)


class SlackFile(Value):
    name: str
    url: str
    size: int
    is_an_image: bool

    @classmethod
    def of(cls, file: dict[str, Any]) -> Self:
        return cls(
            name=shortened(well_formed(file.get("name") or "A file"), 100),
            url=file.get("url_private_download") or file.get("url_private") or "",
            size=file.get("size") or 0,
            is_an_image=(file.get("mimetype") or "").startswith("image/"),
        )


class Arrival(Record):
    table = "inbox"
    thread: str
    user: str
    at: datetime
    # A message has text, as Slack sent it; a click has a press; a form has a press and values.
    text: str = ""
    press: Press | None = None
    values: dict[str, str] = Field(default_factory=dict)
    files: tuple[SlackFile, ...] = ()
    handled: bool = False

    @property
    def lane(self) -> str:
        """Arrivals in one lane keep their order. A click never waits behind a message."""
        return f"{self.thread}:{'clicks' if self.press and not self.files else 'messages'}"

    def indexes(self) -> dict[str, float]:
        if self.handled:
            return {"expires": (self.at + KEPT_FOR).timestamp()}
        return dict.fromkeys(("open", f"open:{self.lane}"), self.at.timestamp())


async def admit(tx: Transaction, arrival: Arrival) -> bool:
    """False when it has been seen before."""
    is_new = await tx.find(Arrival, arrival.id) is None
    if is_new:
        tx.put(arrival)
    return is_new
