"""Judges a draft. Its objections go back to the creator, and any that remain go on the card."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from copydesk.text.wording import quotes, shortened
from graph.model.contracts import Contract, at_most, one_of
from graph.model.failures import UnusableReply
from graph.tools.loop import gather
from graph.workers.commission import Commission

# With one of these, `Approve all` leaves the post for a person to look at.
_CONCERNS = {"embargo": "Not to be told yet", "sensitive": "Sensitive"}
_NO_REASON = "no reason was given."


class Objection(Contract):
    kind: str = one_of("fact", "brief", "prose", *_CONCERNS)
    quote: str = ""
    reason: str = ""


class Review(Contract):
    verdict: str = Field(json_schema_extra={"enum": ["approve", "revise"]})
    objections: list[Objection] = at_most(4)


class ShortReview(Review):
    # A small model fills a list for as long as it may.
    objections: list[Objection] = at_most(1)


class Ruling(Contract):
    verdict: str = Field(json_schema_extra={"enum": ["approve", "revise"]})
    quote: str = ""
    reason: str = ""


class Verdict(NamedTuple):
    advice: Sequence[str] = ()
    concerns: Sequence[str] = ()
    # What the creator should be told. Empty when there is nothing to fix.
    notes: Sequence[str] = ()


async def review_draft(
    job: Commission, text: str, looked_up: str, earlier_notes: Sequence[str]
) -> Verdict:
    """The usual review, and one by each reviewer that the team has described."""
    verdicts = await asyncio.gather(
        _usual(job, text, looked_up, earlier_notes),
        *(_specialist(job, text, rule) for rule in job.briefing.reviewers),
    )
    return Verdict(
        [advice for verdict in verdicts for advice in verdict.advice],
        [concern for verdict in verdicts for concern in verdict.concerns],
        [note for verdict in verdicts for note in verdict.notes],
    )


async def _usual(
    job: Commission, text: str, looked_up: str, earlier_notes: Sequence[str]
) -> Verdict:
    briefing, model, is_small = job.briefing, job.services.model, job.services.has_a_small_model
    facts = f"{briefing.facts} {looked_up}".strip()
    if briefing.tools:
        asked = job.prompt("fact_finder", facts=facts, about=text)
        facts = " ".join([facts, *await gather(model, job.call(asked, 120), briefing.tools)])
    asked = job.prompt(
        "reviewer",
        facts=facts,
        examples="" if is_small else briefing.examples,
        findings="" if is_small else job.findings,
        notes="" if is_small else "\n".join(earlier_notes),
        format=_format_of(job),
        post=text,
    )
    try:
        contract, tokens = (ShortReview, 200) if is_small else (Review, 1000)
        review = await model.ask(job.call(asked, tokens), contract)
    except UnusableReply:
        return Verdict(advice=["The usual review gave no usable verdict."])
    if _approves(review):
        return Verdict()
    advice, concerns, notes = [], [], []
    for objection in review.objections or [Objection()]:
        note = remark(objection.quote, objection.reason, text)
        is_misquoted = bool(objection.quote) and not quotes(objection.quote, text)
        if label := _CONCERNS.get(objection.kind.lower()):
            concerns.append(f"{label}: {note or _NO_REASON}")
        elif is_misquoted:
            advice.append(
                f"It quoted words that are not in the post, and said: {note or 'no more.'}"
            )
        else:
            advice.append(note or f"It objected, but {_NO_REASON}")
        # A creator cannot fix words that it did not write, or a fault that has no name.
        if objection.reason and (label or not is_misquoted):
            notes.append(note)
    return Verdict(*(list(dict.fromkeys(said)) for said in (advice, concerns, notes)))


def _format_of(job: Commission) -> str:
    """Empty for a post or a thread."""
    if not job.rules.network.is_social:
        return "Not a social post. Its first line is its title or subject. Judge it as its reader."
    if not job.extras:
        return ""
    return (
        "The post's own text comes first, and each other piece under a === line. Judge them all, "
        "and whether each thing is in the piece that the brief puts it in. Timecodes and lines "
        "that begin Shot: are for the crew, and are not published."
    )


async def _specialist(job: Commission, text: str, rule: str) -> Verdict:
    name, asked = (
        rule.partition(":")[0].capitalize(),
        job.prompt("specialist", rule=rule, post=text),
    )
    try:
        ruling = await job.services.model.ask(job.call(asked, 200), Ruling)
    except UnusableReply:
        # A review that the team asked for and did not get needs a person's eye.
        return Verdict(concerns=[f"The {name} review gave no usable verdict."])
    if _approves(ruling):
        return Verdict()
    note = remark(ruling.quote, ruling.reason, text)
    return Verdict(concerns=[f"{name}: {note or _NO_REASON}"], notes=[note] if note else [])


def _approves(reply: Review | Ruling) -> bool:
    return reply.verdict.lower().startswith("approve")


def remark(quote: str, reason: str, text: str) -> str:
    """A quotation is shown only if the text holds it."""
    quoted = f"“{shortened(quote, 80)}”" if quotes(quote, text) else ""
    return ": ".join(filter(None, [quoted, shortened(reason, 400)]))
