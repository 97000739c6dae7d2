"""What an analyzer can read without searching the web."""

from dataclasses import dataclass

from langchain_core.tools import BaseTool

from copydesk.checks.sources import thread_documents
from copydesk.text.relevance import most_relevant
from graph.state import Services
from graph.tools.archive import posted_before
from graph.tools.own import own_tools
from graph.web import Page


@dataclass(frozen=True)
class Records:
    linked_pages: list[Page]
    earlier_posts: list[str]
    tools: list[BaseTool]

    def __bool__(self) -> bool:
        return bool(self.linked_pages or self.earlier_posts or self.tools)


async def records_for(services: Services, thread: str, topic: str, *, is_a_report: bool) -> Records:
    """Before posts, the earlier ones that code finds will do. A report may look for more."""
    documents = await thread_documents(services.store, thread)
    room = 600 if services.has_a_small_model else 3000
    return Records(
        [Page(d.url, d.name, d.text) for d in documents if d.url and not d.is_cited],
        most_relevant(await posted_before(services.store, thread), topic, room, must_match=True),
        await own_tools(services, thread, with_the_archive=is_a_report),
    )
