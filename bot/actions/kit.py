"""Requests about the brand kit. Each is stored as a proposal, which `graph.kit` then works on."""

import re
from collections.abc import Sequence

from bot.actions.asked import Asked
from bot.actions.handlers import handler
from copydesk.access.members import Member, require_full_member
from copydesk.errors import Refused
from copydesk.kit import changes, deciding
from copydesk.kit.entries import Entry, Kind
from copydesk.kit.proposals import Proposal, Source, propose
from copydesk.kit.records import KitCard, own_scope
from copydesk.kit.sheets import word_list
from copydesk.requests import Forget, Request, ShowKit, Teach
from copydesk.store import Transaction
from copydesk.text.lengths import links
from copydesk.text.passages import quoted_from

# Typed words past either of these are a pasted document.
_MOST_LINES, _MOST_CHARACTERS = 3, 600


@handler
async def teach(asked: Asked, request: Teach) -> None:
    said = asked.material
    typed = asked.cut(request.words) if request.words else said.text
    if not request.words and (request.from_files or request.from_links):
        typed = ""
    documents = [*said.documents, ("a forwarded message", said.quoted)]
    takes_documents = request.from_files or not (request.words or request.from_links)
    sources = [Source(name=name, text=text) for name, text in documents if text and takes_documents]
    pages = _addresses(asked) if request.from_links else []
    if not (typed or sources or pages):
        raise Refused("Give me the file or the page's address, in the same message.")
    is_from_elsewhere = bool(sources or pages) or _may_be_someone_elses(asked, request)
    proposal = _proposal(asked, "teach").but(
        sources=[Source(text=typed)] * bool(typed) + sources,
        links=pages,
        scope=await own_scope(asked.tx, asked.thread) if request.only_this_channel else "",
        needs_a_click=is_from_elsewhere or _is_long(typed),
        holds_up_work=asked.comes_with_work and not is_from_elsewhere,
    )
    await propose(asked.tx, proposal)


async def teach_by_form(
    tx: Transaction,
    id: str,
    thread: str,
    by: Member,
    *,
    scope: str,
    kind: Kind,
    words: str,
    documents: Sequence[tuple[str, str]],
) -> None:
    """Words whose kind a person chose need no model, unless they may replace a fact."""
    if kind != "fact" and words:
        await changes.teach(tx, id, thread, scope, _one_by_one(kind, words), by)
        id, words = f"{id}:files", ""
    elif not (words or documents):
        raise Refused(changes.NOTHING_TO_KEEP)
    files = [Source(name=name, text=text) for name, text in documents]
    if words or files:
        proposal = Proposal(id=id, thread=thread, by=by, at=tx.now, wants="teach").but(
            message=words,
            sources=[Source(text=words)] * bool(words) + files,
            kind=None if kind == "fact" else kind,
            scope=scope,
            needs_a_click=bool(files) or _is_long(words),
        )
        await propose(tx, proposal)


@handler
async def forget(asked: Asked, request: Forget) -> None:
    await propose(asked.tx, _proposal(asked, "forget").but(about=request.about))


@handler
async def show_kit(asked: Asked, request: ShowKit) -> None:
    require_full_member(asked.by)
    if request.about:
        await propose(asked.tx, _proposal(asked, "show").but(about=request.about))
    else:
        card = KitCard(id=asked.id, thread=asked.thread, heading="Brand kit")
        await changes.show_card(asked.tx, card)


async def take_back(asked: Asked, id: str) -> str:
    """What to say, unless a preview says it."""
    if await asked.tx.find(Proposal, id):
        await deciding.cancel(asked.tx, id, asked.by)
        return "I cancelled that."
    is_done = await deciding.take_back(asked.tx, id, f"{asked.id}:{id}", asked.by)
    return "I took that change to the brand kit back." * is_done


def without_taught_passages(asked: Asked, wanted: Sequence[Request]) -> str:
    """The message without the passages that it teaches, to use as a brief.

    Left in, an example post would count as a source for its own claims.
    """
    text = asked.said.text
    passages = [r.words for r in wanted if isinstance(r, Teach) and r.words]
    for passage in passages if asked.by.is_full else ():
        if "\n" in (words := passage.cut([text]) or ""):
            text = text.replace(words, "", 1)
    return text.strip() or asked.said.text


def is_a_source(earlier: str, text: str, wanted: Sequence[Request]) -> bool:
    """Whether an earlier message holds what the one with this text teaches or forgets."""
    taught = [r.words for r in wanted if isinstance(r, Teach) and r.words]
    return any(words.cut([earlier]) and not words.cut([text]) for words in taught) or any(
        quoted_from(r.about, [earlier]) for r in wanted if isinstance(r, Forget)
    )


def _proposal(asked: Asked, wants: str) -> Proposal:
    said = asked.said
    return Proposal(
        id=asked.id, thread=asked.thread, by=said.by, at=said.at, wants=wants, message=said.text
    )


def _is_long(typed: str) -> bool:
    return len(typed) > _MOST_CHARACTERS or len(re.findall(r"\S.*", typed)) > _MOST_LINES


def _own_messages(asked: Asked) -> list[str]:
    return [s.text for s in (asked.said, asked.unfinished) if s and s.by.id == asked.by.id]


def _addresses(asked: Asked) -> list[str]:
    """Only the author's own, so that no model and no page chooses what is fetched."""
    for text in _own_messages(asked):
        if found := [text[start:end] for start, end in links(text)]:
            return list(dict.fromkeys(url if "://" in url else f"https://{url}" for url in found))
    return []


def _may_be_someone_elses(asked: Asked, request: Teach) -> bool:
    """Whether the words are from an earlier message, which a guest may have written."""
    return request.words is not None and not request.words.cut(_own_messages(asked))


def _one_by_one(kind: Kind, words: str) -> list[Entry]:
    if kind == "banned":
        return [Entry(kind, word) for word in word_list(words)]
    has_whole_posts = kind in ("example", "bad_example") and "\n\n" in words
    items = (item.strip() for item in words.split("\n\n" if has_whole_posts else "\n"))
    return [Entry(kind, item) for item in items if item]
