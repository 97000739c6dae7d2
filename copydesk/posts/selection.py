"""Which posts a request is about."""

from collections.abc import Sequence

from copydesk.campaigns.campaign import Campaign
from copydesk.errors import Refused
from copydesk.posts.post import Post
from copydesk.requests import AboutPosts
from copydesk.store import StoreReader


def selected(posts: Sequence[Post], request: AboutPosts) -> list[Post]:
    if unknown := set(request.posts) - {post.number for post in posts}:
        raise Refused(f"There is no post {min(unknown)} in this thread.")
    chosen = [
        post
        for post in posts
        if (not request.posts or post.number in request.posts)
        and (not request.networks or post.network in request.networks)
        and post.number not in request.except_posts
        and post.network not in request.except_networks
    ]
    if not chosen:
        raise Refused("There are no such posts here.")
    return chosen


def to_reword(posts: Sequence[Post], request: AboutPosts) -> list[Post]:
    chosen = selected(posts, request)
    if request.posts and (exact := [post.number for post in chosen if post.word_for_word]):
        raise Refused(f"Post {exact[0]} is word for word. To change it, use Edit on its card.")
    if not request.posts:
        chosen = [
            p for p in chosen if not (p.is_closed or p.delivery.publication or p.word_for_word)
        ]
    if not chosen:
        raise Refused(
            "I found no post to rewrite. For a word-for-word post, use Edit on its card. "
            "A post that went out or was skipped cannot be rewritten."
        )
    return chosen


async def by_campaign(reader: StoreReader, posts: Sequence[Post]) -> list[tuple[str, list[Post]]]:
    """Each campaign's name, with its posts."""
    threads: dict[str, list[Post]] = {}
    for post in posts:
        threads.setdefault(post.thread, []).append(post)
    return [((await reader.get(Campaign, id)).name, own) for id, own in threads.items()]
