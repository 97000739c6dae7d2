"""The team's own records."""

from copydesk.networks import NETWORKS
from copydesk.posts import Post
from copydesk.relevance import most_relevant
from copydesk.store import Store
from copydesk.wording import shortened
from graph.state import Services
from graph.tools.loop import Tool

NO_MATCH = "Nothing matches."
_RESULT_CHARACTERS = 1000
_POSTS_SEARCHED = 500


async def earlier_posts(store: Store) -> list[str]:
    """Only what went out, newest first: a draft may belong to a private channel."""
    posted = await store.scan(Post, "posted", limit=_POSTS_SEARCHED, backwards=True)
    return [
        f"{NETWORKS[post.network].name}, {post.when}: “{shortened(post.text, 200)}” "
        f"Results: {post.results or 'none recorded'}"
        for post in posted
    ]


async def tool(services: Services) -> Tool | None:
    async def run(query: str) -> str:
        return _matching(await earlier_posts(services.store), query)

    if await services.store.scan(Post, "posted", limit=1):
        return Tool("earlier_posts", "Find the team's own posts and their results.", "query", run)
    return None


def look_up(name: str, description: str, passages: list[str]) -> Tool:
    async def run(query: str) -> str:
        return _matching(passages, query)

    return Tool(name, description, "query", run)


def _matching(passages: list[str], query: str) -> str:
    found = most_relevant(passages, query, _RESULT_CHARACTERS, must_match=True)
    return "\n".join(found) or NO_MATCH
