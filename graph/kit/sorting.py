"""The model says which words are what. Code keeps only those that it finds in the text."""

import asyncio
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field

from copydesk.kit.edit_lessons import as_lesson
from copydesk.kit.edits import Edit
from copydesk.kit.entries import Entry, Kind
from copydesk.kit.proposals import Part, Proposal
from copydesk.kit.quotations import TextRange, cut, spans_of, spliced
from copydesk.kit.sheets import rejected_lines, with_headings
from copydesk.text.relevance import sentences
from copydesk.text.wording import shortened
from graph.kit.asking import Asker, as_lines
from graph.model.contracts import Contract
from graph.prompts import as_data

_AROUND_A_WORD = "\"“”'‘’「」`„«» .,;。，"
_LONGEST_NAME = 80


class Fact(Contract):
    quote: str = Field(description="One claim, with its conditions.")
    product: str = Field("", description="The name of what it is about, copied.")
    changed: bool = Field(False, description="It is told as news that something has changed.")
    old_value: str = Field("", description="The words in `quote` that no longer hold, copied.")


class Swap(Contract):
    use: str
    instead_of: str


class Reviewer(Contract):
    name: str
    rule: str


class Sorted(Contract):
    facts: list[Fact] = Field(default_factory=list)
    voice: list[str] = Field(default_factory=list)
    audience: list[str] = Field(default_factory=list)
    banned: list[str] = Field(default_factory=list)
    swaps: list[Swap] = Field(default_factory=list)
    examples: list[str] = Field(default_factory=list)
    bad_examples: list[str] = Field(default_factory=list)
    reviewers: list[Reviewer] = Field(default_factory=list)
    limits: list[str] = Field(default_factory=list)


class Found(NamedTuple):
    edit: Edit
    # Everywhere that its words stand in the text.
    spans: list[TextRange]


async def sort_part(asker: Asker, proposal: Proposal, part: Part) -> list[Edit]:
    """Its entries, and then as edits that are not kept, the sentences that none came from."""
    # A product may be named only in a heading further up, the file's name or the message.
    names = "\n".join([part.text, part.headings, part.source, proposal.message])
    reply = await asker.ask(
        "kit_sorter",
        Sorted,
        lambda reply: None in _verified(reply, part.text, names),
        message=as_data(shortened(proposal.message, 500))
        if part.source and proposal.message
        else "",
        kind=(proposal.kind or "").replace("_", " "),
        source=part.source and as_data(part.source),
        headings=as_lines(part.headings),
        text=as_lines(part.text),
    )
    return await asyncio.to_thread(_edits, reply, part, names)


def _edits(reply: Sorted, part: Part, names: str) -> list[Edit]:
    found = list(filter(None, _verified(reply, part.text, names)))
    return [*_without_samples_as_facts(found, part), *_left_out(found, part.text)]


def _verified(reply: Sorted, text: str, names: str) -> Iterator[Found | None]:
    """None for each that is not in the text."""

    def found(kind: Kind, quote: str, says: str | None, topic: str = "") -> Found | None:
        if not (says and (spans := spans_of(quote, text))):
            return None
        return Found(Edit(new=Entry(kind, says, topic)), spans)

    def word(quote: str) -> str:
        return (cut(quote, text) or "").strip(_AROUND_A_WORD)

    for fact in reply.facts:
        says = cut(fact.quote, text)
        if says and cut(fact.old_value, says):
            # Left in, the old value would go on vouching for itself.
            says = spliced(says, fact.old_value)
        product = shortened(cut(fact.product, names) or "", _LONGEST_NAME)
        each = found("fact", fact.quote, says and " ".join(says.split()), product)
        is_news = fact.changed or bool(fact.old_value)
        yield each and each._replace(edit=each.edit.but(is_news=is_news))
    plain: dict[Kind, list[str]] = {
        "voice": reply.voice,
        "audience": reply.audience,
        "example": reply.examples,
        "bad_example": reply.bad_examples,
    }
    for kind, quotes in plain.items():
        yield from (found(kind, quote, cut(quote, text)) for quote in quotes)
    yield from (found("banned", quote, word(quote)) for quote in reply.banned)
    yield from (found("limit", quote, word(quote)) for quote in reply.limits)
    for swap in reply.swaps:
        old, new = word(swap.instead_of), word(swap.use)
        yield found("lesson", swap.use, as_lesson((old, new)) if old and old != new else None)
    for reviewer in reply.reviewers:
        name, rule = word(reviewer.name), cut(reviewer.rule, text)
        yield found("reviewer", reviewer.rule, f"{name}: {rule}" if name else None)


def _without_samples_as_facts(found: list[Found], part: Part) -> Iterator[Edit]:
    """Whatever the model says, a sample or a rejected line is a fact only if a person says so."""
    samples = [
        span
        for edit, spans in found
        if edit.new and edit.new.kind in ("example", "bad_example")
        for span in spans
    ]
    rejected = rejected_lines(f"{part.headings}\n{part.text}")
    lines = [span for line in rejected for span in spans_of(line, part.text)]
    for edit, spans in found:
        is_a_fact = edit.new and edit.new.kind == "fact"
        if not (is_a_fact and all(_touches(span, samples) for span in spans)):
            is_rejected = is_a_fact and all(_touches(span, lines) for span in spans)
            yield edit.but(is_kept=not is_rejected)


def _left_out(found: list[Found], text: str) -> Iterator[Edit]:
    used = [span for each in found for span in each.spans]
    for line, _ in with_headings(text):
        for sentence in sentences(line):
            is_used = any(_touches(span, used) for span in spans_of(sentence, text))
            if not is_used and any(map(str.isalnum, sentence)):
                yield Edit(new=Entry("fact", sentence), is_kept=False)


def _touches(span: TextRange, others: list[TextRange]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
