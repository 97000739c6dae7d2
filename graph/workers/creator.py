"""A subgraph for one post: draft, check in code, review, and rewrite at most twice."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from copydesk.checks import check
from copydesk.networks import Network
from graph.model.client import Call, Model
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words
from graph.prompts import prompt
from graph.workers.reviewer import objection

MAX_REWRITES = 2
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


@dataclass(frozen=True)
class Commission:
    """All that a creator is told."""

    model: Model
    thread: str
    network: Network
    brief: str
    angle: str = ""
    audience: str = ""
    findings: str = ""
    speciality: str = ""
    criterion: str = ""
    when: str = ""
    # A person's own instruction for a rewrite. It holds through every round.
    instruction: str = ""
    on_text: Callable[[str], None] = lambda _: None


class Draft(TypedDict):
    text: str
    advice: list[str]


class _Work(Draft):
    rounds: int
    feedback: str


async def create(commission: Commission, earlier_text: str = "") -> Draft:
    start = _Work(text=earlier_text, advice=[], rounds=0, feedback="")
    done = await CREATOR.ainvoke(start, context=commission)
    return Draft(text=done["text"], advice=done["advice"])


async def _draft(
    state: _Work, runtime: Runtime[Commission]
) -> Command[Literal["review", "__end__"]]:
    job = runtime.context
    network = job.network
    was_too_long = any(problem.kind == "length" for problem in check(network, state["text"]))
    words = network.usual_words * 2 // 3 if was_too_long else network.usual_words
    asked = prompt(
        "creator",
        brief=job.brief,
        audience=job.audience,
        findings=job.findings,
        speciality=job.speciality,
        when=job.when,
        angle=job.angle,
        draft=state["text"],
        feedback=f"{job.instruction} {state['feedback']}".strip(),
        network=network.name,
        words=words,
        hashtags=min(network.max_hashtags or 2, 3),
    )
    call = Call(job.thread, asked, 150 + 4 * network.usual_words, on_text=job.on_text)
    try:
        text = await job.model.write(call, lambda reply: _copy(reply, job.brief))
    except UnusableReply:
        if not state["rounds"]:
            raise
        return Command(goto="__end__")
    if state["rounds"] and check(network, text) and not check(network, state["text"]):
        # Advice is not worth a draft that can no longer be approved.
        return Command(goto="__end__")
    return Command(
        goto="review", update={"text": text, "rounds": state["rounds"] + 1, "advice": []}
    )


async def _review(
    state: _Work, runtime: Runtime[Commission]
) -> Command[Literal["draft", "__end__"]]:
    job, text = runtime.context, state["text"]
    may_rewrite = state["rounds"] <= MAX_REWRITES
    problems = " ".join(problem.message for problem in check(job.network, text))
    if problems and may_rewrite:
        return Command(goto="draft", update={"feedback": f"{problems} Make it fit."})
    brief = f"{job.brief}\n{job.instruction}".strip()
    asked = prompt("reviewer", brief=brief, criterion=job.criterion, post=text)
    call = Call(job.thread, asked, 200, on_text=lambda _: job.on_text(text))
    try:
        advice = await objection(job.model, call, text, brief)
    except UnusableReply:
        return Command(goto="__end__", update={"advice": ["The review gave no usable verdict."]})
    update = {"advice": [advice] if advice else [], "feedback": advice}
    return Command(goto="draft" if advice and may_rewrite else "__end__", update=update)


def _copy(reply: str, brief: str) -> str:
    text = plain_words(reply)
    is_chinese = len(_CHINESE.findall(brief)) > len(brief) / 3
    if is_chinese and not _CHINESE.search(text) and not re.search("英[文语]", brief):
        raise UnusableReply("was not in the brief's language")
    return text


CREATOR = (
    StateGraph(_Work, context_schema=Commission)
    .add_node("draft", _draft)
    .add_node("review", _review)
    .add_edge(START, "draft")
    .compile(name="creator")
)
