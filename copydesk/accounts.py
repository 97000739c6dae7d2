"""The accounts that Copydesk publishes to, and which of them takes each network."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, NoDecode
from yarl import URL

from copydesk.networks import NETWORK_BY_NAME, NETWORKS

# Xiaohongshu has no posting API, and bans accounts that automate its app.
PUBLISHABLE = tuple(network for network in NETWORKS if network != "xiaohongshu")
ON_POSTIZ = ("x", "linkedin", "instagram", "facebook", "threads", "tiktok", "bluesky", "mastodon")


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


def signing_key(secret: SecretStr) -> bytes:
    with suppress(ValueError):
        encoded = secret.get_secret_value().removeprefix("whsec_").rstrip("=")
        if len(key := b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)) >= 24:
            return key
    raise ValueError("should be whsec_ and then at least 24 random bytes in base64")


def _signing_secret(secret: SecretStr) -> SecretStr:
    signing_key(secret)
    return secret


def _handle(handle: str) -> str:
    if not re.fullmatch(r"@?[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+", handle):
        raise ValueError("should be a whole handle, such as acme.bsky.social")
    return handle.removeprefix("@").lower()


def _network(name: str, among: tuple[str, ...]) -> str:
    network = NETWORK_BY_NAME.get(name.strip().lower())
    if not network or network.id not in among:
        raise ValueError(f"should list, with commas, some of {', '.join(among)}")
    return network.id


def _entries(value: object) -> list[str]:
    return [entry for entry in str(value).split(",") if entry.strip()]


def _networks(value: object) -> object:
    if not isinstance(value, str):
        return value
    return [_network(name, PUBLISHABLE) for name in _entries(value)]


def _channels(value: object) -> object:
    if not isinstance(value, str):
        return value
    pairs = [entry.partition("=") for entry in _entries(value)]
    channels = {_network(name, ON_POSTIZ): channel.strip() for name, _, channel in pairs}
    if len(channels) < len(pairs):
        raise ValueError("should name each network once")
    return channels


Server = Annotated[str, AfterValidator(_server)]
Token = Annotated[SecretStr, AfterValidator(_token)]


class Accounts(BaseSettings):
    """The part of the settings that is about publishing."""

    bluesky_handle: Annotated[str, AfterValidator(_handle)] | None = None
    bluesky_app_password: SecretStr | None = None
    bluesky_url: Server = "https://bsky.social"
    mastodon_url: Server | None = None
    mastodon_token: Token | None = None
    postiz_api_key: Token | None = None
    postiz_url: Server = "https://api.postiz.com"
    # Each network's integration id, or "" for its only account.
    postiz_networks: Annotated[dict[str, str], NoDecode, BeforeValidator(_channels)] = {}
    copydesk_webhook_url: Annotated[SecretStr, AfterValidator(_endpoint)] | None = None
    copydesk_webhook_secret: Annotated[SecretStr, AfterValidator(_signing_secret)] | None = None
    copydesk_webhook_networks: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_networks)] = ()
    copydesk_publish_timeout: float = Field(60, gt=0, allow_inf_nan=False)


class Service(NamedTuple):
    name: str
    needs: tuple[str, ...]
    networks: Callable[[Accounts], Iterable[str]]

    def lacks(self, settings: Accounts) -> list[str]:
        return [name for name in self.needs if not getattr(settings, name.lower())]


# The first to claim a network publishes it.
SERVICES = (
    Service("Bluesky", ("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"), lambda _: ["bluesky"]),
    Service("Mastodon", ("MASTODON_URL", "MASTODON_TOKEN"), lambda _: ["mastodon"]),
    Service("Postiz", ("POSTIZ_API_KEY", "POSTIZ_NETWORKS"), lambda given: given.postiz_networks),
    Service(
        "Webhook",
        ("COPYDESK_WEBHOOK_URL", "COPYDESK_WEBHOOK_SECRET", "COPYDESK_WEBHOOK_NETWORKS"),
        lambda given: given.copydesk_webhook_networks,
    ),
)


def routes(settings: Accounts) -> dict[str, str]:
    """The name of each published network's publisher."""
    return {
        network: service.name
        for service in reversed(SERVICES)
        if not service.lacks(settings)
        for network in service.networks(settings)
        if network in PUBLISHABLE
    }


def half_given(settings: Accounts) -> list[str]:
    return [
        f"{name} is not set, and {given[0]} is."
        for service in SERVICES
        if (given := [name for name in service.needs if name not in service.lacks(settings)])
        for name in service.lacks(settings)
    ]
