"""The shape of the verifier's reply, and how code confirms its quotations."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from copydesk.checks.findings import Finding, Quotation, Verdict
from copydesk.text.passages import quoted_from
from graph.model.contracts import Contract
from graph.verifier.listing import Passage, Sentence

_UNCONFIRMED = "The verifier's quotation is not in the sources."
_LONGEST_REASON = 200


class Quoted(Contract):
    source: int = Field(0, description="The source's number.")
    words: str = Field("", description="Copied exactly from that source.")


class Part(Contract):
    """One thing that a sentence asserts, or a stretch of it that asserts nothing."""

    words: str = Field("", description="Copied exactly from the sentence.")
    quotations: list[Quoted] = Field([], description="What supports or contradicts it.")
    reason: str = Field("", description="What is wrong with it, if anything is.")
    verdict: Verdict


class Account(Contract):
    number: int = Field(description="The sentence's number.")
    parts: list[Part] = Field([], description="They cover the sentence.")


class Accounts(Contract):
    """One account for each sentence."""

    sentences: list[Account]

    def left_out(self, sentences: Sequence[Sentence]) -> list[int]:
        return sorted({*range(1, len(sentences) + 1)} - {a.number for a in self.sentences})

    def misquoted(self, passages: Sequence[Passage]) -> list[int]:
        return [
            account.number
            for account in self.sentences
            if any(_needs_proof(p) and not _confirmed(p, passages) for p in account.parts)
        ]

    def findings(
        self, sentences: Sequence[Sentence], passages: Sequence[Passage]
    ) -> Iterator[Finding]:
        for number, sentence in enumerate(sentences, 1):
            parts = [part for a in self.sentences if a.number == number for part in a.parts]
            reached = 0
            for part in parts:
                if finding := _finding(part, sentence, reached, passages):
                    reached = finding.places.stop - sentence.start
                    yield finding


def _finding(
    part: Part, sentence: Sentence, reached: int, passages: Sequence[Passage]
) -> Finding | None:
    verdict, reason = part.verdict, part.reason[:_LONGEST_REASON]
    quotations = _confirmed(part, passages) if _needs_proof(part) else []
    if _needs_proof(part) and not quotations:
        verdict, reason = "unsupported", _UNCONFIRMED
    # The same words can come twice in a sentence, and parts come in order.
    for since in (reached, 0):
        if words := quoted_from(part.words, [sentence.text[since:]]):
            start = sentence.start + sentence.text.index(words, since)
            break
    else:
        if verdict in ("supported", "no_claim"):
            return None
        # A fault is not lost because its words were miscopied.
        start, words = sentence
    return Finding(verdict=verdict, text=words, start=start, quotations=quotations, reason=reason)


def _needs_proof(part: Part) -> bool:
    return part.verdict in ("supported", "contradicted")


def _confirmed(part: Part, passages: Sequence[Passage]) -> list[Quotation]:
    """Support needs every quotation to be real. One real quotation is enough for a conflict."""
    found = [_quotation(quoted, passages) for quoted in part.quotations]
    if part.verdict == "supported" and None in found:
        return []
    return list(dict.fromkeys(filter(None, found)))


def _quotation(quoted: Quoted, passages: Sequence[Passage]) -> Quotation | None:
    for source, text in [*passages[quoted.source - 1 : quoted.source], *passages]:
        if words := quoted_from(quoted.words, [text]):
            fact = source.text if source.kind == "kit" else ""
            return Quotation(
                kind=source.kind, words=words, name=source.name, url=source.url, fact=fact
            )
    return None
