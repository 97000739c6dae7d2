"""A Standard Webhooks call. Its id never changes, and the receiver drops an id that it has seen."""

import hmac
import json
import time
from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, datetime

import aiohttp
from pydantic import SecretStr
from yarl import URL

from copydesk.accounts import Accounts, signing_key
from scheduler.publishers.api import Api, revealed
from scheduler.publishers.contract import Outgoing, Receipt


class Webhook:
    name = "Webhook"

    def __init__(self, settings: Accounts, session: aiohttp.ClientSession, network: str) -> None:
        self._api = Api(
            session, settings.copydesk_publish_timeout, "The webhook",
            revealed(settings.copydesk_webhook_url),
            "COPYDESK_WEBHOOK_URL", "COPYDESK_WEBHOOK_SECRET", {"Content-Type": "application/json"},
        )  # fmt: skip
        self._key = signing_key(settings.copydesk_webhook_secret or SecretStr(""))

    def steps(self, post: Outgoing) -> int:
        return 1

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        message, body = f"msg_{post.step_key(0)}", _payload(post)
        # The time of this try, since receivers refuse an old one as a replay.
        stamp = str(int(time.time()))
        signature = hmac.digest(self._key, f"{message}.{stamp}.".encode() + body, "sha256")
        headers = {
            "webhook-id": message,
            "webhook-timestamp": stamp,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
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

    async def check(self) -> str:
        # The rest of the address is often a secret.
        return URL(self._api.base).host or ""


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
    event = {
        "type": "post.due",
        "timestamp": post.started_at.astimezone(UTC).isoformat(),
        "data": {"network": post.network, "title": post.title, "parts": post.parts, "media": media},
    }
    return json.dumps(event).encode()
