"""How a publisher says which settings it has, and which networks it takes."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

import aiohttp
from pydantic import AfterValidator, BaseModel, Field, SecretStr
from yarl import URL

from copydesk.networks import NETWORK_BY_NAME, SOCIAL
from scheduler.publishers.contract import Publisher

# Xiaohongshu has no posting API, and bans accounts that automate its app.
PUBLISHABLE = tuple(network for network in SOCIAL if network != "xiaohongshu")


class AccountSettings(BaseModel):
    """Each publisher extends this with its own, and the bot's settings extend all of those."""

    copydesk_publish_timeout: float = Field(60, gt=0, allow_inf_nan=False)


S = TypeVar("S", bound=AccountSettings)


@dataclass(frozen=True)
class Service(Generic[S]):
    # Called with the settings, a session and a network. Its class's name is what cards show.
    publisher: Callable[[S, aiohttp.ClientSession, str], Publisher]
    settings: type[S]
    needs: tuple[str, ...]
    networks: Callable[[S], Iterable[str]]

    @property
    def name(self) -> str:
        return self.publisher.__name__

    def lacks(self, settings: AccountSettings) -> list[str]:
        return [name for name in self.needs if not getattr(settings, name.lower())]


def _address(text: str) -> URL:
    with suppress(ValueError):
        if (url := URL(text)).scheme in ("http", "https") and url.host:
            return url
    raise ValueError("should be an address that starts with http:// or https://")


def _server(text: str) -> str:
    url = _address(text)
    if url.user or url.password or url.query or url.fragment or "@" in url.path:
        raise ValueError("should be the server's address alone, with no account or query")
    return text.rstrip("/")


def _endpoint(url: SecretStr) -> SecretStr:
    _address(url.get_secret_value())
    return url


def _token(token: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", token.get_secret_value()):
        raise ValueError("should be the key alone, with no spaces")
    return token


def network_named(name: str, among: tuple[str, ...]) -> str:
    network = NETWORK_BY_NAME.get(name.strip().lower())
    if not network or network.id not in among:
        raise ValueError(f"should list, with commas, some of {', '.join(among)}")
    return network.id


def entries(value: str) -> list[str]:
    return [entry for entry in value.split(",") if entry.strip()]


Server = Annotated[str, AfterValidator(_server)]
# An address that may hold a key.
Endpoint = Annotated[SecretStr, AfterValidator(_endpoint)]
Token = Annotated[SecretStr, AfterValidator(_token)]
