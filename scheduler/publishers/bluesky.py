"""Bluesky. Each part has a fixed record key, so a second try cannot make a second post."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import aiohttp
from pydantic import AfterValidator, BaseModel, SecretStr

from copydesk.text.language_codes import language_code
from scheduler.publishers.accounts import AccountSettings, Server, Service
from scheduler.publishers.api import Api, Declined, before_posting, revealed, while_looking
from scheduler.publishers.bluesky_facets import facets
from scheduler.publishers.bluesky_session import Session
from scheduler.publishers.contract import Failed, Identity, Media, Outgoing, Receipt, Unknown
from scheduler.publishers.counts import Counted, Terms, Wanted
from scheduler.publishers.figures import OnBluesky
from scheduler.publishers.pictures import Picture, fitted, thumbnail

POSTS = "app.bsky.feed.post"
MAX_PICTURE_BYTES = 2_000_000
MAX_THUMBNAIL_BYTES = 1_000_000


def _handle(handle: str) -> str:
    if not re.fullmatch(r"@?[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+", handle):
        raise ValueError("should be a whole handle, such as acme.bsky.social")
    return handle.removeprefix("@").lower()


class Settings(AccountSettings):
    bluesky_handle: Annotated[str, AfterValidator(_handle)] | None = None
    bluesky_app_password: SecretStr | None = None
    bluesky_url: Server = "https://bsky.social"


class Stored(BaseModel):
    uri: str
    cid: str
    value: dict[str, Any] = {}


class Uploaded(BaseModel):
    blob: dict[str, Any]


class Resolved(BaseModel):
    did: str


class Shown(BaseModel):
    posts: list[OnBluesky]


class Bluesky:
    name = "Bluesky"
    terms = Terms(at_once=25, rest=timedelta(seconds=5))

    def __init__(self, settings: Settings, session: aiohttp.ClientSession, network: str) -> None:
        api = Api(
            session, settings.copydesk_publish_timeout, self.name, f"{settings.bluesky_url}/xrpc/",
            "BLUESKY_URL", "BLUESKY_APP_PASSWORD",
        )  # fmt: skip
        password = revealed(settings.bluesky_app_password)
        self._session = Session(api, settings.bluesky_handle or "", password)

    def steps(self, post: Outgoing) -> int:
        return len(post.parts)

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        with before_posting():
            place = await self._place(post, len(done))
            # With a null swapRecord, nothing that is already there can be overwritten.
            put = place | {"record": await self._record(post, done), "swapRecord": None}
        try:
            stored = await self._session.ask(Stored, "POST", "com.atproto.repo.putRecord", json=put)
        except Declined as error:
            if error.code != "InvalidSwap":
                raise
            # An earlier try landed, and a mention or a picture has come out differently since.
            if found := await self._find(post, len(done)):
                return found
            raise Unknown("Bluesky says that this post exists, but does not show it.") from None
        return _receipt(stored)

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt | None:
        return await self._find(post, len(done))

    async def check(self) -> Identity:
        with before_posting():
            await self._session.ask(Resolved, "GET", "com.atproto.server.getSession")
        login = await self._session.login()
        return Identity(login.did, f"@{login.handle}")

    async def figures(self, wanted: Wanted) -> dict[str, Counted]:
        uris = [("uris", post.id) for post in wanted.posts]
        shown = await self._session.ask(Shown, "GET", "app.bsky.feed.getPosts", params=uris)
        return {post.uri: Counted(post.figures) for post in shown.posts}

    async def _find(self, post: Outgoing, step: int) -> Receipt | None:
        with while_looking():
            try:
                place = await self._place(post, step)
                stored = await self._session.ask(
                    Stored, "GET", "com.atproto.repo.getRecord", params=place
                )
            except Declined as error:
                if error.code == "RecordNotFound":
                    return None
                raise
        if stored.value.get("text") != post.parts[step]:
            raise Unknown("Bluesky has other words in this post's place.")
        return _receipt(stored)

    async def _place(self, post: Outgoing, step: int) -> dict[str, str]:
        login = await self._session.login()
        return {"repo": login.did, "collection": POSTS, "rkey": record_key(post, step)}

    async def _record(self, post: Outgoing, done: Sequence[Receipt]) -> dict[str, Any]:
        text = post.parts[len(done)]
        # Feeds sort by this, so each part is a little later than its parent.
        at = post.started_at.astimezone(UTC) + timedelta(milliseconds=len(done))
        record: dict[str, Any] = {
            "$type": POSTS,
            "text": text,
            "createdAt": at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "facets": await facets(text, self._did_of),
        }
        if language := await asyncio.to_thread(language_code, "\n".join(post.parts)):
            record["langs"] = [language]
        if done:
            root, parent = ({"uri": part.id, "cid": part.cid} for part in (done[0], done[-1]))
            record["reply"] = {"root": root, "parent": parent}
        if post.media and not done:
            images = [await self._image(each) for each in await fitted(post, MAX_PICTURE_BYTES)]
            record["embed"] = {"$type": "app.bsky.embed.images", "images": images}
        elif card := await self._link_card(post, record["facets"]):
            record["embed"] = {"$type": "app.bsky.embed.external", "external": card}
        return record

    async def _link_card(self, post: Outgoing, marks: list[Any]) -> dict[str, Any] | None:
        """For the first link. A page that cannot be read holds nothing up."""
        uri = next((each["uri"] for m in marks for each in m["features"] if "uri" in each), None)
        if not (uri and post.read_link and (page := await post.read_link(uri))):
            return None
        card = {"uri": uri, "title": page.title, "description": page.description}
        with suppress(Failed, Unknown):
            if page.picture:
                card["thumb"] = await self._upload(
                    await thumbnail(page.picture, MAX_THUMBNAIL_BYTES)
                )
        return card

    async def _upload(self, media: Media) -> dict[str, Any]:
        uploaded = await self._session.ask(
            Uploaded, "POST", "com.atproto.repo.uploadBlob", media.content_type, data=media.data
        )
        return uploaded.blob

    async def _image(self, picture: Picture) -> dict[str, Any]:
        media, width, height = picture
        ratio = {"width": width, "height": height}
        return {"image": await self._upload(media), "alt": media.alt, "aspectRatio": ratio}

    async def _did_of(self, handle: str) -> str | None:
        try:
            identity = await self._session.ask(
                Resolved, "GET", "com.atproto.identity.resolveHandle", params={"handle": handle}
            )
        except Declined as error:
            if error.status == 400:
                return None
            raise
        return identity.did


def record_key(post: Outgoing, step: int) -> str:
    """A TID. All that is finer than a second comes from the key, so posts due together differ."""
    fraction, clock = divmod(int(post.step_key(0), 16), 1024)
    microseconds = int(post.started_at.timestamp()) * 10**6 + fraction % 10**6 + step
    bits = microseconds << 10 | clock
    return "".join("234567abcdefghijklmnopqrstuvwxyz"[bits >> at & 31] for at in range(60, -1, -5))


def _receipt(stored: Stored) -> Receipt:
    path = stored.uri.removeprefix("at://").replace(POSTS, "post")
    return Receipt(id=stored.uri, cid=stored.cid, url=f"https://bsky.app/profile/{path}")


SERVICE = Service(
    Bluesky, Settings, ("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"), lambda _: ["bluesky"]
)
