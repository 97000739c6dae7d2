"""Keeps what comes with a request: the pages that it links to, and what the thread has said."""

import asyncio
from contextlib import suppress

from copydesk.campaigns.campaign import Turn
from copydesk.checks.sources import THE_THREAD, Document, document_id, save_documents
from copydesk.text.lengths import links
from copydesk.text.wording import shortened
from graph.model.client import Call
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words
from graph.prompts import prompt
from graph.state import Services
from graph.web import WebFailure

MAX_LINKS = 3
_SUMMARY_CHARACTERS = 2000


async def read_links(services: Services, turn: Turn) -> list[str]:
    """Returns a note for each link that could not be read."""

    async def read(url: str) -> str:
        try:
            page = await services.fetcher.fetch(url)
        except WebFailure as failure:
            return f"I could not read {shortened(url, 80)}. {failure}"
        name = shortened(page.title, 80) or page.url
        document = Document(
            id=document_id(turn.thread, url),
            thread=turn.thread,
            name=name,
            text=page.text,
            url=page.url,
        )
        await services.store.run(save_documents, document)
        return ""

    urls = list(dict.fromkeys(turn.text[start:end] for start, end in links(turn.text)))
    return list(filter(None, await asyncio.gather(*map(read, urls[:MAX_LINKS]))))


async def read_thread(services: Services, turn: Turn) -> None:
    key = document_id(turn.thread, THE_THREAD)
    known = await services.store.find(Document, key)
    if not turn.context or (known and known.text == turn.context):
        return
    document = Document(id=key, thread=turn.thread, name=THE_THREAD, text=turn.context)
    if len(turn.context) > services.prompt_tokens // 2:
        # Without a summary, workers get the passages that bear on their task.
        with suppress(UnusableReply):
            call = Call(turn.thread, prompt("summariser", messages=turn.context), 300)
            summary = await services.model.write(call, plain_words)
            document = document.but(summary=shortened(summary, _SUMMARY_CHARACTERS))
    await services.store.run(save_documents, document)
