"""One Buffer key: its calls, its channels, and what is left of its small allowance."""

import re
import time
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import aiohttp
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from scheduler.publishers.accounts import AccountSettings, Server, Token
from scheduler.publishers.api import Api, before_posting, revealed
from scheduler.publishers.contract import Failed, Identity, Unknown

T = TypeVar("T")

NAME = "Buffer"
# Buffer's name for each network that it shares with Copydesk.
SERVICE_OF = {"x": "twitter"} | {
    network: network
    for network in ("linkedin", "instagram", "facebook", "threads", "tiktok", "bluesky", "mastodon")
}
# The last calls of any allowance are kept for posting.
RESERVE = 10
# Figures leave this many, and besides a day's posts' calls: one to send each, and its look-ups.
FIGURES_LEAVE = 50
CALLS_FOR_A_POST = 4
_SHORTEST_WINDOW = 900

_ACCOUNT = "query Account { account { organizations { id } } }"
_CHANNELS = """query Channels($input: ChannelsInput!) {
  channels(input: $input) { id name displayName service isDisconnected isLocked }
}"""
# Buffer answers 200 with these, having done nothing.
_REFUSALS = {
    "UNAUTHORIZED": 401, "UNAUTHENTICATED": 401, "FORBIDDEN": 403, "RATE_LIMIT_EXCEEDED": 429,
    "BAD_USER_INPUT": 400, "GRAPHQL_VALIDATION_FAILED": 400,
}  # fmt: skip


class Settings(AccountSettings):
    buffer_api_key: Token | None = None
    buffer_url: Server = "https://api.buffer.com"


class Withheld(Failed):
    """The call was not made, to leave the allowance for posts."""


class Error(BaseModel):
    extensions: dict[str, Any] = {}


class Answer(BaseModel):
    data: dict[str, Any] | None = None
    errors: list[Error] = []


class Organization(BaseModel):
    id: str


class Owner(BaseModel):
    organizations: list[Organization]


class Listed(BaseModel):
    id: str
    name: str
    service: str
    display_name: str | None = Field(None, alias="displayName")
    is_disconnected: bool = Field(alias="isDisconnected")
    is_locked: bool = Field(alias="isLocked")

    @property
    def trouble(self) -> str:
        if self.is_disconnected:
            return "Buffer has lost its connection to this channel. Reconnect it in Buffer."
        return "Buffer has locked this channel, as it is over the plan's limit." * self.is_locked


class Channel(NamedTuple):
    network: str
    # Its id is "organization/channel".
    identity: Identity
    trouble: str


class BufferKey:
    def __init__(self, settings: Settings, session: aiohttp.ClientSession) -> None:
        self._api = Api(
            session, settings.copydesk_publish_timeout, NAME, settings.buffer_url,
            "BUFFER_URL", "BUFFER_API_KEY",
            {"Authorization": f"Bearer {revealed(settings.buffer_api_key)}"}, self._note_allowance,
        )  # fmt: skip
        # Each window's calls left, and when it ends.
        self._windows: list[tuple[int, float]] = []

    async def channels(self) -> list[Channel]:
        """One call, and one more for each organization. Raises only `Failed`."""
        networks = {service: network for network, service in SERVICE_OF.items()}
        with before_posting():
            return [
                Channel(
                    networks[each.service],
                    Identity(f"{owner.id}/{each.id}", each.display_name or each.name),
                    each.trouble,
                )
                for owner in (await self.read(Owner, _ACCOUNT)).organizations
                for each in await self.read(
                    list[Listed], _CHANNELS, input={"organizationId": owner.id}
                )
                if each.service in networks
            ]

    async def read(self, shape: type[T], query: str, **variables: Any) -> T:
        if any(left <= RESERVE for left, _ in self._open_windows()):
            raise Withheld("Buffer allows only a few more calls for now, which I keep for posting.")
        return await self.ask(shape, query, **variables)

    def require_spare(self, to_publish: int, calls: int) -> None:
        """Refuses calls for figures that the next day's posts might need."""
        for left, seconds in self._open_windows():
            for_posts = to_publish * CALLS_FOR_A_POST * (seconds > _SHORTEST_WINDOW)
            if left - calls < FIGURES_LEAVE + for_posts:
                raise Withheld("I am keeping the rest of Buffer's allowance for posting.")

    async def ask(self, shape: type[T], query: str, **variables: Any) -> T:
        """The value of the query's one field."""
        body = {"query": query, "variables": variables}
        answer = await self._api.ask(Answer, "POST", "/graphql", json=body)
        if value := [each for each in (answer.data or {}).values() if each is not None]:
            try:
                return TypeAdapter(shape).validate_python(value[0])
            except ValidationError:
                raise Unknown("Buffer gave an answer that could not be read.") from None
        for error in answer.errors:
            if status := _REFUSALS.get(str(error.extensions.get("code"))):
                raise Failed(f"Buffer {self._api.cause(status)}.")
        raise Unknown("Buffer answered with an error of its own.")

    def _note_allowance(self, headers: Mapping[str, str]) -> None:
        """Each window is like `"100-in-15min"; r=98; t=897`: calls left, and seconds to go."""
        stated = ",".join(value for name, value in headers.items() if name.lower() == "ratelimit")
        windows = [dict(re.findall(r"\b([rt])=(\d{1,9})", each)) for each in stated.split(",")]
        if stated:
            now = time.monotonic()
            self._windows = [(int(w["r"]), now + int(w["t"])) for w in windows if len(w) == 2]

    def _open_windows(self) -> list[tuple[int, float]]:
        """Each one's calls left, and seconds to go."""
        now = time.monotonic()
        return [(left, end - now) for left, end in self._windows if end > now]
