"""A request for work, once code has read all that it can from it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from copydesk.calendar import thread_posts
from copydesk.campaigns import MAX_BRIEF_CHARACTERS, Turn, require_posts_fit
from copydesk.errors import Refused
from copydesk.plans import Plan, unstarted_plan
from copydesk.posts import Post
from copydesk.slots import Timing, slots
from copydesk.store import Reader, Value
from copydesk.wording import counted
from graph.reading.intents import (
    NEW_TOTAL,
    other_networks,
    post_numbers,
    wants_no_posts,
    wants_threads,
)
from graph.reading.lineup import Lineup, changed_lineup, read_change, read_lineup
from graph.reading.numbers import number
from graph.reading.timing import changed_timing, read_timing

_RECENT = 2000
# Which weekdays suit so many posts a week.
_SPREAD = {1: (1,), 2: (1, 3), 3: (0, 2, 4), 4: (0, 1, 2, 3), 5: (0, 1, 2, 3, 4)}


class Request(Value):
    title: str
    brief: str
    lineup: Lineup
    timing: Timing
    research_only: bool = False
    wants_threads: bool = False
    alternatives: int = 0
    # The post that the alternatives are for, if it exists already.
    about_post: str = ""
    # Of the plan that this request changes.
    earlier_angles: tuple[str, ...] = ()
    still_assumed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


async def plan_meant(reader: Reader, thread: str, text: str) -> Plan | None:
    """The waiting plan, unless the message is about posts that were written before it."""
    plan, numbers = await unstarted_plan(reader, thread), set(post_numbers(text))
    if plan and numbers and numbers <= {post.number for post in await thread_posts(reader, thread)}:
        return None
    return plan


def new_request(turn: Turn, earlier_brief: str) -> Request:
    timing = read_timing(turn.text, turn.by.zone, turn.at)
    lineup = read_lineup(turn.text, bare_numbers=bool(earlier_brief))
    lineup, timing = _counted_from_timing(lineup, timing, turn)
    return Request(
        title="",
        brief=_joined(earlier_brief, "Now asked", turn),
        lineup=lineup,
        timing=timing,
        wants_threads=wants_threads(turn.text),
        notes=_notes(turn),
    )


def following_on(request: Request, turn: Turn, plan: Plan, posts: Sequence[Post]) -> Request:
    """More posts for a campaign keep to its networks, and "make it 4" counts those it has."""
    posts = [post for post in posts if post.state != "skipped"]
    lineup, before = request.lineup, plan.outline
    if total := NEW_TOTAL.search(turn.text):
        if (more := number(total["n"]) - len(posts)) < 1:
            raise Refused(
                f"This thread has {counted(len(posts), 'post')}. "
                "To drop one, choose Skip in its ⋯ menu. For more, say “add 2 posts”."
            )
        lineup = Lineup(more)
        request = request.but(title=before.title)
        last = max((post.at for post in posts if post.at), default=None)
        if last and before.timing.weekdays and not (before.timing.end or before.timing.span_days):
            start = last.astimezone(ZoneInfo(before.timing.zone)).date() + timedelta(days=1)
            request = request.but(timing=before.timing.but(start=start))
    if not lineup.networks:
        used = [post.network for post in posts if post.network not in lineup.excluded]
        lineup = replace(lineup, networks=tuple(sorted(dict.fromkeys(used), key=used.count)))
    return request.but(lineup=lineup)


def change_request(turn: Turn, plan: Plan) -> Request:
    before = plan.outline
    said = read_change(turn.text)
    asked = read_timing(turn.text, before.timing.zone, turn.at, is_change=True)
    lineup = changed_lineup([post.network for post in before.posts], turn.text)
    lineup, timing = _counted_from_timing(lineup, changed_timing(before.timing, asked), turn)
    settled = {"count": said.count or said.rate, "networks": said.networks}
    wants_posts = before.posts or said.count or said.networks
    return Request(
        title=before.title,
        brief=_joined(plan.brief, "Change, which overrides the above", turn),
        lineup=lineup,
        timing=timing,
        research_only=wants_no_posts(turn.text) or not wants_posts,
        wants_threads=wants_threads(turn.text) or any(post.is_thread for post in before.posts),
        earlier_angles=tuple(post.angle for post in before.posts),
        still_assumed=tuple(a for a in before.assumed if a in settled and not settled[a]),
        notes=_notes(turn),
    )


def _counted_from_timing(lineup: Lineup, timing: Timing, turn: Turn) -> tuple[Lineup, Timing]:
    """ "Mondays for three weeks" and "two posts a week in May" state a count without a number."""
    per_slot = 1
    if lineup.rate:
        posts, days = lineup.rate
        per_slot = posts if days == 1 else 1
        timing = timing.but(weekdays=timing.weekdays or _SPREAD.get(posts, tuple(range(7))))
    if not lineup.count and timing.minutes_after_approval is not None:
        return replace(lineup, count=len(lineup.networks) or 1), timing
    is_bounded = timing.end or timing.span_days
    if lineup.count or not (timing.days or (timing.weekdays and is_bounded)):
        return lineup, timing
    count = len(list(slots(timing, turn.at))) * max(1, per_slot // max(1, len(timing.times)))
    require_posts_fit(count)
    return replace(lineup, count=count or None), timing


def _joined(earlier: str, label: str, turn: Turn) -> str:
    if len(earlier) > MAX_BRIEF_CHARACTERS:
        # After many changes, the opening request and the latest ones matter most.
        earlier = f"{earlier[: MAX_BRIEF_CHARACTERS - _RECENT]} … {earlier[-_RECENT:]}"
    return f"{earlier}\n{label}: {turn.text}" if earlier else turn.text


def _notes(turn: Turn) -> tuple[str, ...]:
    return tuple(
        f"I do not write for {name}, so it is left out." for name in other_networks(turn.text)
    )
