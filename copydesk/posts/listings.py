"""Works out a list of posts. It holds only what both its place and its asker may see."""

import math
from collections.abc import AsyncIterator
from typing import NamedTuple

from copydesk.access.visible_posts import VisiblePosts
from copydesk.conversations.places import channel_of, is_in_a_dm
from copydesk.conversations.request_records import Listing
from copydesk.posts.post import Post
from copydesk.store import Store
from copydesk.store.paging import scan_in_pages

PAGE = 25


class Page(NamedTuple):
    posts: list[Post]
    number: int
    total: int


async def page_of(store: Store, listing: Listing) -> Page:
    ids = [post.id async for post in _posts(store, listing)]
    page = max(0, min(listing.page, (len(ids) - 1) // PAGE))
    posts = [await store.get(Post, id) for id in ids[page * PAGE : (page + 1) * PAGE]]
    return Page(posts, page, len(ids))


async def _posts(store: Store, listing: Listing) -> AsyncIterator[Post]:
    request, since, until = listing.request, listing.since, listing.until
    is_of_the_past = request.only in ("posted", "skipped")
    index = str(request.only) if is_of_the_past else "all" if since else "unfinished"
    has_own = request.only_this_campaign and await store.count(Post, f"thread:{listing.thread}")
    place, person = VisiblePosts(store, listing.thread), VisiblePosts(store, listing.by)
    # Other guests read this channel, and may be in no other.
    is_confined = not (listing.by.is_full or is_in_a_dm(listing.thread))
    async for post in scan_in_pages(
        store,
        Post,
        index,
        backwards=is_of_the_past,
        since=since.timestamp() if since else -math.inf,
        up_to=until.timestamp() if until else math.inf,
    ):
        if (
            post.thread
            and (post.thread == listing.thread or not has_own)
            and not (is_confined and channel_of(post.thread) != channel_of(listing.thread))
            and (not until or (post.at and post.at < until))
            and _fits(post, listing)
            and await place.allows(post)
            and await person.allows(post)
        ):
            yield post


def _fits(post: Post, listing: Listing) -> bool:
    request = listing.request
    if request.networks and post.network not in request.networks:
        return False
    match request.only:
        case "unapproved":
            return not (post.approved_by or post.is_closed)
        case "approved":
            return post.approved_by is not None and post.state != "skipped"
        case "on hold":
            return post.hold is not None
        case "mine":
            return listing.by.id in (post.owner, post.poster) and not post.is_closed
    return post.state != "skipped" or request.only == "skipped"
