"""One client for each service that puts a post on a network. They touch no store.

`contract` says what each must do, and `scheduler.publishing` decides when one is called.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import aiohttp
from pydantic import create_model

from scheduler.publishers import buffer_key
from scheduler.publishers.accounts import PUBLISHABLE, Service
from scheduler.publishers.contract import (
    Failed,
    Identity,
    LinkCard,
    Media,
    Outgoing,
    Publisher,
    Receipt,
    Unknown,
)

__all__ = [
    "METERED", "SERVICES", "Accounts", "Failed", "Identity", "LinkCard", "Media", "Outgoing",
    "Publisher", "Receipt", "Unknown", "connect", "half_given",
]  # fmt: skip

# The first to claim a network publishes it.
_MODULES = (
    "bluesky",
    "mastodon",
    "x",
    "postiz",
    "webhook",
)

# They charge for each look-up of a post, or allow few.
METERED = ("X", buffer_key.NAME)

SERVICES: list[Service[Any]] = [import_module(f"{__name__}.{name}").SERVICE for name in _MODULES]

if TYPE_CHECKING:
    Accounts = buffer_key.Settings
else:
    # Buffer is no `Service`: only Buffer itself can say which networks a key reaches.
    _bases = (*(service.settings for service in SERVICES), buffer_key.Settings)
    Accounts = create_model("Accounts", __base__=_bases)


def connect(settings: Accounts, session: aiohttp.ClientSession) -> dict[str, Publisher]:
    """Each published network's publisher. Nothing is called until one is used."""
    return {
        network: service.publisher(settings, session, network)
        for network, service in _chosen(settings).items()
    }


def half_given(settings: Accounts, prefix: str = "") -> list[str]:
    return [
        f"{prefix}{name} is not set, and {prefix}{given[0]} is."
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
