"""The manager gives each post an angle, and decides what the request left open, except the days."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import partial
from itertools import zip_longest
from typing import Any

from pydantic import Field

from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import Timing, day_name
from copydesk.campaigns.campaign import MAX_POSTS
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.campaigns.sketches import Sketch
from copydesk.networks import SOCIAL
from copydesk.posts.saving import thread_posts
from copydesk.results.traits import in_format
from copydesk.text.wording import shortened
from graph.context.briefing import briefing_for
from graph.context.other_posts import day_of, siblings_of
from graph.context.prompt_budget import room_for_posts
from graph.context.results import Learned, learned_for
from graph.manager.tasks import PHRASE, ProposedTask, tasks_for_changed_posts, valid_tasks
from graph.model.client import Call
from graph.model.contracts import Contract, at_most, one_of
from graph.model.failures import UnusableReply
from graph.model.schemas import schema_of
from graph.prompts import as_data
from graph.runtime.live_text import LiveFeed
from graph.state import Context, Services, State
from graph.workers.roster import WORKERS

_MOST_CHOSEN = 12
_DIRECTION = 1000


class ProposedPost(Contract):
    network: str = one_of(*SOCIAL)
    angle: str = ""
    direction: str = ""
    days_from_launch: int = Field(0, ge=-366, le=366)
    format: str = ""


class Proposal(Contract):
    goal: str = ""
    audience: str = ""
    posts: list[ProposedPost] = at_most(MAX_POSTS)
    questions: list[str] = at_most(3)
    tasks: list[ProposedTask] = at_most(6)


async def manager(state: State, runtime: Context) -> State:
    sketch, store = Sketch.model_validate(state["sketch"]), runtime.context.store
    outline = sketch.outline
    today = outline.timing.day_of(store.clock())
    is_ahead = outline.launch and outline.launch >= today
    launch = outline.launch if is_ahead and any(map(_waits_for_a_day, outline.posts)) else None
    if not (sketch.rethink or launch) and all(post.angle for post in outline.posts):
        outline = outline.but(tasks=tasks_for_changed_posts(outline))
        return {"sketch": sketch.but(outline=outline).model_dump(mode="json")}

    services, is_small = runtime.context, runtime.context.has_a_small_model
    briefing = await briefing_for(services, state["thread"], sketch.brief)
    written = await thread_posts(store, state["thread"])
    fewest, most = _counts(sketch)
    learned = await learned_for(services, state["thread"]) if most else Learned()
    asked = services.prompt(
        "manager",
        roles=", ".join(f"{worker.role} {worker.does}" for worker in WORKERS.values()),
        voice="" if is_small else briefing.voice,
        brief=briefing.brief,
        questions=briefing.questions,
        written=siblings_of(written, 0, room_for_posts(services)),
        facts=briefing.facts,
        findings=learned.findings_and_notes,
        medians=learned.medians,
        best=learned.examples,
        formats=", ".join(learned.formats),
        audience=outline.audience or briefing.audience,
        launch=launch and f"{day_name(launch)}, which is {(launch - today).days} days from today",
        posts=""
        if sketch.more_like and not outline.posts[1:]
        else _listed(outline.posts, store.clock()),
        earlier="; ".join(post.angle for post in outline.posts if post.angle),
        search=services.search and "on",
        searches=services.search and "; ".join(outline.searches),
        networks=", ".join(_networks(sketch)),
        count=f"{fewest} to {most}, yours to choose"
        if most > fewest
        else most or "0, research only",
    )
    async with LiveFeed(store, state["turn"]) as live:
        call = Call(
            state["thread"],
            asked,
            700 + (50 if is_small else 250) * most,
            on_text=live.writer("manager"),
            schema=_schema(sketch, services, learned.formats, has_launch=bool(launch)),
        )
        proposal = await runtime.context.model.ask(call, Proposal, partial(_check, sketch))
    outline = _with_proposal(sketch, proposal, learned.formats, launch, today)
    return {"sketch": sketch.but(outline=outline).model_dump(mode="json")}


def _waits_for_a_day(post: PlannedPost) -> bool:
    return bool(post.timing and is_open(post.timing) and not (post.at or post.timing.start))


def _counts(sketch: Sketch) -> tuple[int, int]:
    count = len(sketch.outline.posts)
    return count, min(MAX_POSTS, count + _MOST_CHOSEN - 1) if sketch.more_like else count


def _networks(sketch: Sketch) -> list[str]:
    """Empty when any will do."""
    named = list(dict.fromkeys(post.network for post in sketch.outline.posts))
    return named if all(named) else []


def _listed(posts: Sequence[PlannedPost], now: datetime) -> str:
    """With their days, where those are settled. A time of day would end up in an angle."""
    lines = []
    for number, (post, at) in enumerate(zip(posts, times_of(posts, now), strict=True), 1):
        is_settled = post.timing and (post.at or not is_open(post.timing))
        day = day_of(at, post.timing.zone) if post.timing and is_settled else ""
        account = post.account
        whose = f"from {as_data(account.name)}" if account and account.has_others else ""
        about = [post.network or "any network", whose, "a thread" * post.is_thread]
        about += [post.with_what, post.wish, day]
        lines.append(f"\n{number}. " + ", ".join(filter(None, about)))
    return "".join(lines)


def _schema(
    sketch: Sketch, services: Services, formats: Sequence[str], *, has_launch: bool
) -> dict[str, Any]:
    """Narrowed to what was asked, for the servers that hold a model to its schema."""
    schema = schema_of(Proposal)
    fewest, most = _counts(sketch)
    schema["properties"]["posts"] |= {"minItems": fewest, "maxItems": most}
    post = schema["$defs"][ProposedPost.__name__]
    named = [each.network for each in sketch.outline.posts if each.network]
    post["properties"]["network"]["enum"] = _networks(sketch) or [*dict.fromkeys([*SOCIAL, *named])]
    post["properties"]["format"]["enum"] = ["as asked", *formats]
    for node, name, is_wanted in (
        (post, "format", formats),
        (post, "days_from_launch", has_launch),
        (post, "direction", not services.has_a_small_model),
        (schema["$defs"][ProposedTask.__name__], "searches", services.search),
    ):
        if not is_wanted:
            del node["properties"][name]
            node["required"].remove(name)
    return schema


def _check(sketch: Sketch, proposal: Proposal) -> None:
    fewest, most = _counts(sketch)
    if not most:
        if not (proposal.goal or proposal.tasks):
            raise UnusableReply("had no goal and no tasks")
        return
    if not fewest <= len(proposal.posts) <= most:
        wanted = f"{fewest} to {most}" if most > fewest else most
        raise UnusableReply(f"had {len(proposal.posts)} posts, and {wanted} were asked for")
    if not all(post.angle for post in proposal.posts):
        raise UnusableReply("left a post without an angle")
    allowed = {*SOCIAL, *(post.network for post in sketch.outline.posts)}
    if not _networks(sketch) and any(p.network.lower() not in allowed for p in proposal.posts):
        raise UnusableReply(f"named a network other than {', '.join(SOCIAL)}")


def _with_proposal(
    sketch: Sketch, proposal: Proposal, formats: Sequence[str], launch: date | None, today: date
) -> Outline:
    outline = sketch.outline
    posts: list[PlannedPost] = []
    for settled, proposed in zip_longest(outline.posts, proposal.posts if outline.posts else ()):
        network = proposed.network.lower()
        fitting = [like for like in sketch.more_like if like.network in (network, "")]
        # Of several accounts on that network, the one with the fewest posts takes it.
        used = [each.place for each in posts]
        fitting.sort(key=lambda like: used.count(like.place) if like.account else 0)
        post = settled or (fitting or sketch.more_like)[0]
        if sketch.rethink or not post.angle:
            angle, direction = proposed.angle, shortened(proposed.direction, _DIRECTION)
            post = post.but(angle=shortened(angle, PHRASE), direction=direction)
        post = post.but(network=post.network or network)
        # A post that was planned before keeps its format, which a person may have chosen.
        if proposed.format in formats and not (settled and settled.angle):
            post = in_format(post, proposed.format)
        if launch and post.timing and _waits_for_a_day(post):
            day = _day_for(post, post.timing, posts, launch, proposed.days_from_launch, today)
            post = post.but(timing=post.timing.but(days=[day]))
        posts.append(post)
    if not sketch.rethink:
        outline = outline.but(posts=posts)
        return outline.but(tasks=tasks_for_changed_posts(outline))
    questions = (shortened(q, PHRASE) for q in proposal.questions if q.endswith(("?", "？")))
    return outline.but(
        goal=shortened(proposal.goal or outline.title, PHRASE),
        audience=shortened(proposal.audience, PHRASE),
        posts=posts,
        tasks=valid_tasks(proposal.tasks, posts, outline.title),
        questions=list(dict.fromkeys(questions))[:3],
    )


def _day_for(
    post: PlannedPost,
    timing: Timing,
    placed: Sequence[PlannedPost],
    launch: date,
    offset: int,
    today: date,
) -> date:
    """The nearest day to the manager's that can be used, on the same side of the launch."""
    taken = {
        day
        for other in placed
        if other.place == post.place and other.timing and timing.names_times
        for day in other.timing.days
    }
    # Tomorrow at the earliest, so that there is time to approve.
    before = range(min(0, (today - launch).days + 1), 0) if offset < 0 else range(0)
    offsets = [*sorted(before, key=lambda n: abs(n - offset)), *range(max(offset, 0), offset + 800)]
    days = (launch + timedelta(days=n) for n in offsets)
    return next((day for day in days if day not in taken and not timing.rules_out(day)), launch)
