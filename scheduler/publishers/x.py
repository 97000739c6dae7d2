"""X, with an account's own keys. With no idempotency key, a post in doubt is never sent again."""

import html
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, TypeVar
from unicodedata import normalize
from urllib.parse import unquote, urlencode

import aiohttp
from oauthlib.oauth1 import Client
from pydantic import BaseModel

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
from scheduler.publishers.figures import OnX
from scheduler.publishers.pictures import fitted

T = TypeVar("T")

MAX_PICTURE_BYTES = 5_000_000
# How far our clock may be ahead of X's.
SKEW = timedelta(seconds=10)
# X refuses a post older than 30 days if its clicks are asked for.
CLICKS_KEPT = timedelta(days=29)
_KEYS = ("X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_SECRET")


class Settings(AccountSettings):
    x_api_key: Token | None = None
    x_api_secret: Token | None = None
    x_access_token: Token | None = None
    x_access_secret: Token | None = None
    x_url: Server = "https://api.x.com"


class Answer(BaseModel, Generic[T]):
    data: T


class Made(BaseModel):
    id: str


class User(BaseModel):
    id: str
    username: str


class Link(BaseModel):
    url: str
    expanded_url: str | None = None
    media_key: str | None = None


class Entities(BaseModel):
    urls: list[Link] | None = None


class Listed(BaseModel):
    id: int
    text: str
    conversation_id: int
    entities: Entities = Entities()

    @property
    def as_written(self) -> str:
        """X escapes HTML, shortens each link, and adds one for the pictures."""
        text = html.unescape(self.text)
        for link in self.entities.urls or ():
            text = text.replace(link.url, "" if link.media_key else link.expanded_url or link.url)
        return text


class Timeline(BaseModel):
    data: list[Listed] = []


class Found(BaseModel):
    data: list[OnX] = []


class X:
    name = "X"
    # It charges for each post that is read.
    terms = Terms(at_once=100, rest=timedelta(minutes=1), fresh_for=timedelta(hours=1))

    def __init__(self, settings: Settings, session: aiohttp.ClientSession, network: str) -> None:
        self._api = Api(
            session, settings.copydesk_publish_timeout, self.name, f"{settings.x_url}/2/",
            "X_URL", "X_API_KEY and X_ACCESS_TOKEN", on_headers=self._note_access,
        )  # fmt: skip
        self._signer = Client(*(revealed(getattr(settings, key.lower())) for key in _KEYS))
        self._user: User | None = None
        self._is_read_only = False

    def steps(self, post: Outgoing) -> int:
        return len(post.parts)

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        fields: dict[str, Any] = {"text": post.parts[len(done)]}
        with before_posting():
            user = self._user or await self._me()
            if done:
                fields["reply"] = {"in_reply_to_tweet_id": done[-1].id}
            elif pictures := await fitted(post, MAX_PICTURE_BYTES):
                fields["media"] = {"media_ids": [await self._upload(p.media) for p in pictures]}
        try:
            made = await self._ask(Answer[Made], "POST", "tweets", json=fields)
        except Declined as error:
            if error.status == 403 and b"duplicate" in error.body.lower():
                raise Failed("X refused it, because the account has posted these words.") from None
            if error.status == 402:
                raise Failed("X says that the developer account is out of credit.") from None
            raise
        return _receipt(user, made.data.id)

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt:
        # X charges for each post that is read, so only those from around the try are asked for.
        query = {
            "start_time": _iso(tried_at - SKEW),
            "max_results": "100",
            "exclude": "retweets",
            "post.fields": "conversation_id,entities",
        }
        if now > (end := tried_at + timedelta(minutes=30)) + SKEW:
            query["end_time"] = _iso(end)
        with while_looking():
            user = self._user or await self._me()
            path = f"users/{user.id}/tweets?{urlencode(query)}"
            timeline = await self._ask(Timeline, "GET", path)
        for each in timeline.data:
            root, parent = (int(done[0].id), int(done[-1].id)) if done else (each.id, 0)
            is_in_place = each.conversation_id == root and each.id > parent
            if is_in_place and _words(each.as_written) == _words(post.parts[len(done)]):
                return _receipt(user, str(each.id))
        raise Unknown("X does not show this post, and may yet. Look at the account's timeline.")

    async def check(self) -> Identity:
        with before_posting():
            user = await self._me()
        if self._is_read_only:
            raise Failed(
                "X lets these keys only read. Give the app write permission, "
                "and then make a new X_ACCESS_TOKEN."
            )
        return Identity(user.id, f"@{user.username}")

    async def figures(self, wanted: Wanted) -> dict[str, Counted]:
        by_fields = defaultdict(list)
        for post in wanted.posts:
            has_clicks = wanted.now - post.started_at < CLICKS_KEPT
            by_fields["public_metrics" + ",non_public_metrics" * has_clicks].append(post.id)
        found = []
        for fields, ids in by_fields.items():
            query = urlencode({"ids": ",".join(ids), "post.fields": fields})
            found += (await self._ask(Found, "GET", f"tweets?{query}")).data
        return {post.id: Counted(post.figures) for post in found}

    async def _me(self) -> User:
        self._user = user = (await self._ask(Answer[User], "GET", "users/me")).data
        return user

    async def _upload(self, media: Media) -> str:
        category = "tweet_gif" if media.content_type == "image/gif" else "tweet_image"
        form = upload_form(media, "media", media_category=category)
        id = (await self._ask(Answer[Made], "POST", "media/upload", data=form)).data.id
        if media.alt:
            alt = {"id": id, "metadata": {"alt_text": {"text": media.alt}}}
            await self._ask(Answer[Made], "POST", "media/metadata", json=alt)
        return id

    async def _ask(self, shape: type[T], method: str, path: str, **options: Any) -> T:
        # OAuth 1.0a signs no body but a URL-encoded form.
        _, headers, _ = self._signer.sign(self._api.base + path, method)
        return await self._api.ask(shape, method, path, headers=headers, **options)

    def _note_access(self, headers: Mapping[str, str]) -> None:
        self._is_read_only = headers.get("x-access-level") == "read"


def _receipt(user: User, id: str) -> Receipt:
    return Receipt(id=id, url=f"https://x.com/{user.username}/status/{id}")


def _words(text: str) -> list[str]:
    """Without what X may change: a link's spelling, and the mentions that open a reply."""
    text = re.sub(r"^(?:@\w+\s+)+", "", normalize("NFC", unquote(text)).lower())
    return re.sub(r"https?://|/(?!\w)", "", text).split()


def _iso(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


SERVICE = Service(X, Settings, _KEYS, lambda _: ["x"])
