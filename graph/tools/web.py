"""One researcher's view of the web."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from langchain_core.tools import BaseTool, tool

from copydesk.text.relevance import excerpt
from copydesk.text.wording import shortened
from graph.prompts import as_data
from graph.tools.loop import use
from graph.web import Fetcher, Page, Search, WebFailure

PAGES_A_SEARCH = 2
PASSAGE_CHARACTERS = 700
_HITS_SHOWN = 5


@dataclass
class Browser:
    search: Search | None
    fetcher: Fetcher
    question: str
    # By address, cut down to the passage that bears on the question.
    pages: dict[str, Page] = field(default_factory=dict)
    # Addresses that a search listed. No other is fetched, so a page cannot send data anywhere.
    listed: dict[str, str] = field(default_factory=dict)
    tried: set[str] = field(default_factory=set)
    failure: str = ""

    @cached_property
    def tools(self) -> list[BaseTool]:
        if not self.search:
            return []

        @tool
        async def web_search(query: Annotated[str, "A few keywords."]) -> str:
            """Search the web."""
            return await self.find(query)

        @tool
        async def read_page(url: Annotated[str, "Its address, exactly as listed."]) -> str:
            """Read a page that a search listed."""
            return await self.read(url)

        return [web_search, read_page]

    @property
    def unread(self) -> list[str]:
        return [url for url in self.listed if url not in self.tried]

    async def survey(self, query: str) -> None:
        """Search and read the best hits. Code does this much, as a model may not bother."""
        if not self.search:
            return
        web_search, read_page = self.tools
        try:
            await use(web_search, {"query": query})
        except WebFailure as failure:
            self.failure = str(failure)
        wanted = len(self.pages) + PAGES_A_SEARCH
        while batch := self.unread[: wanted - len(self.pages)]:
            reads = [use(read_page, {"url": url}) for url in batch]
            for result in await asyncio.gather(*reads, return_exceptions=True):
                if isinstance(result, BaseException) and not isinstance(result, WebFailure):
                    raise result

    async def find(self, query: str) -> str:
        hits = (await self.search(query))[:_HITS_SHOWN] if self.search else []
        self.listed |= {hit.url: shortened(hit.title, 80) for hit in hits}
        return "\n".join(f"{hit.url} {self.listed[hit.url]}" for hit in hits) or "No results."

    async def read(self, url: str) -> str:
        if url not in self.listed:
            raise WebFailure("Only an address that a search listed can be read.")
        if url not in self.tried:
            self.tried.add(url)
            self.add(await self.fetcher.fetch(url), url)
        if url not in self.pages:
            raise WebFailure("That page could not be read.")
        return quoted(self.pages[url])

    def add(self, page: Page, url: str) -> None:
        self.pages[url] = page._replace(text=excerpt(page.text, self.question, PASSAGE_CHARACTERS))


def quoted(page: Page) -> str:
    return as_data(f"{page.title}: {page.text}")
