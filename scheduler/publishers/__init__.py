"""The services that put a post on a network. They touch no store."""

from collections.abc import Callable
from importlib import import_module
from typing import cast

import aiohttp

from copydesk.accounts import Accounts, routes
from scheduler.publishers.contract import Failed, Media, Outgoing, Publisher, Receipt, Unknown

__all__ = ["Failed", "Media", "Outgoing", "Publisher", "Receipt", "Unknown", "connect"]

Connect = Callable[[Accounts, aiohttp.ClientSession, str], Publisher]


def connect(settings: Accounts, session: aiohttp.ClientSession) -> dict[str, Publisher]:
    """Each published network's publisher. Nothing is called until one is used."""
    return {
        network: _class_of(name)(settings, session, network)
        for network, name in routes(settings).items()
    }


def _class_of(name: str) -> Connect:
    """A service's class has its name, in the module of that name."""
    return cast(Connect, getattr(import_module(f"{__name__}.{name.lower()}"), name))
