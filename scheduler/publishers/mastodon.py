"""Mastodon. It remembers an idempotency key for an hour. After that, only a look-up is safe."""

import asyncio
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

import aiohttp
from pydantic import AwareDatetime, BaseModel
from yarl import URL

from copydesk.backoff import backoff
from copydesk.networks import NETWORKS
from scheduler.publishers.accounts import AccountSettings, Server, Service, Token
from scheduler.publishers.api import (
    Api,
    Declined,
    before_posting,
    revealed,
    upload_form,
    while_looking,
)
from scheduler.publishers.contract import Failed, Identity, Media, Outgoing, Receipt, Unknown
from scheduler.publishers.counts import Counted, Terms, Wanted
from scheduler.publishers.figures import OnMastodon
from scheduler.publishers.pictures import fitted
from scheduler.publishers.stored_words import as_text

# The rest of the hour is for the next try's uploads.
KEY_LASTS = timedelta(minutes=45)
# Servers from before February 2026 ignore a key while its first call is still running.
MAY_STILL_RUN = timedelta(minutes=2)
MAX_PICTURE_BYTES = 16_000_000
_CUT_LINK = re.compile(r'<a [^<>]*?href="([^"]*)"[^<>]*>[^<>]*(?:…|\.\.\.)</a>')


class Settings(AccountSettings):
    mastodon_url: Server | None = None
    mastodon_token: Token | None = None


class Account(BaseModel):
    id: str
    acct: str


class Attachment(BaseModel):
    id: str
    url: str | None = None


class Status(BaseModel):
    id: str
    created_at: AwareDatetime
    url: str | None = None
    in_reply_to_id: str | None = None
    content: str | None = None


class Source(BaseModel):
    text: str


class Mastodon:
    name = "Mastodon"
    # A call for each post. It allows 300 in five minutes, and publishing needs some.
    terms = Terms(at_once=25, rest=timedelta(minutes=1))

    def __init__(self, settings: Settings, session: aiohttp.ClientSession, network: str) -> None:
        self._api = Api(
            session, settings.copydesk_publish_timeout, self.name, f"{settings.mastodon_url}/api/",
            "MASTODON_URL", "MASTODON_TOKEN",
            {"Authorization": f"Bearer {revealed(settings.mastodon_token)}"},
        )  # fmt: skip

    def steps(self, post: Outgoing) -> int:
        return len(post.parts)

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        fields: dict[str, Any] = {"status": post.parts[len(done)]}
        if done:
            fields["in_reply_to_id"] = done[-1].id
        else:
            with before_posting():
                pictures = await fitted(post, MAX_PICTURE_BYTES)
                fields["media_ids"] = [await self._upload(each.media) for each in pictures]
        key = {"Idempotency-Key": post.step_key(len(done))}
        try:
            status = await self._api.ask(Status, "POST", "v1/statuses", headers=key, json=fields)
        except Declined as error:
            if done and error.status == 404:
                raise Failed("Mastodon no longer has the part that this one follows.") from None
            raise
        return _receipt(status, post.parts[len(done)])

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt | None:
        # Look first even within the hour: some versions answer a repeated key with 500.
        parent = done[-1].id if done else None
        since = tried_at - timedelta(milliseconds=1)  # its times are rounded down
        with while_looking():
            for status in await self._recent(await self._account()):
                if status.created_at > since and status.in_reply_to_id == parent:
                    source = await self._api.ask(Source, "GET", f"v1/statuses/{status.id}/source")
                    if _words(source.text) == _words(post.parts[len(done)]):
                        return Receipt(id=status.id, url=status.url or "")
        if now - tried_at < MAY_STILL_RUN:
            raise Unknown("Mastodon does not show this post yet.")
        if now - tried_at < KEY_LASTS:
            return None
        raise Unknown("Mastodon does not show this post, and it is too late to retry it safely.")

    async def check(self) -> Identity:
        with before_posting():
            account = await self._account()
            # A token that cannot read posts could never settle a lost answer.
            await self._recent(account)
        return Identity(f"{account.id}@{URL(self._api.base).host}", f"@{account.acct}")

    async def figures(self, wanted: Wanted) -> dict[str, Counted]:
        found = {}
        for post in wanted.posts:
            try:
                status = await self._api.ask(OnMastodon, "GET", f"v1/statuses/{post.id}")
                found[post.id] = Counted(status.figures)
            except Declined as error:
                if error.status not in (404, 410):
                    raise
        return found

    async def _account(self) -> Account:
        return await self._api.ask(Account, "GET", "v1/accounts/verify_credentials")

    async def _recent(self, account: Account) -> list[Status]:
        path = f"v1/accounts/{account.id}/statuses?limit=40&exclude_reblogs=true"
        return await self._api.ask(list[Status], "GET", path)

    async def _upload(self, media: Media) -> str:
        if len(media.alt) > (limit := NETWORKS["mastodon"].alt_limit or 0):
            raise Failed(f"The alt text is over Mastodon's limit of {limit:,} characters.")
        form = upload_form(media, description=media.alt)
        attachment = await self._api.ask(Attachment, "POST", "v2/media", data=form)
        tries = count()
        try:
            async with asyncio.timeout(self._api.seconds):
                # After a 202, it has no address until the server has processed it.
                while not attachment.url:
                    await asyncio.sleep(backoff(next(tries), first=0.1, longest=5))
                    attachment = await self._api.ask(Attachment, "GET", f"v1/media/{attachment.id}")
        except TimeoutError:
            raise Failed("Mastodon took too long to process the picture.") from None
        return attachment.id


def _receipt(status: Status, sent: str) -> Receipt:
    receipt = Receipt(id=status.id, url=status.url or "")
    if status.content is None:
        return receipt
    # Mastodon hides a long link's ends with styles. Other servers cut its label.
    stored = as_text(_CUT_LINK.sub(r"\1", status.content))
    is_same = _comparable(stored) == _comparable(sent)
    return receipt if is_same else receipt.but(changed_to=stored)


def _comparable(text: str) -> list[str]:
    """Without what a server changes when it only draws a link."""
    return _words(re.sub(r"(?i)https?://(?:www\.)?", "", normalize("NFC", unquote(text))))


def _words(text: str) -> list[str]:
    """Mastodon stores a mention in its account's own case, and drops a local one's domain."""
    return re.sub(r"(@\w+)(@[\w.-]*\w)?", lambda found: found[1].lower(), text).split()


SERVICE = Service(Mastodon, Settings, ("MASTODON_URL", "MASTODON_TOKEN"), lambda _: ["mastodon"])
