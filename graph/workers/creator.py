"""A subgraph for one post: draft, check in code, review, rewrite at most twice, then finish."""

import asyncio
import re
from typing import Any, Literal, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from copydesk.checks import Problem, check
from copydesk.posts.post import Draft
from copydesk.text.relevance import keywords
from graph.model.failures import UnusableReply
from graph.prompts import prompt
from graph.runtime.tracing import traced
from graph.tools.loop import gather
from graph.workers.commission import Commission
from graph.workers.copywriting import write_copy
from graph.workers.finishing import finished
from graph.workers.reviewer import review_draft

MAX_REWRITES = 2
_PROBLEMS_SENT_BACK = 4
_UNSPLIT = "This thread came back as one part. Ask for a rewrite, or split it with Edit."


class _Work(TypedDict):
    draft: dict[str, Any] | None
    rounds: int
    feedback: str
    looked_up: str


async def create(job: Commission) -> Draft:
    start = _Work(draft=None, rounds=0, feedback="", looked_up="")
    return Draft.model_validate((await CREATOR.ainvoke(start, context=job))["draft"])


async def problems_in(draft: Draft, job: Commission) -> list[Problem]:
    # Its picture comes later.
    words = draft.words._replace(has_media=True)
    return (await asyncio.to_thread(check, words, job.rules)).problems


async def _look_up(state: _Work, runtime: Runtime[Commission]) -> dict[str, str]:
    job = runtime.context
    if not job.briefing.tools:
        return {}
    asked = prompt(
        "fact_finder", brief=job.briefing.brief, facts=job.briefing.facts, about=job.angle
    )
    found = await gather(job.services.model, job.call(asked, 120), job.briefing.tools)
    return {"looked_up": " ".join(" ".join(found).split())}


async def _draft(
    state: _Work, runtime: Runtime[Commission]
) -> Command[Literal["review", "finish"]]:
    job = runtime.context
    before = Draft.model_validate(state["draft"]) if state["draft"] else None
    try:
        draft = await write_copy(job, before or job.earlier, state["feedback"], state["looked_up"])
    except UnusableReply:
        if not before:
            raise
        return Command(goto="finish")
    rounds = state["rounds"] + 1
    if before and len(await _to_mend(draft, job)) > len(await _to_mend(before, job)):
        # A rewrite that made things worse is dropped, and has used its round.
        return Command(
            goto="review" if await _to_mend(before, job) else "finish", update={"rounds": rounds}
        )
    return Command(goto="review", update={"draft": draft.model_dump(mode="json"), "rounds": rounds})


async def _review(
    state: _Work, runtime: Runtime[Commission]
) -> Command[Literal["draft", "finish"]]:
    job, draft = runtime.context, Draft.model_validate(state["draft"])
    may_rewrite = state["rounds"] <= MAX_REWRITES
    if may_rewrite and (problems := await _to_mend(draft, job)):
        feedback = " ".join(map(_order, problems[:_PROBLEMS_SENT_BACK]))
        return Command(goto="draft", update={"feedback": feedback})
    verdict = await review_draft(job, draft.words.whole, state["looked_up"])
    draft = draft.but(advice=verdict.advice, concerns=verdict.concerns)
    update = {"draft": draft.model_dump(mode="json"), "feedback": verdict.feedback}
    return Command(goto="draft" if verdict.feedback and may_rewrite else "finish", update=update)


async def _finish(state: _Work, runtime: Runtime[Commission]) -> dict[str, Any]:
    draft = await finished(runtime.context, Draft.model_validate(state["draft"]))
    if draft.is_thread and len(draft.words.parts) == 1:
        draft = draft.but(advice=[*draft.advice, _UNSPLIT])
    return {"draft": draft.model_dump(mode="json")}


async def _to_mend(draft: Draft, job: Commission) -> list[Problem]:
    """A gap for something that the team has not decided must stay a gap."""
    undecided = keywords(job.briefing.undecided)
    if re.search("pric|cost|价", job.briefing.undecided, re.I):
        undecided |= keywords("price 价格 售价")
    problems = await problems_in(draft, job)
    if job.is_thread and len(draft.words.parts) < 3:
        problems.append(Problem("length", "Split it into at least 3 parts."))
    return [p for p in problems if not (p.kind == "placeholder" and keywords(p.text) & undecided)]


def _order(problem: Problem) -> str:
    return (
        f"Remove or correct “{problem.text}”. {problem.message}"
        if problem.text
        else problem.message
    )


CREATOR = (
    StateGraph(_Work, context_schema=Commission)
    .add_node("look_up", traced(_look_up))
    .add_node("draft", traced(_draft))
    .add_node("review", traced(_review))
    .add_node("finish", traced(_finish))
    .add_edge(START, "look_up")
    .add_edge("look_up", "draft")
    .compile(name="creator")
)
