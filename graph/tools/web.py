"""One search, and the pages that it listed."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property

from langchain_core.tools import BaseTool, tool
from pydantic import BaseModel, Field

from copydesk.text.relevance import excerpt
from copydesk.text.wording import shortened
from graph.prompts import as_data
from graph.state import Services
from graph.tools.loop import use
from graph.web import Page, WebFailure

PAGES_A_SEARCH = 2
PASSAGE_CHARACTERS = 3000
_FOR_A_SMALL_MODEL = 700
_HITS_SHOWN = 5


# Working these out from the functions would be done again for each search, and is slow.
class _Address(BaseModel):
    url: str = Field(description="Its address, exactly as listed.")


class _Query(BaseModel):
    query: str


@dataclass
class Browser:
    services: Services
    question: str
    # By address, cut down to the passage that bears on the question.
    pages: dict[str, Page] = field(default_factory=dict)
    # Addresses that the search listed. No other is fetched, so a page cannot send data anywhere.
    listed: dict[str, str] = field(default_factory=dict)
    tried: set[str] = field(default_factory=set)
    failure: str = ""

    @property
    def unread(self) -> list[str]:
        return [url for url in self.listed if url not in self.tried]

    @cached_property
    def read_page(self) -> BaseTool:
        @tool(args_schema=_Address)
        async def read_page(url: str) -> str:
            """Read a page that the search listed."""
            if url not in self.listed:
                raise WebFailure("Only an address that the search listed can be read.")
            if url not in self.tried:
                self.tried.add(url)
                self.add(await self.services.fetcher.fetch(url), url)
            if url not in self.pages:
                raise WebFailure("That page could not be read.")
            return quoted(self.pages[url])

        return read_page

    async def survey(self, search: str) -> None:
        """Reads the best hits. No model is given `web_search`, since people approve each search."""

        @tool(args_schema=_Query)
        async def web_search(query: str) -> str:
            """Search the web."""
            hits = await self.services.search(query) if self.services.search else []
            self.listed |= {hit.url: shortened(hit.title, 80) for hit in hits[:_HITS_SHOWN]}
            return "\n".join(f"{url} {title}" for url, title in self.listed.items())

        try:
            await use(web_search, {"query": search})
        except WebFailure as failure:
            self.failure = str(failure)
        while batch := self.unread[: PAGES_A_SEARCH - len(self.pages)]:
            reads = [use(self.read_page, {"url": url}) for url in batch]
            for result in await asyncio.gather(*reads, return_exceptions=True):
                if isinstance(result, BaseException) and not isinstance(result, WebFailure):
                    raise result

    def add(self, page: Page, url: str) -> None:
        room = _FOR_A_SMALL_MODEL if self.services.has_a_small_model else PASSAGE_CHARACTERS
        self.pages[url] = page._replace(text=excerpt(page.text, self.question, room))


def quoted(page: Page) -> str:
    return as_data(f"{page.title}: {page.text}")
