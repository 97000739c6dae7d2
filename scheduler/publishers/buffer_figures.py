"""Figures from Buffer: one call for up to 100 posts, on all of an organization's channels."""

from datetime import UTC, timedelta

from pydantic import AliasPath, BaseModel, Field

from scheduler.publishers.buffer_key import BufferKey
from scheduler.publishers.counts import Counted, Terms, Wanted
from scheduler.publishers.figures import OnBuffer

# Buffer counts once a day, so asking more often would tell little.
TERMS = Terms(at_once=100, rest=timedelta(hours=3), fresh_for=timedelta(hours=3))
# Other people's posts can lie between ours.
MOST_PAGES = 3
_MARGIN = timedelta(hours=1)

_FIGURES = """query Figures($input: PostsInput!, $first: Int, $after: String) {
  posts(input: $input, first: $first, after: $after) {
    edges { node { id metrics { type value } metricsUpdatedAt } }
    pageInfo { hasNextPage endCursor }
  }
}"""


class Edge(BaseModel):
    node: OnBuffer


class Page(BaseModel):
    edges: list[Edge] | None
    has_more: bool = Field(validation_alias=AliasPath("pageInfo", "hasNextPage"))
    cursor: str | None = Field(validation_alias=AliasPath("pageInfo", "endCursor"))


async def figures(key: BufferKey, organization: str, wanted: Wanted) -> dict[str, Counted]:
    times = [post.started_at.astimezone(UTC) for post in wanted.posts]
    among = {
        "organizationId": organization,
        "filter": {
            "channelIds": sorted({post.identity.partition("/")[2] for post in wanted.posts}),
            "status": ["sent"],
            "createdAt": {
                "start": (min(times) - _MARGIN).isoformat(),
                "end": (max(times) + _MARGIN).isoformat(),
            },
        },
        "sort": [{"field": "createdAt", "direction": "asc"}],
    }
    unseen, found, cursor = {post.id for post in wanted.posts}, {}, None
    key.require_spare(wanted.to_publish, MOST_PAGES)
    for _ in range(MOST_PAGES):
        page = await key.read(Page, _FIGURES, input=among, first=100, after=cursor)
        for post in (edge.node for edge in page.edges or ()):
            if post.id in unseen and post.as_of:
                found[post.id] = Counted(post.figures, post.as_of)
            unseen.discard(post.id)
        if not (unseen and page.has_more):
            break
        cursor = page.cursor
    return found
