"""HTTP mode: Slack's signed requests go to the same listeners as Socket Mode's envelopes."""

from datetime import datetime, timedelta

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response
from slack_bolt.async_app import AsyncApp
from slack_bolt.request.async_request import AsyncBoltRequest
from slack_sdk.signature import SignatureVerifier

from bot.slack.manifest import EVENTS_PATH
from copydesk.store import Record, Store, Transaction

# A timestamp passes for five minutes either side of now, and the processes' clocks may differ.
REMEMBERED_FOR = timedelta(minutes=15)


class UsedSignature(Record):
    table = "signature"
    expires_at: datetime

    def indexes(self) -> dict[str, float]:
        return {"expires": self.expires_at.timestamp()}


def routes(store: Store, bolt: AsyncApp, secret: str) -> list[web.RouteDef]:
    verifier = SignatureVerifier(secret)

    async def events(request: web.Request) -> web.Response:
        body, signature = await request.read(), request.headers.get("X-Slack-Signature", "")
        if not verifier.is_valid(body, request.headers.get("X-Slack-Request-Timestamp"), signature):
            return web.Response(status=401, text="The signature is wrong or too old.\n")
        if await store.find(UsedSignature, signature):
            return web.Response(
                status=401,
                text="That request was already used.\n",
                headers={"X-Slack-No-Retry": "1"},
            )
        # Headers are not signed, and Bolt obeys some of its own.
        signed = AsyncBoltRequest(
            body=body.decode(), headers={"content-type": request.content_type}
        )
        answer = await bolt.async_dispatch(signed)
        # Only now, so that a failure can be retried. Copies that race meet in the inbox.
        if answer.status == 200:
            await store.run(_remember, signature)
        return await to_aiohttp_response(answer)

    return [web.post(EVENTS_PATH, events)]


async def _remember(tx: Transaction, signature: str) -> None:
    if not await tx.find(UsedSignature, signature):
        tx.put(UsedSignature(id=signature, expires_at=tx.now + REMEMBERED_FOR))
