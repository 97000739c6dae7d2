"""The team's own records."""

from typing import Annotated

from langchain_core.tools import BaseTool, tool

from copydesk.access.visible_posts import VisiblePosts
from copydesk.networks import NETWORKS
from copydesk.store import Store
from copydesk.text.relevance import most_relevant
from copydesk.text.wording import shortened
from graph.state import Services

NO_MATCH = "Nothing matches."
_RESULT_CHARACTERS = 1000
_POSTS_SEARCHED = 500


async def posted_before(store: Store, thread: str) -> list[str]:
    """What went out and may be shown in this thread, newest first."""
    posted = await VisiblePosts(store, thread).first(_POSTS_SEARCHED, "posted", backwards=True)
    return [
        f"{NETWORKS[post.network].name}, {post.when}: “{shortened(post.text, 200)}” "
        f"Results: {post.live.in_words or 'none recorded'}"
        for post in posted
    ]


async def tools(services: Services, thread: str) -> list[BaseTool]:
    if not await VisiblePosts(services.store, thread).first(1, "posted", backwards=True):
        return []

    @tool
    async def earlier_posts(query: Annotated[str, "A few words that the post would hold."]) -> str:
        """Find the team's own posts and their results."""
        return _matching(await posted_before(services.store, thread), query)

    return [earlier_posts]


def kit_search(facts: list[str]) -> BaseTool:
    @tool
    async def search_brand_kit(query: Annotated[str, "A few words that a fact would hold."]) -> str:
        """Find more facts about the product."""
        return _matching(facts, query)

    return search_brand_kit


def _matching(passages: list[str], query: str) -> str:
    found = most_relevant(passages, query, _RESULT_CHARACTERS, must_match=True)
    return "\n".join(found) or NO_MATCH
