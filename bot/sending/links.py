"""Links to the messages that show our records."""

from collections.abc import Iterable

from bot.views.listing import Listed
from copydesk.conversations.places import channel_of, is_a_person, ts_of
from copydesk.outbox.views import View
from copydesk.posts.post import Post
from copydesk.store import StoreReader


class Links:
    def __init__(self, reader: StoreReader, workspace_url: str) -> None:
        self._reader = reader
        self._workspace_url = workspace_url

    async def to_view(self, view_id: str) -> str:
        view = await self._reader.find(View, view_id)
        if view is None or is_a_person(view.thread):
            return ""
        return self._permalink(view.thread, view.pages[0].ts if view.pages else "")

    async def to_post(self, post: Post) -> str:
        link = await self.to_view(post.delivery.reminder or post.card)
        return link or (self._permalink(post.thread) if post.thread else "")

    async def listed(self, posts: Iterable[Post]) -> list[Listed]:
        return [Listed(post, await self.to_post(post)) for post in posts]

    def _permalink(self, thread: str, ts: str = "") -> str:
        """To a message in the thread, or else to the thread."""
        link, parent = (
            f"{self._workspace_url.rstrip('/')}/archives/{channel_of(thread)}",
            ts_of(thread),
        )
        if ts or parent:
            link += f"/p{(ts or parent).replace('.', '')}"
        return f"{link}?thread_ts={parent}" if parent else link
