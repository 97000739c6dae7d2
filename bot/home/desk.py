"""One person's work across brands: what they may see, and where they approve."""

from collections.abc import Sequence
from typing import Self

from copydesk.access.members import Member
from copydesk.access.visible_posts import VisiblePosts
from copydesk.brands.belonging import brand_of
from copydesk.brands.brand import Brand, all_brands
from copydesk.posts.post import Post
from copydesk.store import StoreReader


class Desk:
    """Answers those questions for one page. It caches, so make a new one for each."""

    def __init__(
        self, reader: StoreReader, person: Member, brands: Sequence[Brand], only: str
    ) -> None:
        self.reader = reader
        self.chosen = next((brand for brand in brands if brand.id == only), None)
        # In the zone of the chosen brand, or else the workspace's.
        self.person = (self.chosen or brands[0]).member(person)
        self.approves_somewhere = any(brand.is_approved_by(person) for brand in brands)
        self._sight = VisiblePosts(reader, person)
        self._brands: dict[str, Brand] = {}

    @classmethod
    async def of(cls, reader: StoreReader, person: Member, only: str = "") -> Self:
        return cls(reader, person, await all_brands(reader), only)

    async def brand_of(self, thread: str) -> Brand:
        if thread not in self._brands:
            self._brands[thread] = await brand_of(self.reader, thread)
        return self._brands[thread]

    async def is_chosen(self, thread: str) -> bool:
        return not self.chosen or (await self.brand_of(thread)).id == self.chosen.id

    async def approves(self, thread: str) -> bool:
        return (await self.brand_of(thread)).is_approved_by(self.person)

    async def shows(self, post: Post) -> bool:
        return await self.is_chosen(post.thread) and await self._sight.allows(post)
