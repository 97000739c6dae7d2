"""The services that put a post on a network. They touch no store."""

from collections.abc import Callable

import aiohttp

from copydesk.accounts import Accounts, routes
from scheduler.publishers.bluesky import Bluesky
from scheduler.publishers.contract import Failed, Media, Outgoing, Publisher, Receipt, Unknown
from scheduler.publishers.mastodon import Mastodon
from scheduler.publishers.postiz import Postiz
from scheduler.publishers.webhook import Webhook

__all__ = ["Failed", "Media", "Outgoing", "Publisher", "Receipt", "Unknown", "connect"]

_BY_NAME: dict[str, Callable[[Accounts, aiohttp.ClientSession, str], Publisher]] = {
    kind.name: kind for kind in (Bluesky, Mastodon, Postiz, Webhook)
}


def connect(settings: Accounts, session: aiohttp.ClientSession) -> dict[str, Publisher]:
    """Each published network's publisher. Nothing is called until one is used."""
    return {
        network: _BY_NAME[name](settings, session, network)
        for network, name in routes(settings).items()
    }
