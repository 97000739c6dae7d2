"""Searching the web and reading its pages."""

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
    "searxng",
    "tavily",
]
