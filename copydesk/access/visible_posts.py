"""The posts that a place or a person may see."""

import math
from collections.abc import AsyncIterator

from copydesk.access.members import Member
from copydesk.access.visibility import may_show
from copydesk.conversations.places import channel_of
from copydesk.posts.post import Post
from copydesk.store import StoreReader
from copydesk.store.paging import scan_in_pages


class VisiblePosts:
    """Filters posts by `may_show`. It caches the answers, so make a new one for each list."""

    def __init__(self, reader: StoreReader, to: str | Member) -> None:
        self._reader = reader
        self._to = to
        self._answers: dict[tuple[str, bool], bool] = {}

    async def allows(self, post: Post) -> bool:
        involved = (post.owner, post.poster, post.approved_by)
        key = post.thread, isinstance(self._to, Member) and self._to.id in involved
        if key not in self._answers:
            self._answers[key] = await may_show(self._reader, post.thread, self._to, involved)
        return self._answers[key]

    async def posts(self, index: str, *, backwards: bool = False) -> AsyncIterator[Post]:
        async for post in scan_in_pages(self._reader, Post, index, backwards=backwards):
            if await self.allows(post):
                yield post

    async def first(self, count: int, index: str, *, backwards: bool = False) -> list[Post]:
        """However many hidden posts come before them."""
        found = []
        async for post in self.posts(index, backwards=backwards):
            found.append(post)
            if len(found) == count:
                break
        return found


async def channel_posts(
    reader: StoreReader, place: str, *, since: float = -math.inf, limit: int | None = None
) -> list[Post]:
    """Those of the place's brand. A channel that has changed brand holds another's too."""
    posts = await reader.scan(Post, f"channel:{channel_of(place)}", since=since, limit=limit)
    sight = VisiblePosts(reader, place)
    return [post for post in posts if await sight.allows(post)]
