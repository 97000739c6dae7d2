"""A subgraph for one post: draft, check and review, rewrite at most twice, keep the best."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from copydesk.checks import Problem
from copydesk.checks.aside import check_aside
from copydesk.checks.findings import with_findings
from copydesk.checks.verification import Verification, dossier_for
from copydesk.kit.mentions import terms_in
from copydesk.posts.post import Draft, Post
from copydesk.store import Value
from copydesk.text.relevance import keywords
from graph.model.failures import ModelFailure, UnusableReply
from graph.runtime.meanwhile import meanwhile
from graph.runtime.tracing import traced
from graph.tools.loop import gather
from graph.workers.commission import Commission
from graph.workers.copywriting import write_copy
from graph.workers.finishing import finished
from graph.workers.reviewer import review_draft
from graph.workers.wishes import Wish, wishes_for

MAX_REWRITES = 2
_MARKS_SENT_BACK = 6
_HEAD_START_SECONDS = 2
_UNSPLIT = "This thread came back as one part. Ask for a rewrite, or split it with Edit."
_UNWRITTEN = "This came back with no {}. Ask for that in a rewrite."
_UNCOUNTED = "I could not check its length and hashtags against the brief."
_ALONE = (
    "This was written without rough drafts, since none came that I could use. It may be plainer "
    "than usual."
)


class Round(Value):
    """A draft, with what its card would say, and what was found wrong with it."""

    draft: Draft
    # For the creator. With none, the work is done.
    notes: tuple[str, ...]
    # How many block approval, need a person's eye, are doubted or missed, and are only advice.
    faults: tuple[int, int, int, int]


class _Work(TypedDict, total=False):
    looked_up: str
    wishes: list[dict[str, Any]] | None
    draft: dict[str, Any]
    rounds: list[dict[str, Any]]


async def create(job: Commission) -> Draft:
    start = _Work(looked_up="", rounds=[])
    return Draft.model_validate((await CREATOR.ainvoke(start, context=job))["draft"])


async def problems_in(draft: Draft, job: Commission) -> list[Problem]:
    # Its picture comes later.
    words = draft.words._replace(has_media=True)
    problems = (await check_aside(words, job.rules)).problems
    return with_findings(problems, draft.findings)


async def _verification(draft: Draft, job: Commission) -> Verification | None:
    """A failure loses no draft: once saved, the post is verified from the queue."""
    if not (verifier := job.services.verifier):
        return None
    dossier = dossier_for(draft.words, job.rules)
    try:
        return Verification.done(dossier, await verifier.verify(dossier, job.thread))
    except ModelFailure:
        return None


async def _look_up(state: _Work, runtime: Runtime[Commission]) -> _Work:
    job = runtime.context
    if not job.briefing.tools:
        return {}
    asked = job.prompt("fact_finder", about=job.order.angle)
    found = await gather(job.services.model, job.call(asked, 120), job.briefing.tools)
    return {"looked_up": " ".join(" ".join(found).split())}


async def _read_wishes(state: _Work, runtime: Runtime[Commission]) -> _Work:
    """Beside the first draft, but not before it, or it would take a place from a post's draft."""
    # Not for long: after a restart the draft may be done already, and some models think first.
    with suppress(TimeoutError):
        await asyncio.wait_for(runtime.context.is_under_way.wait(), _HEAD_START_SECONDS)
    wishes = await wishes_for(runtime.context)
    return {"wishes": None if wishes is None else [wish.model_dump() for wish in wishes]}


async def _draft(
    state: _Work, runtime: Runtime[Commission]
) -> Command[Literal["review", "finish"]]:
    job = runtime.context
    if not state["rounds"]:
        draft = await _first_draft(job, state["looked_up"])
        return Command(goto="review", update={"draft": draft.model_dump(mode="json")})
    last = Round.model_validate(state["rounds"][-1])
    try:
        draft = await write_copy(job, last.draft, "\n".join(last.notes), state["looked_up"])
    except UnusableReply:
        return Command(goto="finish")
    if draft.words == last.draft.words and not last.faults[0]:
        # It stands by its words, so a person decides.
        return Command(goto="finish")
    return Command(goto="review", update={"draft": draft.model_dump(mode="json")})


async def _first_draft(job: Commission, looked_up: str) -> Draft:
    def on_text(text: str) -> None:
        job.is_under_way.set()
        job.on_text(text)

    return await write_copy(replace(job, on_text=on_text), job.earlier, "", looked_up)


async def _review(
    state: _Work, runtime: Runtime[Commission]
) -> Command[Literal["draft", "finish"]]:
    found = await _findings(runtime.context, Draft.model_validate(state["draft"]), state)
    rounds = [*state["rounds"], found.model_dump(mode="json")]
    goes_back = found.notes and len(rounds) <= MAX_REWRITES
    return Command(goto="draft" if goes_back else "finish", update={"rounds": rounds})


