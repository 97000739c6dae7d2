"""Reads the state that the judge compares. Only this module and `starts` know how it is stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from copydesk.brands.brand import WORKSPACE
from copydesk.campaigns.plans import thread_plans
from copydesk.kit.records import entries_by_key
from copydesk.outbox.views import View
from copydesk.posts.post import Post
from copydesk.series.records import Series
from copydesk.store import Store
from evals.reading.starts import OTHER_POST
from scheduler.pauses.pausing import current_pause
from scheduler.reports.records import Report, weekly_choice

OTHER_NUMBER = 0


@dataclass(frozen=True)
class PostState:
    number: int
    network: str
    # None: as soon as it is approved.
    at: datetime | None
    text: str
    word_for_word: bool = False
    is_approved: bool = False
    is_skipped: bool = False
    # A hold that ends before its time does not count.
    needs_a_new_time: bool = False
    assignee: str | None = None
    # None until it is posted.
    link: str | None = None
    # The `ts` of its card, which a link to it holds.
    card: str = ""


@dataclass(frozen=True)
class State:
    posts: Mapping[str, PostState] = field(default_factory=dict)
    # All that each plan says, unless it was replaced or cancelled.
    plans: frozenset[str] = frozenset()
    kit: frozenset[str] = frozenset()
    is_paused: bool = False
    series: frozenset[str] = frozenset()
    reports: frozenset[str] = frozenset()
    has_a_weekly_report: bool = True


async def read_state(store: Store, threads: Iterable[str], now: datetime) -> State:
    """Times are in the zone of `now`, and a wait after approval is counted from it."""
    plans: set[str] = set()
    kit: set[str] = set()
    series: set[str] = set()
    reports: set[str] = set()
    for thread in threads:
        series |= {
            f"{each.noun}, {each.standing}: {each.plan.lineup}, {each.rhythm}"
            for each in await store.scan(Series, f"thread:{thread}")
        }
        for view in await store.scan(View, f"thread:{thread}"):
            if report := await store.find(Report, view.id):
                reports.add(f"{report.first} to {report.last} {' '.join(report.networks)}".strip())
        kit |= {entry.text for entry in (await entries_by_key(store, thread)).values()}
        plans |= {
            plan.model_dump_json(include={"thread", "brief", "outline"})
            for plan in await thread_plans(store, thread)
            if plan.state not in ("replaced", "cancelled")
        }
    posts = {post.id: await _read_post(store, post, now) for post in await store.scan(Post, "all")}
    return State(
        posts,
        frozenset(plans),
        frozenset(kit),
        is_paused=await current_pause(store) is not None,
        series=frozenset(series),
        reports=frozenset(reports),
        has_a_weekly_report=not (await weekly_choice(store, WORKSPACE)).off_by,
    )


async def _read_post(store: Store, post: Post, now: datetime) -> PostState:
    wait = post.minutes_after_approval
    at = post.at or (now.astimezone(UTC) + timedelta(minutes=wait) if wait else None)
    view = await store.find(View, post.card)
    return PostState(
        number=OTHER_NUMBER if post.id == OTHER_POST else post.number,
        network=post.network,
        at=at and at.astimezone(now.tzinfo),
        text=post.words.whole,
        word_for_word=post.word_for_word,
        is_approved=post.approved_by is not None,
        is_skipped=post.state == "skipped",
        needs_a_new_time=_is_held(post, at),
        assignee=post.assignee,
        link=post.live.link if post.state == "posted" else None,
        card=view.pages[0].ts if view and view.pages else "",
    )


def _is_held(post: Post, at: datetime | None) -> bool:
    hold = getattr(post, "hold", None)
    return hold is not None and not (hold.until and at and hold.until <= at)
