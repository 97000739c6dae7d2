"""Chooses the search service from the settings."""

import aiohttp

from copydesk.settings import Settings
from graph import web


def search_service(settings: Settings, session: aiohttp.ClientSession) -> web.Search | None:
    if settings.search == "tavily" and settings.tavily_api_key:
        key = settings.tavily_api_key.get_secret_value()
        return web.cached(web.tavily(session, key, settings.tavily_api_url))
    if settings.search == "searxng" and settings.searxng_url:
        return web.cached(web.searxng(session, settings.searxng_url))
    return web.cached(web.ddgs()) if settings.search == "ddgs" else None
