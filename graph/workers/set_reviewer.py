"""Reads a plan's posts together, and has those that repeat or contradict another rewritten."""

import asyncio

from copydesk.campaigns.plans import Plan
from copydesk.campaigns.steps import Step
from copydesk.posts import changes
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import calendar_posts, save_post
from copydesk.store import Transaction
from copydesk.text.wording import quotes
from graph.context.briefing import briefing_for
from graph.context.other_posts import shown
from graph.model.contracts import Contract, at_most
from graph.model.failures import ModelFailure
from graph.workers.assignment import Assignment, Worker
from graph.workers.commission import Commission
from graph.workers.creator import create, problems_in
from graph.workers.reviewer import remark


class SetNote(Contract):
    post_number: int
    quote: str = ""
    reason: str = ""


class SetReview(Contract):
    summary: str
    notes: list[SetNote] = at_most(10)


class ShortSetReview(SetReview):
    notes: list[SetNote] = at_most(2)


async def review_set(job: Assignment) -> Step:
    services, task, is_small = job.services, job.step.task, job.services.has_a_small_model
    posts = [p for p in await calendar_posts(services.store, job.plan.id) if p.state != "skipped"]
    if len(posts) < 2:
        return job.step
    share = services.prompt_tokens * 2 // len(posts)
    briefing = await briefing_for(services, job.plan.thread, job.plan.brief)
    asked = services.prompt(
        "set_reviewer",
        brief="" if is_small else briefing.brief,
        speciality=task.speciality,
        criterion=task.criterion,
        posts="".join(shown(post)[:share] for post in posts),
    )
    contract, tokens = (ShortSetReview, 350) if is_small else (SetReview, 1500)
    review = await services.model.ask(job.call(asked, tokens), contract)
    noted = {post.id: [n for n in review.notes if n.post_number == post.number] for post in posts}
    await asyncio.gather(*(_mend(job, post, noted[post.id]) for post in posts if noted[post.id]))
    return job.step


async def _mend(job: Assignment, post: Post, notes: list[SetNote]) -> None:
    text = post.words.laid_out
    note = " ".join(dict.fromkeys(remark(n.quote, n.reason, text) for n in notes)).strip()
    draft = None
    if _is_untouched(post) and any(n.reason and quotes(n.quote, text) for n in notes):
        draft = await _rewritten(job, post, note)
    note = note or "It may repeat another post."
    await job.services.store.run(_save, job.plan.id, post, draft, note)


async def _rewritten(job: Assignment, post: Post, note: str) -> Draft | None:
    """None if it came out no better. The post is worth keeping as it is, with the note."""
    asked = f"Make it differ from the other posts, and agree with the brief. {note}"
    commission = await Commission.to_rewrite(job.services, post, "", note=asked)
    try:
        draft = await create(commission)
    except ModelFailure:
        return None
    before, after = [len(await problems_in(one, commission)) for one in (post, draft)]
    is_worse = after > before or len(draft.concerns) > len(post.concerns)
    is_worse |= draft.extras.kinds != post.extras.kinds
    return None if is_worse or draft.words.laid_out == post.words.laid_out else draft


def _is_untouched(post: Post) -> bool:
    """Its card is already in the thread, and what a person has done with it stands."""
    return post.state == "draft" and not (post.history or post.rewriting)


async def _save(tx: Transaction, plan_id: str, read: Post, draft: Draft | None, note: str) -> None:
    post = await tx.get(Post, read.id)
    if post.text_version != read.text_version or (await tx.get(Plan, plan_id)).state != "running":
        return
    if draft and _is_untouched(post):
        why = f"Rewritten to suit the other posts. My note on its first version: {note}"
        draft = draft.but(advice=[*draft.advice, why])
        await save_post(tx, changes.rewritten(post, draft, "", by=None, now=tx.now))
    else:
        await save_post(tx, post.but(advice=list(dict.fromkeys([*post.advice, note]))))


WORKER = Worker(
    "reviewer",
    "checks",
    "Check the posts for repeats and contradictions",
    "review",
    review_set,
    also_called="review|edit|check",
    needed_from=2,
)
