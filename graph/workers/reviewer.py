"""Judges a draft, then the set. Its word is advice: the checks in code are the gate."""

import asyncio
from typing import NamedTuple

from pydantic import Field

from copydesk.campaigns.steps import Step
from copydesk.posts.post import Post
from copydesk.posts.saving import calendar_posts, save_post
from copydesk.store import Transaction
from copydesk.text.wording import quotes, shortened
from graph.model.contracts import Contract, at_most
from graph.model.failures import UnusableReply
from graph.prompts import Prompt, prompt
from graph.tools.loop import gather
from graph.workers.assignment import Assignment, Worker
from graph.workers.commission import Commission

_SET_CHARACTERS = 12_000


class Review(Contract):
    verdict: str = Field(json_schema_extra={"enum": ["approve", "revise", "sensitive"]})
    quote: str = ""
    reason: str = ""


class Verdict(NamedTuple):
    advice: list[str]
    concerns: list[str]
    # What the creator should be told. Empty when there is nothing to mend.
    feedback: str


class SetNote(Contract):
    post_number: int
    quote: str = ""
    reason: str = ""


class SetReview(Contract):
    summary: str
    notes: list[SetNote] = at_most(3)


async def review_draft(job: Commission, text: str, looked_up: str) -> Verdict:
    """The usual review, and one by each reviewer that the team has described."""
    briefing, model = job.briefing, job.services.model
    facts = f"{briefing.facts} {looked_up}".strip()
    if briefing.tools:
        asked = prompt("fact_finder", brief=briefing.brief, facts=facts, about=text)
        facts = " ".join([facts, *await gather(model, job.call(asked, 120), briefing.tools)])
    usual = prompt(
        "reviewer",
        voice=briefing.voice,
        lessons=briefing.lessons,
        brief=briefing.brief,
        facts=facts,
        criterion=job.criterion,
        post=text,
    )

    async def review(asked: Prompt) -> Review | None:
        try:
            return await model.ask(job.call(asked, 200), Review)
        except UnusableReply:
            return None

    prompts = [usual, *(prompt("specialist", rule=rule, post=text) for rule in briefing.reviewers)]
    names = ["", *(rule.partition(":")[0].capitalize() for rule in briefing.reviewers)]
    advice: list[str] = []
    concerns: list[str] = []
    feedback = []
    for name, found in zip(names, await asyncio.gather(*map(review, prompts)), strict=True):
        if found is None:
            # A review that the team asked for and did not get needs a person's eye.
            (concerns if name else advice).append(
                f"The {name or 'usual'} review gave no usable verdict."
            )
        elif found.verdict.lower().startswith("approve"):
            continue
        elif name or found.verdict.lower() == "sensitive":
            # Too serious to drop for a misquotation.
            note = _note(found.quote if quotes(found.quote, text) else "", found.reason)
            concerns.append(f"{name or 'Sensitive'}: {note or 'no reason was given.'}")
            feedback.append(note)
        # Small models invent faults in accurate posts.
        elif _points_at(found, text) and not quotes(found.quote, f"{briefing.brief} {facts}"):
            advice.append(_note(found.quote, found.reason))
            feedback.append(advice[-1])
    return Verdict(advice, concerns, " ".join(feedback))


async def review_set(job: Assignment) -> Step:
    store, task = job.services.store, job.step.task
    posts = await calendar_posts(store, job.plan.id)
    if len(posts) < 2:
        return job.step
    share = _SET_CHARACTERS // len(posts)
    asked = prompt(
        "set_reviewer",
        speciality=task.speciality,
        criterion=task.criterion,
        posts="".join(f"\n{post.number}. {shortened(post.text, share)}" for post in posts),
    )
    review = await job.services.model.ask(job.call(asked, max_tokens=350), SetReview)
    await store.run(_add_advice, [post.id for post in posts], review)
    return job.step


async def _add_advice(tx: Transaction, post_ids: list[str], review: SetReview) -> None:
    for post in [await tx.get(Post, post_id) for post_id in post_ids]:
        notes = [
            _note(note.quote, note.reason)
            for note in review.notes
            if note.post_number == post.number and _points_at(note, post.text)
        ]
        if notes:
            await save_post(tx, post.but(advice=list(dict.fromkeys([*post.advice, notes[0]]))))


def _points_at(remark: Review | SetNote, text: str) -> bool:
    """Advice is of use only if it quotes the post and says what is wrong."""
    return quotes(remark.quote, text) and bool(remark.reason) and not quotes(remark.reason, text)


def _note(quote: str, reason: str) -> str:
    return ": ".join(filter(None, [quote and f"“{shortened(quote, 80)}”", shortened(reason, 300)]))


WORKER = Worker(
    "reviewer",
    "checks",
    "Check the posts for repeats and contradictions",
    "review",
    review_set,
    also_called="review|edit|check",
    needed_from=2,
)
