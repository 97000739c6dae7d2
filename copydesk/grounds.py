"""What a post's claims may rest on: its brief, the brand kit, and its thread's documents."""

import asyncio
from dataclasses import replace
from hashlib import sha256

from copydesk.campaigns import Campaign
from copydesk.checks import Rules, check
from copydesk.claims import Source
from copydesk.kit.corrections import outdated_by
from copydesk.kit.entries import Entry, texts, with_limits
from copydesk.kit.history import corrections_since
from copydesk.kit.records import corrections_for, entries_for_checks
from copydesk.networks import NETWORKS
from copydesk.places import channel_of
from copydesk.plans import Plan
from copydesk.posts import Post
from copydesk.store import Reader, Record, Transaction
from copydesk.visibility import WORKSPACE, may_show

# Colleagues' talk is context. It holds guesses and complaints, so no claim rests on it.
THE_THREAD = "the thread"
_FACT = "kit:"


class Document(Record):
    """A dropped file, a linked page, a passage that research cited, or the thread's own talk."""

    table = "document"
    thread: str
    name: str
    text: str
    url: str = ""
    # What workers read in its place. A model wrote it, so no claim can rest on it.
    summary: str = ""
    # Found by research, so it reaches creators through findings and not as part of the brief.
    is_cited: bool = False

    def indexes(self) -> dict[str, float]:
        return {f"thread:{self.thread}": 0}


def document_id(thread: str, name: str) -> str:
    return f"{thread}:{sha256(name.encode()).hexdigest()[:16]}"


async def keep(tx: Transaction, *documents: Document) -> None:
    for document in documents:
        await tx.find(Document, document.id)
        tx.put(document)


async def thread_documents(reader: Reader, thread: str) -> list[Document]:
    return await reader.scan(Document, f"thread:{thread}")


async def brief_of(reader: Reader, post: Post) -> str:
    planned = (await reader.get(Plan, post.plan)).brief if post.plan else ""
    return f"{planned}\n{post.brief}".strip()


async def rules_for(reader: Reader, thread: str, network: str, brief: str) -> Rules:
    entries = await entries_for_checks(reader, thread)
    campaign = await reader.get(Campaign, thread)
    sources = [
        Source("brief", brief),
        *(
            Source(_FACT + entry.in_context, entry.in_context)
            for entry in entries
            if entry.kind == "fact"
        ),
        *(
            Source(d.url or "document", f"{d.text}\n{d.url}")
            for d in await thread_documents(reader, thread)
            if d.name != THE_THREAD
        ),
    ]
    return Rules(
        network=with_limits(NETWORKS[network], entries),
        sources=sources,
        banned=texts(entries, "banned"),
        corrections=await _corrections(reader, thread, brief, since=campaign.kit_change),
        today=campaign.briefed_on,
    )


async def _corrections(
    reader: Reader, thread: str, brief: str, *, since: int
) -> list[tuple[str, str]]:
    pairs = []
    for scope in (WORKSPACE, channel_of(thread)):
        if await may_show(reader, scope, thread):
            for each in await corrections_since(reader, scope, since):
                fact = Entry("fact", each.new, each.topic)
                pairs += [
                    (old, each.new)
                    for old in ([each.old] if each.old else outdated_by(fact, brief))
                ]
    return list(dict.fromkeys(pairs))


async def rules_of(reader: Reader, post: Post) -> Rules:
    rules = await rules_for(reader, post.thread, post.network, await brief_of(reader, post))
    # Words given word for word are their own brief.
    is_as_given = post.word_for_word and post.text == post.brief
    # A file does not say when its rows were written, so any correction may be newer.
    later = (
        await _corrections(reader, post.thread, post.brief, since=0)
        if post.is_imported
        else rules.corrections
    )
    marked = await corrections_for(reader, post.thread, post.corrections)
    return replace(
        rules,
        sources=None if is_as_given else rules.sources,
        corrections=list(dict.fromkeys([*marked, *later])),
    )


async def checked(reader: Reader, post: Post) -> Post:
    rules = await rules_of(reader, post)
    problems, relies_on = await asyncio.to_thread(check, post.words, rules)
    cites = sorted(source for source in relies_on if source.startswith("http"))
    facts = sorted(source.removeprefix(_FACT) for source in relies_on if source.startswith(_FACT))
    return post.but(
        problems=problems, cites=cites, rests_on=facts, limit=rules.network.limit, is_checked=True
    )
