"""The services that put a post on a network. They touch no store."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import aiohttp
from pydantic import create_model

from scheduler.publishers.accounts import PUBLISHABLE, AccountSettings, Service
from scheduler.publishers.contract import Failed, Media, Outgoing, Publisher, Receipt, Unknown

__all__ = [
    "SERVICES", "Accounts", "Failed", "Media", "Outgoing", "Publisher", "Receipt", "Unknown",
    "connect", "half_given", "routes",
]  # fmt: skip

# The first to claim a network publishes it.
_MODULES = (
    "bluesky",
    "mastodon",
    "postiz",
    "webhook",
)

SERVICES: list[Service[Any]] = [import_module(f"{__name__}.{name}").SERVICE for name in _MODULES]

if TYPE_CHECKING:
    Accounts = AccountSettings
else:
    Accounts = create_model("Accounts", __base__=tuple(service.settings for service in SERVICES))


def routes(settings: Accounts) -> dict[str, str]:
    """The name of each published network's publisher."""
    return {network: service.name for network, service in _chosen(settings).items()}


def connect(settings: Accounts, session: aiohttp.ClientSession) -> dict[str, Publisher]:
    """Each published network's publisher. Nothing is called until one is used."""
    return {
        network: service.publisher(settings, session, network)
        for network, service in _chosen(settings).items()
    }


def half_given(settings: Accounts) -> list[str]:
    return [
        f"{name} is not set, and {given[0]} is."
        for service in SERVICES
        if (given := [name for name in service.needs if name not in service.lacks(settings)])
        for name in service.lacks(settings)
    ]


def _chosen(settings: Accounts) -> dict[str, Service[Any]]:
    return {
        network: service
        for service in reversed(SERVICES)
        if not service.lacks(settings)
        for network in service.networks(settings)
        if network in PUBLISHABLE
    }