async def _finish(state: _Work, runtime: Runtime[Commission]) -> _Work:
    """A rewrite can make things worse. Of equals, the later one is kept."""
    best = min(map(Round.model_validate, reversed(state["rounds"])), key=lambda one: one.faults)
    return {"draft": (await finished(runtime.context, best.draft)).model_dump(mode="json")}


async def _findings(job: Commission, draft: Draft, state: _Work) -> Round:
    """Every check reads each draft, so that one rewrite can meet them all."""
    earlier_notes = [note for one in state["rounds"] for note in one["notes"]]
    by_models = asyncio.gather(
        _verification(draft, job),
        review_draft(job, draft.words.laid_out, state["looked_up"], earlier_notes),
    )
    (verification, verdict), by_code = await meanwhile(by_models, lambda: _by_code(draft, job))
    draft = draft.but(verification=verification)
    problems = with_findings(by_code, draft.findings)
    marks = [problem for problem in problems if not _is_a_wanted_gap(problem, job)]
    misses, out_of_reach = _misses(job, draft, state["wishes"])
    blocking = sum(not mark.can_be_overridden for mark in marks)
    doubted = len(marks) - blocking + len(misses)
    advice = [*misses, *out_of_reach, *verdict.advice, *[_ALONE] * job.lost_its_rough_drafts]
    return Round(
        draft=draft.but(advice=advice, concerns=verdict.concerns),
        notes=[*map(_note, marks[:_MARKS_SENT_BACK]), *misses, *verdict.notes],
        faults=(blocking, len(verdict.concerns), doubted, len(verdict.advice)),
    )


async def _by_code(draft: Draft, job: Commission) -> list[Problem]:
    # Storing the post needs these, and other transactions wait for that one.
    await asyncio.to_thread(terms_in, draft.words.with_alts)
    return await problems_in(draft, job)


def _misses(
    job: Commission, draft: Draft, found: list[dict[str, Any]] | None
) -> tuple[list[str], list[str]]:
    """Those that a rewrite could fix, and those that can only be shown."""
    network, wishes = job.rules.network, [Wish(**wish) for wish in found or ()]
    misses, out_of_reach = [], [_UNCOUNTED] * (found is None)
    has_slides = "slides" in job.extras
    for wish in wishes:
        if miss := wish.miss(draft.words, network):
            if obstacle := wish.obstacle(network, is_thread=job.is_thread, has_slides=has_slides):
                out_of_reach.append(f"{miss} {obstacle}")
            else:
                misses.append(miss)
    if job.is_thread and len(draft.words.parts) == 1:
        misses.append(_UNSPLIT)
    elif (
        job.order.is_thread
        and network.is_social
        and not (job.is_thread or (found and out_of_reach))
    ):
        out_of_reach.append(f"{network.name} has no threads, so this is one post.")
    # One that a post had may have been removed on request.
    had = job.earlier.extras.kinds if isinstance(job.earlier, Post) else ()
    misses += [_UNWRITTEN.format(k) for k in job.extras if k not in (*draft.extras.kinds, *had)]
    if network.needs_title and not (network.is_social or draft.title):
        misses.append(_UNWRITTEN.format(network.title_name.lower()))
    if network.needs_preview and not (draft.extras.preview or isinstance(job.earlier, Post)):
        misses.append(_UNWRITTEN.format("preview text"))
    if job.order.extras and not job.extras and isinstance(job.earlier, Post):
        out_of_reach.append("Only a social post can have slides, a script or a first comment.")
    return misses, out_of_reach


def _is_a_wanted_gap(problem: Problem, job: Commission) -> bool:
    """One that says what to add is the reviewer's to judge. A stock one, like [link], goes back."""
    undecided = keywords(job.briefing.undecided)
    if re.search("pric|cost|价", job.briefing.undecided, re.I):
        undecided |= keywords("price 价格 售价")
    is_meant = problem.text.lower().startswith(("[add:", "[待补充"))
    return problem.kind == "placeholder" and (is_meant or bool(keywords(problem.text) & undecided))


def _note(problem: Problem) -> str:
    if not problem.text:
        return problem.message
    return f"Remove or correct “{problem.text}”. {problem.message}"


CREATOR = (
    StateGraph(_Work, context_schema=Commission)
    .add_node("look_up", traced(_look_up))
    .add_node("draft", traced(_draft))
    .add_node("read_wishes", traced(_read_wishes))
    .add_node("review", traced(_review))
    .add_node("finish", traced(_finish))
    .add_edge(START, "look_up")
    .add_edge("look_up", "draft")
    .add_edge("look_up", "read_wishes")
    .compile(name="creator")
)
