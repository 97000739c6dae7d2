"""Searching the web and reading its pages."""

import aiohttp

from copydesk.settings import CoreSettings
from graph.web.addresses import is_public
from graph.web.cache import cached
from graph.web.contracts import Hit, Page, Search, WebFailure
from graph.web.fetcher import Fetcher
from graph.web.search import ddgs, searxng, tavily

__all__ = [
    "Fetcher",
    "Hit",
    "Page",
    "Search",
    "WebFailure",
    "cached",
    "ddgs",
    "is_public",
    "search_service",
    "searxng",
    "tavily",
]


def search_service(settings: CoreSettings, session: aiohttp.ClientSession) -> Search | None:
    if settings.search == "tavily" and settings.tavily_api_key:
        key = settings.tavily_api_key.get_secret_value()
        return cached(tavily(session, key, settings.tavily_api_url))
    if settings.search == "searxng" and settings.searxng_url:
        return cached(searxng(session, settings.searxng_url))
    return cached(ddgs()) if settings.search == "ddgs" else None
