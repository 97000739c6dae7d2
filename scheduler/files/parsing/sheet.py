"""What reading a calendar gives."""

import hashlib
import json
import unicodedata
from datetime import datetime
from typing import Literal

from copydesk.errors import Refused
from copydesk.store import Value
from copydesk.text.extras import Extras

DateOrder = Literal["dmy", "mdy"]
# What a row can say of itself that keeps it out.
Mark = Literal["posted", "cancelled", "on hold"]


class Row(Value):
    # As a spreadsheet shows it. A cell that names several networks gives rows with one number.
    number: int
    network: str
    # Its name, as typed. Empty for the network's default one.
    account: str = ""
    text: str
    title: str = ""
    is_thread: bool = False
    # None if the file has no columns for them, so that it says nothing of a post's own.
    extras: Extras | None = None
    at: datetime | None
    zone: str
    # Only from Copydesk's own CSV. Anyone can edit that, so a state is no proof of approval.
    id: str | None = None
    state: str | None = None
    stamp: str = ""
    mark: Mark | None = None
    key: str


class BadRow(Value):
    number: int
    reason: str

    def __str__(self) -> str:
        return f"Row {self.number}: {self.reason}"


class Sheet(Value):
    rows: tuple[Row, ...]
    # Left out, but for what they say about posts that were imported before.
    marked: tuple[Row, ...] = ()
    bad: tuple[BadRow, ...]
    notes: tuple[str, ...]


class AmbiguousDates(Refused):
    def __init__(self, cell: str, row: int) -> None:
        super().__init__(
            f"“{cell}” in row {row} is ambiguous: it could be day/month or month/day, and no "
            "date in the file settles which. Please give the date order, dmy or mdy."
        )
        self.cell = cell
        self.row = row


class MissingColumn(Refused):
    """The file can be read once a person says where its text is, or what its network is."""

    def __init__(self, role: Literal["text", "network"], message: str) -> None:
        super().__init__(message)
        self.role = role


class BadCell(Exception):
    """Its row is left out, and the rest of the file is read. The message says why."""


def post_key(network: str, title: str, text: str, at: datetime | None, account: str = "") -> str:
    """The same for the same post, however a program has saved its accents, spaces and line ends."""
    parts = [network, comparable(f"{title} {text}"), at and int(at.timestamp())]
    parts += [account.casefold()] if account else []
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
