"""One of Buffer's channels. It has no idempotency key, so a post in doubt is never sent again."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field

from copydesk.networks import NETWORKS
from scheduler.publishers import buffer_figures
from scheduler.publishers.api import before_posting, while_looking
from scheduler.publishers.buffer_key import NAME, SERVICE_OF, BufferKey
from scheduler.publishers.contract import Failed, Identity, Outgoing, Receipt, Unknown
from scheduler.publishers.counts import Counted, Wanted
from scheduler.publishers.pictures import fitted

# The least of its networks' limits, but for Bluesky's.
MAX_PICTURE_BYTES = {"bluesky": 1_000_000}
USUAL_PICTURE_BYTES = 5_000_000
# How far our clock may be ahead of Buffer's.
SKEW = timedelta(seconds=10)

_FIELDS = "id status text externalLink"
_CREATE = f"""mutation CreatePost($input: CreatePostInput!) {{
  createPost(input: $input) {{
    __typename
    ... on PostActionSuccess {{ post {{ {_FIELDS} }} }}
    ... on InvalidInputError {{ message }}
  }}
}}"""
_POST = f"query Post($input: PostInput!) {{ post(input: $input) {{ {_FIELDS} }} }}"
_POSTS = f"""query Posts($input: PostsInput!, $first: Int) {{
  posts(input: $input, first: $first) {{ edges {{ node {{ {_FIELDS} }} }} }}
}}"""
_REQUIRED: dict[str, dict[str, Any]] = {
    "instagram": {"type": "post", "shouldShareToFeed": True},
    "facebook": {"type": "post"},
}
# Any other error may have come after the post was made.
_REFUSALS = {
    "InvalidInputError": "Buffer refused the content.",
    "LimitReachedError": "Buffer says that the plan's or the channel's limit is reached.",
    "NotFoundError": "Buffer no longer has this channel.",
    "UnauthorizedError": "Buffer does not let this key post there. Check BUFFER_API_KEY.",
}


class Stored(BaseModel):
    id: str
    status: str
    text: str
    url: str | None = Field(None, alias="externalLink")


class Created(BaseModel):
    kind: str = Field(alias="__typename")
    post: Stored | None = None
    message: str = ""


class Edge(BaseModel):
    node: Stored


class Listing(BaseModel):
    edges: list[Edge] | None


class Buffer:
    name = NAME
    terms = buffer_figures.TERMS

    def __init__(self, key: BufferKey, identity: str) -> None:
        self._key = key
        self._identity = identity
        self._organization, _, self._channel = identity.partition("/")
        # Tells apart posts with the same words that went out together.
        self._key_of: dict[str, str] = {}

    def steps(self, post: Outgoing) -> int:
        return 1

    async def send(self, post: Outgoing, done: Sequence[Receipt]) -> Receipt:
        with before_posting():
            assets = await _assets(post)
        details = _REQUIRED.get(post.network, {}) | ({"title": post.title} if post.title else {})
        if post.comment:
            details["firstComment"] = post.comment
        if len(post.parts) > 1:
            details["thread"] = [
                {"text": part, "assets": [] if position else assets}
                for position, part in enumerate(post.parts)
            ]
        fields = {
            "channelId": self._channel,
            "text": post.parts[0],
            "assets": assets,
            "schedulingType": "automatic",
            "mode": "shareNow",
        } | ({"metadata": {SERVICE_OF[post.network]: details}} if details else {})
        created = await self._key.ask(Created, _CREATE, input=fields)
        if created.kind in _REFUSALS:
            if post.comment and "paid plan" in created.message:
                raise Failed("Buffer posted nothing, as a first comment needs a paid plan.")
            raise Failed(_REFUSALS[created.kind])
        if not created.post:
            raise Unknown("Buffer did not say whether it took the post.")
        self._key_of[created.post.id] = post.key
        return _receipt(created.post, post, is_surely_ours=True)

    async def look_up(
        self,
        post: Outgoing,
        done: Sequence[Receipt],
        *,
        tried_at: datetime,
        now: datetime,
        queued: Receipt | None,
    ) -> Receipt:
        with while_looking():
            if queued:
                matches = [await self._key.read(Stored, _POST, input={"id": queued.id})]
            else:
                matches = await self._like(post, tried_at)
        if len(matches) != 1:
            raise Unknown("Buffer does not show whether it has this post. Look in its queue.")
        return _receipt(matches[0], post, is_surely_ours=bool(queued))

    async def check(self) -> Identity:
        for channel in await self._key.channels():
            if channel.identity.id == self._identity:
                if channel.trouble:
                    raise Failed(channel.trouble)
                return channel.identity
        raise Failed(_REFUSALS["NotFoundError"])

    async def figures(self, wanted: Wanted) -> dict[str, Counted]:
        return await buffer_figures.figures(self._key, self._organization, wanted)

    async def _like(self, post: Outgoing, tried_at: datetime) -> list[Stored]:
        start, end = (at.astimezone(UTC) for at in (tried_at - SKEW, tried_at + timedelta(hours=1)))
        made = {"start": start.isoformat(), "end": end.isoformat()}
        among = {
            "organizationId": self._organization,
            "filter": {"channelIds": [self._channel], "createdAt": made},
        }
        listing = await self._key.read(Listing, _POSTS, input=among, first=100)
        return [
            edge.node
            for edge in listing.edges or ()
            if edge.node.text.split() == post.parts[0].split()
            and self._key_of.get(edge.node.id, post.key) == post.key
        ]


async def _assets(post: Outgoing) -> list[dict[str, Any]]:
    if not post.media:
        return []
    if not post.host_picture:
        raise Failed("Buffer needs a public address for pictures. Set COPYDESK_PUBLIC_URL.")
    limit = MAX_PICTURE_BYTES.get(post.network, USUAL_PICTURE_BYTES)
    return [
        {"image": {"url": await post.host_picture(media), "metadata": {"altText": media.alt}}}
        for media, _, _ in await fitted(post, limit)
    ]


def _receipt(stored: Stored, post: Outgoing, *, is_surely_ours: bool) -> Receipt:
    if stored.status != "error":
        return Receipt(
            id=stored.id,
            url=stored.url or "",
            is_queued=stored.status != "sent",
            changed_to=None if stored.text.split() == post.parts[0].split() else stored.text,
        )
    # A thread may have failed part-way, and a post found by its words may be someone else's.
    if is_surely_ours and len(post.parts) == 1 and not (stored.url or post.comment):
        raise Failed(f"Buffer could not post to {NETWORKS[post.network].name}. Its queue says why.")
    raise Unknown("Buffer did not finish this post, and some may be live. Look in its queue.")
