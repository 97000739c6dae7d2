"""Whether a service may publish a post's words, or a person must."""

from copydesk.checks import postiz
from copydesk.posts.post import Post
from copydesk.posts.values import Route


def routed(post: Post, via: str) -> Post:
    """A service that would change the words gives way to a reminder, and the card says why."""
    is_postiz = via == postiz.NAME
    harm = postiz.what_it_would_change(post.words.parts, post.network) if is_postiz else ""
    return post.but(route=Route(why_a_reminder=harm) if harm else Route(via=via))
