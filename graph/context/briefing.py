"""The brief, the kit and the thread's documents, as much of them as a prompt has room for."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.tools import BaseTool

from copydesk.campaigns.campaign import Campaign
from copydesk.campaigns.plans import Plan, thread_plans
from copydesk.campaigns.posting_times import for_writers
from copydesk.checks.sources import OUR_ANSWER, THE_THREAD, Document, thread_documents
from copydesk.kit.edit_lessons import Fix, fixes_in
from copydesk.kit.entries import Entry, texts
from copydesk.kit.proposals import with_pasted
from copydesk.kit.records import entries_for
from copydesk.text.relevance import most_relevant, sentences
from graph.context.prompt_budget import best_passages, rooms_for, shared_out, size
from graph.prompts import as_data
from graph.state import Services
from graph.tools.archive import kit_search

_UNDECIDED = re.compile(
    r"\bTB[ADC]\b|\bundecided\b|\b(?:not|n't|to be) (?:yet |been )?(?:decided|set|confirmed"
    r"|final)|待定|未定",
    re.I,
)


@dataclass(frozen=True)
class Briefing:
    # Without the words that say when to post.
    brief: str
    # What the plans asked the team, which later lines of the brief may answer.
    questions: str
    facts: str
    undecided: str
    voice: str
    audience: str
    banned: str
    examples: str
    bad_examples: str
    lessons: str
    fixes: list[Fix]
    reviewers: list[str]
    # A way to the facts that did not fit, if any did not.
    tools: list[BaseTool]


async def briefing_for(services: Services, thread: str, brief: str, focus: str = "") -> Briefing:
    store = services.store
    entries = await with_pasted(store, thread, await entries_for(store, thread))
    brief = for_writers(brief, await store.get(Campaign, thread))
    documents = [d for d in await thread_documents(store, thread) if not d.is_cited]
    questions = _questions(await thread_plans(store, thread))
    # Choosing from a full kit or a long document would hold up acks.
    return await asyncio.to_thread(_fitted, services, brief, focus, entries, documents, questions)


def _fitted(
    services: Services,
    brief: str,
    focus: str,
    entries: Sequence[Entry],
    documents: Sequence[Document],
    questions: str,
) -> Briefing:
    topic = f"{brief} {focus}"
    facts = [entry for entry in entries if entry.kind == "fact"]
    material: dict[str, list[str]] = {"document": [document.text for document in documents]}
    for entry in entries:
        material.setdefault(entry.kind, []).append(entry.in_context)
    rooms = rooms_for(material, services, brief)

    def part(kind: str) -> list[str]:
        # Newest first, so that of equally relevant entries the newer wins.
        own = [entry.text for entry in reversed(entries) if entry.kind == kind]
        return _whole_if_any_fit(own, topic, rooms[kind])[::-1]

    every_fact = material.get("fact", [])
    shown = set(most_relevant(every_fact, topic, _in_characters(rooms["fact"], every_fact)))
    known = _under_topics([entry for entry in facts if entry.in_context in shown])
    shares = shared_out([size(document.text) for document in documents], rooms["document"])
    read = [_quoted(d, topic, share) for d, share in zip(documents, shares, strict=True)]
    undecided = [s for s in [*sentences(brief), *sorted(shown)] if _UNDECIDED.search(s)]
    return Briefing(
        brief=brief,
        questions=questions,
        facts="\n".join(filter(None, [known, *read])),
        undecided=" ".join(undecided)[:300],
        voice="\n".join(part("voice")),
        audience=" ".join(part("audience")),
        banned=", ".join(part("banned")),
        examples="\n".join(f"«{text}»" for text in part("example")),
        bad_examples="\n".join(f"«{text}»" for text in part("bad_example")),
        lessons="\n".join(part("lesson")),
        fixes=fixes_in(texts(entries, "lesson")),
        reviewers=texts(entries, "reviewer"),
        tools=[kit_search(every_fact)] if len(shown) < len(set(every_fact)) else [],
    )


def _in_characters(room: int, passages: Sequence[str]) -> int:
    joined = "".join(passages)
    return room * len(joined) // max(1, size(joined))


def _whole_if_any_fit(passages: Sequence[str], topic: str, room: int) -> list[str]:
    room = _in_characters(room, passages)
    return most_relevant(passages, topic, room) or [text[:room] for text in passages[:1] if room]


def _quoted(document: Document, topic: str, room: int) -> str:
    name, text = document.name, document.text
    if size(text) > room:
        name = f"{name}, in part"
        text = document.summary or best_passages(text, topic, _in_characters(room, [text]))
    if document.name == THE_THREAD:
        name = f"{name}, where talk is not fact"
    if document.name == OUR_ANSWER:
        name = f"{name}, which are not fact, to follow only as far as the brief asks"
    return f"From {name}: " + "\n".join(as_data(line) for line in text.splitlines() if line.strip())


def _questions(plans: Sequence[Plan]) -> str:
    rounds = dict.fromkeys(plan.outline.questions for plan in plans if plan.state != "cancelled")
    return "\nThen: ".join(
        " ".join(f"({number}) {question}" for number, question in enumerate(questions, 1))
        for questions in rounds
        if questions
    )


def _under_topics(facts: list[Entry]) -> str:
    said: list[str] = []
    topic = ""
    for fact in facts:
        is_named = fact.topic in (topic, "", *(line.rstrip(".。") for line in said[-1:]))
        said.append(fact.text if is_named else fact.in_context)
        topic = fact.topic
    return " ".join(line if line[-1] in ".。!?" else f"{line}." for line in said)
