"""The team's own records."""

from copydesk.access.visible_posts import Sight
from copydesk.networks import NETWORKS
from copydesk.store import Store
from copydesk.text.relevance import most_relevant
from copydesk.text.wording import shortened
from graph.state import Services
from graph.tools.loop import Tool

NO_MATCH = "Nothing matches."
_RESULT_CHARACTERS = 1000
_POSTS_SEARCHED = 500


async def earlier_posts(store: Store, thread: str) -> list[str]:
    """What went out and may be shown in this thread, newest first."""
    posted = await Sight(store, thread).first(_POSTS_SEARCHED, "posted", backwards=True)
    return [
        f"{NETWORKS[post.network].name}, {post.when}: “{shortened(post.text, 200)}” "
        f"Results: {post.live.results or 'none recorded'}"
        for post in posted
    ]


async def tool(services: Services, thread: str) -> Tool | None:
    async def run(query: str) -> str:
        return _matching(await earlier_posts(services.store, thread), query)

    if await Sight(services.store, thread).first(1, "posted", backwards=True):
        return Tool("earlier_posts", "Find the team's own posts and their results.", "query", run)
    return None


def look_up(name: str, description: str, passages: list[str]) -> Tool:
    async def run(query: str) -> str:
        return _matching(passages, query)

    return Tool(name, description, "query", run)


def _matching(passages: list[str], query: str) -> str:
    found = most_relevant(passages, query, _RESULT_CHARACTERS, must_match=True)
    return "\n".join(found) or NO_MATCH
