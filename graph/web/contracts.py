"""The types that searching and fetching share."""

from typing import NamedTuple, Protocol


class WebFailure(Exception):
    """One sentence that is safe to show a person or a model. It never holds a key."""


class Hit(NamedTuple):
    title: str
    url: str
    snippet: str


class Page(NamedTuple):
    url: str  # after redirects
    title: str
    text: str


class Search(Protocol):
    async def __call__(self, query: str) -> list[Hit]: ...
