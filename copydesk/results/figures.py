"""A brand's published posts by time, with their figures, which are in each post's `live`."""

from datetime import datetime
from typing import NamedTuple

from copydesk.access.members import Member
from copydesk.access.visible_posts import VisiblePosts
from copydesk.brands.belonging import brand_id_of
from copydesk.posts.post import Post
from copydesk.results.fetches import plan_fetches
from copydesk.store import Record, StoreReader, Transaction
from copydesk.store.paging import scan_in_pages


class Published(Record):
    """Lists a posted post under its brand. Its id is the post's."""

    table = "published"
    brand: str
    at: datetime
    # The id of the publication that has its receipt, and when its service last gave figures.
    publication: str | None = None
    fetched_at: datetime | None = None
    # The view that asked its owner for figures.
    asked_in: str = ""

    def indexes(self) -> dict[str, float]:
        return {f"brand:{self.brand}": self.at.timestamp()}


class Result(NamedTuple):
    post: Post
    published_at: datetime


async def results_between(
    reader: StoreReader, brand: str, since: datetime, until: datetime, *, shown_to: str | Member
) -> list[Result]:
    """Oldest first, from `since` to just before `until`, and only what `shown_to` may see."""
    sight = VisiblePosts(reader, shown_to)
    listed = scan_in_pages(
        reader, Published, f"brand:{brand}", since=since.timestamp(), up_to=until.timestamp()
    )
    results = [
        Result(await reader.get(Post, each.id), each.at) async for each in listed if each.at < until
    ]
    return [result for result in results if await sight.allows(result.post)]


async def list_if_published(tx: Transaction, post: Post, before: Post | None) -> None:
    """Called as any post is saved."""
    if post.state != "posted":
        return
    if before and before.state == "posted":
        if before.thread != post.thread:
            await list_under_brand(tx, post, await brand_id_of(tx, post.thread))
        return
    # `Already posted`, a settled doubt and an import all come some time after the event.
    at = tx.now if before and before.state == "due" else min(post.at or tx.now, tx.now)
    brand, publication = await brand_id_of(tx, post.thread), before and before.delivery.publication
    tx.put(Published(id=post.id, brand=brand, at=at, publication=publication))
    if before and before.approval:
        plan_fetches(tx, post, at)


async def list_under_brand(tx: Transaction, post: Post, brand: str) -> None:
    if published := await tx.find(Published, post.id):
        tx.put(published.but(brand=brand))
