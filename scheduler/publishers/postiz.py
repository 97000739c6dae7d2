"""Postiz, a bridge to other networks. With no idempotency key, a post in doubt is never resent."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated

import aiohttp
from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, RootModel
from pydantic_settings import NoDecode

from copydesk.checks import postiz
from copydesk.networks import NETWORKS
from scheduler.publishers.accounts import (
    AccountSettings,
    Server,
    Service,
    Token,
    entries,
    network_named,
)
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
from scheduler.publishers.figures import Series, on_postiz
from scheduler.publishers.postiz_content import as_html, network_settings
from scheduler.publishers.stored_words import as_text

ON_POSTIZ = ("x", "linkedin", "instagram", "facebook", "threads", "tiktok", "bluesky", "mastodon")


def _channels(value: object) -> object:
    if not isinstance(value, str):
        return value
    pairs = [entry.partition("=") for entry in entries(value)]
    channels = {network_named(name, ON_POSTIZ): channel.strip() for name, _, channel in pairs}
    if len(channels) < len(pairs):
        raise ValueError("should name each network once")
    return channels


class Settings(AccountSettings):
    postiz_api_key: Token | None = None
    postiz_url: Server = "https://api.postiz.com"
    # Each network's integration id, or "" for its only account.
    postiz_networks: Annotated[dict[str, str], NoDecode, BeforeValidator(_channels)] = Field({})


class Channel(BaseModel):
    id: str
    name: str = ""
    identifier: str = ""
    disabled: bool = False


class Uploaded(BaseModel):
    id: str
    path: str


class Accepted(BaseModel):
    id: str = Field(alias="postId")


class Listed(BaseModel):
    id: str
    content: str
    state: str
    integration: Channel
    at: AwareDatetime = Field(alias="publishDate")
    url: str | None = Field(None, alias="releaseURL")


class Listing(BaseModel):
    posts: list[Listed]


class Missing(BaseModel):
    """Postiz never learnt the post's id on its network."""

    missing: bool


class Analytics(RootModel[list[Series] | Missing]):
    pass


class Postiz:
    name = postiz.NAME
    # A call for each post, which Postiz passes on to the network.
    terms = Terms(at_once=25, rest=timedelta(minutes=5), fresh_for=timedelta(hours=1))

    def __init__(self, settings: Settings, session: aiohttp.ClientSession, network: str) -> None:
        self._api = Api(
            session, settings.copydesk_publish_timeout, self.name,
            f"{settings.postiz_url.removesuffix('/public/v1')}/public/v1/",
            "POSTIZ_URL", "POSTIZ_API_KEY", {"Authorization": revealed(settings.postiz_api_key)},
        )  # fmt: skip
        self._network = NETWORKS[network]
        self._channel_id = settings.postiz_networks[network]
        # Postiz dates a post only to the minute, so this tells twins within one minute apart.
        self._key_of: dict[str, str] = {}

    def steps(self, post: Outgoing) -> int:
        return 1

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        # It posts each later entry as a reply or a comment, as the network has it.
        texts = [*post.parts, *filter(None, [post.comment])]
        # A card says this before approval, but a post may have been approved before that was known.
        if harm := postiz.what_it_would_change(texts, post.network):
            raise Failed(harm)
        contents = [as_html(part) for part in texts]
        with before_posting():
            channel = await self._channel()
            if post.identity not in ("", channel.id):
                raise Failed("Postiz now has another account than the one this was approved for.")
            images = [await self._upload(media) for media in post.media]
        entry = {
            "integration": {"id": channel.id},
            "value": [
                {"content": content, "image": [] if position else images}
                for position, content in enumerate(contents)
            ],
            "settings": network_settings(post, channel.identifier),
        }
        date = _iso(post.started_at)
        body = {"type": "now", "date": date, "shortLink": False, "tags": [], "posts": [entry]}
        accepted = await self._api.ask(list[Accepted], "POST", "posts", json=body)
        if not accepted:
            raise Unknown("Postiz did not say whether it took the post.")
        self._key_of[accepted[0].id] = post.key
        return Receipt(id=accepted[0].id, is_queued=True)

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt | None:
        day = timedelta(days=1)
        dates = {"startDate": _iso(tried_at - day), "endDate": _iso(now + day)}
        with while_looking():
            posts = (await self._api.ask(Listing, "GET", "posts", params=dates)).posts
            if queued:
                matches = [each for each in posts if each.id == queued.id]
            else:
                since = tried_at.replace(second=0, microsecond=0)
                matches = await self._like(post, [p for p in posts if since <= p.at <= now])
        if len(matches) != 1:
            raise Unknown("Postiz does not show whether it has this post. Look in its calendar.")
        [found] = matches
        if found.state in ("PUBLISHED", "QUEUE"):
            # It lists only a thread's first part.
            stored = as_text(found.content)
            return Receipt(
                id=found.id,
                url=found.url or "",
                is_queued=found.state == "QUEUE",
                changed_to=None if stored.split() == post.parts[0].split() else stored,
            )
        # An error with an address is partly live, and one found by its words may be an older try.
        if found.state == "ERROR" and queued and not found.url:
            raise Failed(f"Postiz could not post to {self._network.name}. Its calendar says why.")
        raise Unknown(
            "Postiz did not finish this post, and some may be live. Look in its calendar."
        )

    async def check(self) -> Identity:
        with before_posting():
            channel = await self._channel()
        return Identity(channel.id, channel.name)

    async def figures(self, wanted: Wanted) -> dict[str, Counted]:
        found = {}
        for post in wanted.posts:
            days = {"date": (wanted.now - post.started_at).days + 2}
            try:
                path = f"analytics/post/{post.id}"
                answer = await self._api.ask(Analytics, "GET", path, params=days)
            except Declined as error:
                if error.status == 404:
                    raise Failed("This version of Postiz gives no figures.") from None
                raise
            if isinstance(answer.root, list):
                found[post.id] = Counted(on_postiz(answer.root))
        return found

    async def _like(self, post: Outgoing, posts: list[Listed]) -> list[Listed]:
        channel = await self._channel()
        return [
            each
            for each in posts
            if each.integration.id == channel.id
            and as_text(each.content).split() == post.parts[0].split()
            and self._key_of.get(each.id, post.key) == post.key
        ]

    async def _channel(self) -> Channel:
        channels = [
            channel
            for channel in await self._api.ask(list[Channel], "GET", "integrations")
            # Such as linkedin-page and instagram-standalone.
            if channel.identifier.partition("-")[0] == self._network.id
            and self._channel_id in ("", channel.id)
            and not channel.disabled
        ]
        if len(channels) == 1:
            return channels[0]
        network = self._network
        if channels:
            raise Failed(
                f"Postiz has several {network.name} accounts. "
                f"Choose one in POSTIZ_NETWORKS, as {network.id}=INTEGRATION_ID."
            )
        raise Failed(f"Postiz has no such {network.name} account in use. Check POSTIZ_NETWORKS.")

    async def _upload(self, media: Media) -> dict[str, str]:
        uploaded = await self._api.ask(Uploaded, "POST", "upload", data=upload_form(media))
        return uploaded.model_dump() | {"alt": media.alt}


def _iso(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


SERVICE = Service(
    Postiz, Settings, ("POSTIZ_API_KEY", "POSTIZ_NETWORKS"), lambda given: given.postiz_networks
)
