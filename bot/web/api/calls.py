"""One request: whom it acts for, which campaign it means, and how it is answered only once."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple, TypeVar

from aiohttp import web
from pydantic import BaseModel
from slack_sdk.web.async_client import AsyncWebClient

from bot.inbox.arrivals import Opening
from bot.slack.channels import Channels
from copydesk.access.members import Member, require_teammate
from copydesk.access.visibility import is_open_to_its_brand, may_show
from copydesk.campaigns.campaign import Campaign
from copydesk.errors import Refused
from copydesk.store import Record, Store, Transaction

Shape = TypeVar("Shape", bound=BaseModel)

MEMBER = "Copydesk-Member"
KEY = "Idempotency-Key"
LAST_EVENT = "Last-Event-ID"
HEADERS = {MEMBER: "[UW][A-Z0-9]{1,30}", KEY: "[ -~]{1,255}", LAST_EVENT: "[0-9]{1,15}"}
KEY_LASTS = timedelta(days=1)


class Failure(Exception):
    def __init__(self, status: int, error: str, message: str) -> None:
        super().__init__(message)
        self.status, self.error = status, error


class Route(NamedTuple):
    method: str
    path: str
    # Takes the call, and then the body if there is one. Its docstring is the route's summary.
    handler: Callable[..., Awaitable[BaseModel | web.StreamResponse]]
    status: int = 200

    def shape(self, name: str) -> type[BaseModel] | None:
        """Of the handler's "body" or "return"."""
        kind = self.handler.__annotations__.get(name)
        return kind if kind and issubclass(kind, BaseModel) else None


class KeptAnswer(Record):
    """Its id is the idempotency key."""

    table = "kept_answer"
    request_digest: str
    answer: str
    expires_at: datetime

    def indexes(self) -> dict[str, float]:
        return {"expires": self.expires_at.timestamp()}


def header(request: web.Request, name: str) -> str:
    value = request.headers.get(name, "")
    if (value or name == MEMBER) and not re.fullmatch(HEADERS[name], value):
        raise Failure(400, "invalid_header", f"The header {name} should match {HEADERS[name]}.")
    return value


@dataclass(frozen=True)
class Call:
    request: web.Request
    by: Member
    store: Store
    channels: Channels
    client: AsyncWebClient
    token: str
    closing: asyncio.Event

    async def campaign(self) -> Opening:
        """The one in the path, by the id that the API gave or by its thread's."""
        id, found = self.request.match_info["id"], None
        if re.fullmatch(r"[\w:.]{1,80}", id, re.ASCII):
            found = await self.store.find(Opening, id)
            if not found and (campaign := await self.store.find(Campaign, id)):
                found = Opening(id=id, thread=id, asker=campaign.asker)
        # A guest is told the rule where a full member could have looked.
        if found and not self.by.is_full and await is_open_to_its_brand(self.store, found.thread):
            self._require_teammate(found)
        if not found or not await self.may_see(found):
            raise Failure(404, "not_found", "No campaign that this member can see has that id.")
        self._require_teammate(found)
        return found

    async def may_see(self, campaign: Opening) -> bool:
        if not campaign.thread:
            return campaign.asker == self.by.id
        return await may_show(self.store, campaign.thread, self.by, [campaign.asker])

    def _require_teammate(self, campaign: Opening) -> None:
        try:
            require_teammate(self.by, campaign.asker)
        except Refused as refusal:
            raise Failure(403, "forbidden", str(refusal)) from None

    async def once(
        self,
        body: BaseModel,
        shape: type[Shape],
        change: Callable[[Transaction], Awaitable[Shape]],
        check: Callable[[], Awaitable[None]] | None = None,
    ) -> Shape:
        """Keeps the answer in the change's own transaction. A repeat skips `check` too."""
        key = header(self.request, KEY)
        asked = f"{self.by.id} {self.request.path} {body.model_dump_json()}"
        digest = sha256(asked.encode()).hexdigest()

        async def answer(tx: Transaction) -> Shape:
            if key and (kept := await tx.find(KeptAnswer, key)):
                if kept.request_digest != digest:
                    raise Failure(422, "key_reused", f"That {KEY} was used for another request.")
                return shape.model_validate_json(kept.answer)
            result = await change(tx)
            if key:
                said, until = result.model_dump_json(), tx.now + KEY_LASTS
                tx.put(KeptAnswer(id=key, request_digest=digest, answer=said, expires_at=until))
            return result

        if check and not (key and await self.store.find(KeptAnswer, key)):
            await check()
        return await self.store.run(answer)
