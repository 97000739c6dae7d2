"""What the people did and read, and what the publishers got. Every time is on the bot's clock."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

NEVER = datetime.max.replace(tzinfo=UTC)
_TIME = re.compile(r"(\d+ \w+ \d{4}, \d\d:\d\d) \(([\w/]+)\)")


@dataclass
class Brake:
    """A Skip, a pause, a hold or a move, from its ack until it is lifted."""

    name: str
    since: datetime
    until: datetime = NEVER
    # The post was held back, so no call for it can have been under way.
    is_from_rest: bool = False
    # The one brand that a pause is for. Empty for all.
    brand: str = ""


@dataclass
class PublisherCall:
    network: str
    body: str
    arrived: datetime
    # It had no effect and no answer before this.
    taken_up: datetime = NEVER

    def is_for(self, network, campaign_name):
        return self.network == network.lower() and campaign_name in self.body


@dataclass
class Post:
    """One post's log."""

    network: str
    fate: str
    # The least time between its approval and its going out.
    wait: timedelta = timedelta(minutes=2)
    # Each wording that was approved, with how many calls Slack had had by then.
    approved: dict[str, int] = field(default_factory=dict)
    # The wording that should go out, if any, and the one that its card should end with.
    wanted: str | None = None
    words: str | None = None
    by_hand: str = ""
    # When it was given a time, and the soonest that this time can be.
    times: list[tuple[datetime, datetime]] = field(default_factory=list)
    skip: Brake | None = None
    holds: list[Brake] = field(default_factory=list)
    moves: list[Brake] = field(default_factory=list)

    @property
    def parts(self):
        return parts_of(self.words or "")

    def time_as_of(self, moment):
        return next((time for given, time in reversed(self.times) if given <= moment), NEVER)

    def cards(self, cards):
        return [c for c in cards if c.text.startswith("*Post ") and f"  {self.network}*" in c.text]

    def reminders(self, cards):
        headings = (f"time to post on {self.network}\n", f" on {self.network}*\n")
        return [card for card in cards if any(heading in card.text for heading in headings)]


def parts_of(words):
    return words.split("\n\n---\n\n")


def endings_of(words):
    """What a reminder may hold: all of a thread, or the rest of one that is partly live."""
    parts = parts_of(words)
    return ["".join(parts[live:]) for live in range(len(parts))]


def reminded_on(arguments):
    """The network, if these are the arguments of a Slack call that shows an open reminder."""
    found = re.search(r"> time to post on (\w+)", arguments.get("text", ""))
    return found and found[1]


def time_in(text):
    """The first time that names its zone. Slack shows whole minutes, so it is never too late."""
    local, zone = _TIME.search(text).groups()
    return datetime.strptime(local, "%d %b %Y, %H:%M").replace(tzinfo=ZoneInfo(zone))


def is_reply_to(card, ts):
    return card.message["metadata"]["event_payload"]["key"] == f"{card.channel}:{ts}#0"


def choices(card, label):
    """What each button and menu option with this label carries."""
    accessories = [b["accessory"] for b in card.message["blocks"] if "accessory" in b]
    offers = [o for e in (*card.elements, *accessories) for o in e.get("options", [e])]
    return [offer["value"] for offer in offers if offer["text"]["text"] == label]
