"""A Standard Webhooks call. Its id never changes, and the receiver drops an id that it has seen."""

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import aiohttp
import standardwebhooks
from pydantic import AfterValidator, BeforeValidator, SecretStr
from pydantic_settings import NoDecode
from yarl import URL

from scheduler.publishers.accounts import (
    PUBLISHABLE,
    AccountSettings,
    Endpoint,
    Service,
    entries,
    network_named,
)
from scheduler.publishers.api import Api, revealed
from scheduler.publishers.contract import Identity, Outgoing, Receipt


def _signing_key(secret: SecretStr) -> bytes:
    with suppress(ValueError):
        encoded = secret.get_secret_value().removeprefix("whsec_").rstrip("=")
        if len(key := b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)) >= 24:
            return key
    raise ValueError("should be whsec_ and then at least 24 random bytes in base64")


def _signing_secret(secret: SecretStr) -> SecretStr:
    _signing_key(secret)
    return secret


def _networks(value: object) -> object:
    if not isinstance(value, str):
        return value
    return [network_named(name, PUBLISHABLE) for name in entries(value)]


class Settings(AccountSettings):
    copydesk_webhook_url: Endpoint | None = None
    copydesk_webhook_secret: Annotated[SecretStr, AfterValidator(_signing_secret)] | None = None
    copydesk_webhook_networks: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_networks)] = ()


class Webhook:
    name = "Webhook"

    def __init__(self, settings: Settings, session: aiohttp.ClientSession, network: str) -> None:
        self._api = Api(
            session, settings.copydesk_publish_timeout, "The webhook",
            revealed(settings.copydesk_webhook_url),
            "COPYDESK_WEBHOOK_URL", "COPYDESK_WEBHOOK_SECRET", {"Content-Type": "application/json"},
        )  # fmt: skip
        key = _signing_key(settings.copydesk_webhook_secret or SecretStr(""))
        self._signer = standardwebhooks.Webhook(key)

    def steps(self, post: Outgoing) -> int:
        return 1

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        message, body = f"msg_{post.step_key(0)}", _payload(post)
        # The time of this try, since receivers refuse an old one as a replay.
        now = datetime.now(UTC)
        headers = {
            "webhook-id": message,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message, now, body),
        }
        await self._api.call("POST", "", headers, data=body)
        return Receipt(id=message)

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt | None:
        return None

    async def check(self) -> Identity:
        # Any of the address may be a secret, and its query a key that gets renewed.
        url = URL(self._api.base)
        place = hashlib.sha256(f"{url.host}{url.path}".encode()).hexdigest()
        return Identity(place[:12], url.host or "", is_private=True)


def _payload(post: Outgoing) -> bytes:
    media = [
        {
            "name": each.name,
            "content_type": each.content_type,
            "alt": each.alt,
            "base64": b64encode(each.data).decode(),
        }
        for each in post.media
    ]
    data = {"network": post.network, "title": post.title, "parts": post.parts, "media": media}
    event = {
        "type": "post.due",
        "timestamp": post.started_at.astimezone(UTC).isoformat(),
        "data": data | ({"first_comment": post.comment} if post.comment else {}),
    }
    return json.dumps(event).encode()


SERVICE = Service(
    Webhook,
    Settings,
    ("COPYDESK_WEBHOOK_URL", "COPYDESK_WEBHOOK_SECRET", "COPYDESK_WEBHOOK_NETWORKS"),
    lambda given: given.copydesk_webhook_networks,
)
