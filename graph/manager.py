"""The manager proposes a plan. Nothing in it is trusted until it has been validated."""

from typing import Self

from pydantic import model_validator

from copydesk.campaigns import MAX_POSTS
from copydesk.networks import NETWORKS
from graph.briefing import briefing_for
from graph.live import LiveFeed
from graph.model.client import Call
from graph.model.contracts import Contract, at_most, one_of
from graph.model.failures import UnusableReply
from graph.prompts import prompt
from graph.request import Request
from graph.state import Context, State
from graph.workers.roster import WORKERS


class ProposedPost(Contract):
    network: str = one_of(*NETWORKS)
    angle: str = ""


class ProposedTask(Contract):
    id: str = ""
    role: str = one_of(*WORKERS)
    speciality: str = ""
    goal: str = ""
    criterion: str = ""
    depends_on: list[str] = at_most(4)


class Proposal(Contract):
    goal: str = ""
    audience: str = ""
    posts: list[ProposedPost] = at_most(MAX_POSTS)
    timing: str = ""
    questions: list[str] = at_most(3)
    tasks: list[ProposedTask] = at_most(6)

    @model_validator(mode="after")
    def _plans_something(self) -> Self:
        if not (self.posts or self.tasks):
            raise ValueError("no posts and no tasks")
        return self


async def manager(state: State, runtime: Context) -> State:
    request = Request.model_validate(state["request"])
    lineup = request.lineup
    briefing = await briefing_for(runtime.context.store, state["thread"], request.brief)
    asked = prompt(
        "manager",
        roles=", ".join(f"{worker.role} {worker.does}" for worker in WORKERS.values()),
        brief=request.brief,
        facts=briefing.facts,
        audience=briefing.audience,
        earlier="; ".join(request.earlier_angles),
        networks=", ".join(lineup.shares or lineup.networks),
        count="0, research only" if request.research_only else lineup.count or "3 to 6",
    )
    max_tokens = 700 + 40 * (lineup.count or 6)
    async with LiveFeed(runtime.context.store, state["turn"]) as live:
        call = Call(state["thread"], asked, max_tokens, on_text=live.writer("manager"))
        try:
            return {"proposal": (await runtime.context.model.ask(call, Proposal)).model_dump()}
        except UnusableReply:
            return {"proposal": None}
