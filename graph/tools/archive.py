"""The team's own records."""

from copydesk.networks import NETWORKS
from copydesk.posts import Post
from copydesk.relevance import most_relevant
from copydesk.store import Store
from copydesk.wording import shortened
from graph.tools.loop import Tool

_RESULT_CHARACTERS = 1000
_POSTS_SEARCHED = 500


async def earlier_posts(store: Store) -> list[str]:
    """Only what went out, newest first: a draft may belong to a private channel."""
    posted = (await store.scan(Post, "posted"))[-_POSTS_SEARCHED:]
    return [
        f"{NETWORKS[post.network].name}, {post.when}: “{shortened(post.text, 200)}” "
        f"Results: {post.results or 'none recorded'}"
        for post in reversed(posted)
    ]


def look_up(name: str, description: str, passages: list[str]) -> Tool:
    async def run(query: str) -> str:
        found = most_relevant(passages, query, _RESULT_CHARACTERS, must_match=True)
        return "\n".join(found) or "Nothing matches."

    return Tool(name, description, "query", run)
