"""The part of the kit, and of the thread's documents, that bears on a worker's task."""

from dataclasses import dataclass

from langchain_core.tools import BaseTool

from copydesk.checks.sources import thread_documents
from copydesk.kit.corrections import UNDECIDED
from copydesk.kit.edit_lessons import Fix, fixes_in
from copydesk.kit.entries import Entry, Kind, texts
from copydesk.kit.records import entries_for
from copydesk.store import Reader
from copydesk.text.relevance import excerpt, most_relevant, sentences
from copydesk.text.wording import shortened
from graph.prompts import as_data
from graph.tools.archive import kit_search

# Characters of each that a prompt may hold, however large the kit.
_ROOM: dict[Kind, int] = {
    "fact": 1500,
    "voice": 400,
    "audience": 300,
    "banned": 300,
    "example": 700,
    "bad_example": 400,
    "lesson": 700,
}
_DOCUMENT_ROOM = 2500


@dataclass(frozen=True)
class Briefing:
    brief: str
    facts: str
    undecided: str
    voice: str
    audience: str
    banned: str
    examples: str
    lessons: str
    fixes: list[Fix]
    reviewers: list[str]
    # A way to the facts that did not fit, if any did not.
    tools: list[BaseTool]


async def briefing_for(reader: Reader, thread: str, brief: str, focus: str = "") -> Briefing:
    entries = await entries_for(reader, thread)
    topic = f"{brief} {focus}"

    def part(kind: Kind, joiner: str = " ") -> str:
        # Newest first, so that of equally relevant entries the newer wins.
        passages = [shortened(text, _ROOM[kind]) for text in reversed(texts(entries, kind))]
        return joiner.join(reversed(most_relevant(passages, topic, _ROOM[kind])))

    facts = [entry for entry in entries if entry.kind == "fact"]
    every_fact = [entry.in_context for entry in facts]
    shown = set(most_relevant(every_fact, topic, _ROOM["fact"]))
    documents = [d for d in await thread_documents(reader, thread) if not d.is_cited]
    share = _DOCUMENT_ROOM // max(1, len(documents))
    read = {d.name: d.summary or excerpt(d.text, topic, share) for d in documents}
    material = [f"From {name}: {as_data(text)}" for name, text in read.items()]
    known = _under_topics([entry for entry in facts if entry.in_context in shown])
    bad = part("bad_example", " | ")
    return Briefing(
        brief=brief,
        facts=" ".join(filter(None, [known, *material])),
        undecided=" ".join(s for s in [*sentences(brief), *sorted(shown)] if UNDECIDED.search(s))[
            :300
        ],
        voice=part("voice"),
        audience=part("audience"),
        banned=part("banned", ", "),
        examples=part("example", " | "),
        lessons=f"{part('lesson')} {bad and f'Never do or write these: {bad}'}".strip(),
        fixes=fixes_in(texts(entries, "lesson")),
        reviewers=texts(entries, "reviewer"),
        tools=[kit_search(every_fact)] if len(shown) < len(set(every_fact)) else [],
    )


def _under_topics(facts: list[Entry]) -> str:
    said: list[str] = []
    topic = ""
    for fact in facts:
        is_named = fact.topic in (topic, "", *(line.rstrip(".。") for line in said[-1:]))
        said.append(fact.text if is_named else fact.in_context)
        topic = fact.topic
    return " ".join(line if line[-1] in ".。!?" else f"{line}." for line in said)
