"""Three search services behind one call."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import aiohttp

from copydesk.text.wording import shortened, well_formed
from graph.web.contracts import Hit, Search, WebFailure

MAX_HITS = 8
MAX_QUERY = 400  # Tavily refuses longer ones
SECONDS = 20

TAVILY_REFUSALS = {
    401: "refused the API key",
    432: "says that the plan's credits are used up",
    433: "says that the spending limit is reached",
}
SEARXNG_REFUSALS = {403: "refused: add json to search.formats in its settings.yml"}


def tavily(
    session: aiohttp.ClientSession, api_key: str, base_url: str = "https://api.tavily.com"
) -> Search:
    async def search(query: str) -> list[Hit]:
        request = session.post(
            f"{base_url.rstrip('/')}/search",
            json={"query": _tidied(query), "max_results": MAX_HITS, "search_depth": "basic"},
            headers={"Authorization": f"Bearer {api_key.strip()}"},
            timeout=aiohttp.ClientTimeout(SECONDS),
        )
        return await _ask("Tavily", request, TAVILY_REFUSALS)

    return search


def searxng(session: aiohttp.ClientSession, base_url: str) -> Search:
    async def search(query: str) -> list[Hit]:
        request = session.get(
            f"{base_url.rstrip('/').removesuffix('/search')}/search",
            params={"q": _tidied(query), "format": "json"},
            timeout=aiohttp.ClientTimeout(SECONDS),
        )
        return await _ask("SearXNG", request, SEARXNG_REFUSALS)

    return search


def ddgs(client: Callable[[], Any] | None = None) -> Search:
    """Search with no key, as best it can. `client` stands in for the library's DDGS class."""

    def blocking_search(query: str) -> list[Hit]:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException, RatelimitException, TimeoutException

        try:
            results = (client or DDGS)().text(query, max_results=MAX_HITS)
        except TimeoutException:
            raise TimeoutError from None
        except RatelimitException:
            raise WebFailure("The search engines are getting too many searches.") from None
        except DDGSException as error:
            if str(error).startswith("No results"):
                return []
            raise WebFailure("The search engines refused or could not be reached.") from None
        return _hits(results, url="href", snippet="body")

    async def search(query: str) -> list[Hit]:
        try:
            async with asyncio.timeout(SECONDS):
                return await asyncio.to_thread(blocking_search, _tidied(query))
        except TimeoutError:
            raise WebFailure("The search engines took too long to answer.") from None

    return search


def _tidied(query: str) -> str:
    if words := " ".join(well_formed(query).split()):
        return words[:MAX_QUERY]
    raise WebFailure("A search needs some words to look for.")


async def _ask(service: str, request: Any, refusals: Mapping[int, str]) -> list[Hit]:
    # The service's words and aiohttp's errors are left out, because either may repeat the key.
    try:
        async with request as response:
            if response.status == 200:
                answer = await response.json(content_type=None)
                # SearXNG answers 200 even when every engine has blocked it.
                if not answer["results"] and answer.get("unresponsive_engines"):
                    raise WebFailure(f"{service} found nothing, and some of its engines are down.")
                return _hits(answer["results"], url="url", snippet="content")
            causes = {429: "is getting too many searches", **refusals}
            cause = causes.get(response.status, f"answered with HTTP {response.status}")
    except TimeoutError:
        cause = "took too long to answer"
    except aiohttp.ClientError:
        cause = "could not be reached"
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = "did not answer with search results"
    raise WebFailure(f"{service} {cause}.")


def _hits(results: list[dict[str, Any]], *, url: str, snippet: str) -> list[Hit]:
    def line(value: object, limit: int) -> str:
        return shortened(well_formed(str(value or "")), limit)

    hits: dict[str, Hit] = {}
    for result in results:
        link = well_formed(str(result.get(url)))
        if link.startswith(("http://", "https://")):
            title = line(result.get("title") or link, 200)
            hits.setdefault(link, Hit(title, link, line(result.get(snippet), 500)))
    return list(hits.values())[:MAX_HITS]
