"""Decides what a turn asks for."""

import asyncio
from typing import Literal

from langgraph.types import Command

from copydesk.calendar import thread_posts
from copydesk.campaigns import Campaign, Turn
from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.plans import thread_plans, unstarted_plan
from copydesk.wording import listed, shortened
from graph.material import read_links, read_thread
from graph.model.client import Call, Model
from graph.model.contracts import Contract, one_of
from graph.model.failures import UnusableReply
from graph.prompts import prompt
from graph.reading.exact import read_exact
from graph.reading.intents import (
    APPROVES,
    CANCELS,
    NEW_TOTAL,
    TAKES_A_CLICK,
    WANTS_ANOTHER_NETWORK,
    WANTS_IT_OUT,
    Intent,
    alternatives_wanted,
    possible_intents,
    post_numbers,
    unsupported,
)
from graph.reading.lineup import names_only_networks, read_networks
from graph.reading.rewording import read_rewording
from graph.reading.spelling import respelled
from graph.request import change_request, following_on, new_request, plan_meant
from graph.state import Context, Services, State

Next = Literal[
    "manager", "one_post", "exact_words", "alternatives", "revise", "gloss", "answer", "resume"
]

_MEANINGS: dict[Intent, str] = {
    "campaign": "write new posts",
    "one_post": "write one post",
    "research": "find something out, no posts",
    "change_plan": "change the plan",
    "revise_posts": "reword existing posts",
    "question": "only wants an answer",
}
_ENOUGH_TO_CLASSIFY = 1500
_ON_THE_CARD = {
    WANTS_IT_OUT: "To send a post at once, choose Post now in the ⋯ menu on its card.",
    WANTS_ANOTHER_NETWORK: "A post stays on its network. Say “add one post for” the other "
    "network, and skip this one in its ⋯ menu.",
}


class Reading(Contract):
    subject: str
    intent: str = one_of(*_MEANINGS)


async def intake(state: State, runtime: Context) -> Command[Next]:
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    if turn.kind == "decision":
        return Command(goto="resume", update={"plan": turn.subject})
    if turn.kind == "rewrite":
        return Command(goto="revise")
    if turn.kind == "gloss":
        return Command(goto="gloss")
    campaign = await store.get(Campaign, turn.thread)
    completes = campaign.incomplete_request and names_only_networks(turn.text)
    if turn.kind == "message" and (completes or read_exact(turn.text)):
        return Command(goto="exact_words")

    return await _route(runtime.context, turn, campaign)


async def _route(services: Services, turn: Turn, campaign: Campaign) -> Command[Next]:
    plan = await unstarted_plan(services.store, turn.thread)
    if turn.kind == "message":
        plan = await plan_meant(services.store, turn.thread, turn.text)
    posts = await thread_posts(services.store, turn.thread)
    if turn.kind == "change" and not plan:
        raise Refused("That plan was decided before I got to your change. Ask me for a new one.")
    choices: list[Intent] = ["change_plan"]
    alternatives = 0 if plan else alternatives_wanted(turn.text)
    if alternatives:
        choices = ["one_post"]
    elif turn.kind == "message":
        _refuse_what_words_cannot_do(turn.text, has_plan=bool(plan), has_posts=bool(posts))
        choices = possible_intents(turn.text, has_open_plan=bool(plan), has_posts=bool(posts))
        if posts and not plan and NEW_TOTAL.search(turn.text):
            choices = ["one_post"]
    # Read first: a request past a limit is refused before any model is waited for.
    request = None
    if choices[0] not in ("question", "revise_posts"):
        request = change_request(turn, plan) if plan else new_request(turn, campaign.brief)

    (intent, subject), unread, _ = await asyncio.gather(
        _classify(services.model, turn, choices),
        read_links(services, turn),
        read_thread(services, turn),
    )
    if intent in ("question", "revise_posts"):
        return Command(goto="answer" if intent == "question" else "revise")
    request = request or new_request(turn, campaign.brief)
    if posts and not plan and (plans := await thread_plans(services.store, turn.thread)):
        request = following_on(request, turn, plans[-1], posts)
    request = request.but(
        title=request.title or shortened(subject or turn.text, 60),
        research_only=request.research_only or intent == "research",
        alternatives=alternatives,
        about_post=next((p.id for p in posts if p.number in post_numbers(turn.text)), ""),
        notes=[*request.notes, *unread],
    )
    needs_no_plan = request.lineup.count == 1 and not (plan or request.research_only)
    if turn.pictures and (alternatives or not needs_no_plan):
        note = "Pictures go on single posts. Attach yours with Picture, in a post's menu."
        request = request.but(notes=[*request.notes, note])
    goto: Next = "alternatives" if alternatives else "one_post" if needs_no_plan else "manager"
    return Command(goto=goto, update={"request": request.model_dump(mode="json")})


async def _classify(model: Model, turn: Turn, choices: list[Intent]) -> tuple[Intent, str]:
    if choices in (["question"], ["change_plan"], ["revise_posts"], ["one_post"]):
        return choices[0], ""
    asked = prompt(
        "intake",
        message=turn.text[:_ENOUGH_TO_CLASSIFY],
        choices="; ".join(f"{choice} ({_MEANINGS[choice]})" for choice in choices),
    )
    try:
        reading = await model.ask(Call(turn.thread, asked, max_tokens=80), Reading)
    except UnusableReply:
        return choices[0], ""
    return next((c for c in choices if c == reading.intent), choices[0]), reading.subject


def _refuse_what_words_cannot_do(text: str, *, has_plan: bool, has_posts: bool) -> None:
    if (has_plan or has_posts) and APPROVES.search(text):
        raise Refused(TAKES_A_CLICK)
    if has_plan and CANCELS.search(text):
        raise Refused("To drop the plan, click Cancel on its card.")
    is_short = len(text.split()) <= 6 and not read_networks(text)[0]
    if (
        is_short
        and post_numbers(text)
        and read_rewording(text).is_plain
        and not (has_plan or has_posts)
    ):
        raise Refused("This thread has no posts. Say that in the campaign's own thread.")
    for words, advice in _ON_THE_CARD.items() if has_posts and not has_plan else ():
        if words.search(respelled(text)):
            raise Refused(advice)
    if what := unsupported(text):
        names = listed(network.name for network in NETWORKS.values())
        raise Refused(f"I don't write {what}. I write posts for {names}.")
