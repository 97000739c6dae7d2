"""Judges a draft, then the set. Its word is advice, and counts only with a true quotation."""

from pydantic import Field

from copydesk.calendar import plan_posts, save_post
from copydesk.posts import Post
from copydesk.steps import Step
from copydesk.store import Transaction
from copydesk.wording import shortened
from graph.model.client import Call, Model
from graph.model.contracts import Contract, at_most
from graph.prompts import prompt
from graph.workers.assignment import Assignment

_SET_CHARACTERS = 12_000


class Review(Contract):
    verdict: str = Field(json_schema_extra={"enum": ["approve", "revise"]})
    quote: str = ""
    reason: str = ""


class SetNote(Contract):
    post_number: int
    quote: str = ""
    reason: str = ""


class SetReview(Contract):
    summary: str
    notes: list[SetNote] = at_most(3)


async def objection(model: Model, call: Call, draft: str, brief: str) -> str:
    """Why the draft should change, or nothing. Small models invent faults in accurate posts."""
    review = await model.ask(call, Review)
    if review.verdict.lower().startswith("approve") or _quotes(review.quote, brief):
        return ""
    return _note(review.quote, review.reason) if _quotes(review.quote, draft) else ""


async def review_set(job: Assignment) -> Step:
    store, task = job.services.store, job.step.task
    posts = await plan_posts(store, job.plan.thread, job.plan.id)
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
            if note.post_number == post.number and _quotes(note.quote, post.text)
        ]
        if notes:
            await save_post(tx, post.but(advice=list(dict.fromkeys([*post.advice, notes[0]]))))


def _quotes(quote: str, text: str) -> bool:
    words = " ".join(quote.strip("\"“”'.!").lower().split())
    return len(words) > 1 and words in " ".join(text.lower().split())


def _note(quote: str, reason: str) -> str:
    return f"“{shortened(quote, 80)}”: {shortened(reason, 300)}".removesuffix(": ")
