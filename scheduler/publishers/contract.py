"""What every publisher promises."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Protocol

from copydesk.store import Value


@dataclass(frozen=True)
class Media:
    data: bytes = field(repr=False)
    content_type: str
    name: str
    alt: str


class Identity(NamedTuple):
    """The account that some keys belong to. Its id stays through a new name or new keys."""

    id: str
    name: str
    # The name is for the host alone, and is neither stored nor shown in Slack.
    is_private: bool = False


class LinkCard(NamedTuple):
    title: str
    description: str
    picture: bytes | None


@dataclass(frozen=True)
class Outgoing:
    """A post to send. `key` and `started_at` are stored before the first call, and never change."""

    key: str
    network: str
    parts: tuple[str, ...]
    title: str
    # They go with the first part.
    media: tuple[Media, ...]
    started_at: datetime
    # A first comment. On a network that has threads it is a reply, and so is the last of `parts`.
    comment: str = ""
    # The id of the account that it was approved for, if that was known.
    identity: str = ""
    # For a service that fetches pictures: puts one at a public address, and returns that.
    host_picture: Callable[[Media], Awaitable[str]] | None = None
    # For a network that draws no preview of its own: what a link's page says of itself.
    read_link: Callable[[str], Awaitable[LinkCard | None]] | None = None

    def step_key(self, step: int) -> str:
        """The same on every try, and safe in a header."""
        seed = f"{self.key} {self.started_at.timestamp()} {step}"
        return hashlib.sha256(seed.encode()).hexdigest()[:32]


class Receipt(Value):
    id: str
    url: str = ""
    # A reply on Bluesky names its parent's content as well as its id.
    cid: str = ""
    # Accepted, but not yet live.
    is_queued: bool = False
    # The words that the service says it has, if they are not those that were sent.
    changed_to: str | None = None


class Failed(Exception):
    """This try certainly posted nothing. The message tells the team why, and what to fix."""


class Unknown(Exception):
    """The step may have gone out. Only `look_up` can allow another try."""


class Publisher(Protocol):
    name: str

    def steps(self, post: Outgoing) -> int: ...

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        """Performs step `len(done)`. `Failed` says nothing about an earlier, unknown try."""

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt | None:
        """Settles step `len(done)`. None means that sending it again cannot double it.

        `tried_at` is from just before the step's first try that may have gone out.
        """

    async def check(self) -> Identity:
        """Names the account, without posting. Raises only `Failed`."""
