"""What a person has chosen to see on the Home tab or in /copydesk, and the lists that follow."""

import math
from collections.abc import Awaitable, Callable
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from bot.home.desk import Desk
from copydesk.access.visibility import may_show
from copydesk.campaigns.plans import Plan
from copydesk.outbox.listings import Cursor, Page, PagedList, Section
from copydesk.posts.post import Post, State
from copydesk.store import Value

WEEK = timedelta(weeks=1)
# Long enough to cover a weekend.
_RECENT = timedelta(days=3)


class Browsing(Value):
    """Buttons and selects carry it, so this format only ever grows."""

    # A week is named by its Monday.
    week: date | Literal["any", "undated"] = "any"
    network: str = "any"
    state: State | Literal["any"] = "scheduled"
    brand: str = "any"
    waiting: Cursor | None = None
    calendar: Cursor | None = None

    def pack(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def waiting_list(desk: Desk, now: datetime) -> PagedList[Plan | Post]:
    """Nothing is too old to wait, but what is old comes last, so that it hides nothing new."""
    reader, viewer = desk.reader, desk.person
    mine = f"waits for:{viewer.id}"

    async def is_theirs_to_decide(plan: Plan) -> bool:
        return (
            await desk.is_chosen(plan.thread)
            and (plan.asker == viewer.id or await desk.approves(plan.thread))
            and await may_show(reader, plan.thread, viewer, [plan.asker])
        )

    async def awaits_them(post: Post) -> bool:
        is_theirs = mine in post.indexes() or await desk.approves(post.thread)
        return post.state == "draft" and is_theirs and await desk.shows(post)

    def waits_as(*states: State) -> Callable[[Post], Awaitable[bool]]:
        async def waits(post: Post) -> bool:
            return post.state in states and mine in post.indexes() and await desk.shows(post)

        return waits

    lately = (now - _RECENT).timestamp()
    earlier = math.nextafter(lately, -math.inf)
    drafts = "waits for approval" if desk.approves_somewhere else mine
    return PagedList(
        reader,
        [
            Section(Post, "unknown", waits_as("unknown"), since=lately, latest_first=True),
            Section(Post, "due", waits_as("due"), since=lately, latest_first=True),
            Section(Plan, "waiting", is_theirs_to_decide),
            Section(Post, "missed", waits_as("missed"), since=lately, latest_first=True),
            Section(Post, drafts, awaits_them),
            Section(Post, mine, waits_as("unknown", "due"), up_to=earlier, latest_first=True),
            Section(Post, mine, waits_as("missed"), up_to=earlier, latest_first=True),
        ],
    )


def calendar_list(desk: Desk, chosen: Browsing) -> PagedList[Post]:
    index: str = "all" if chosen.state == "any" else chosen.state
    if chosen.network != "any":
        index += f" on:{chosen.network}"
    since, up_to = -math.inf, math.inf
    if chosen.week == "undated":
        since = up_to = 0
    elif isinstance(chosen.week, date):
        since, following = (
            datetime.combine(day, time(), ZoneInfo(desk.person.zone)).timestamp()
            for day in (chosen.week, chosen.week + WEEK)
        )
        up_to = math.nextafter(following, -math.inf)
    return PagedList(desk.reader, [Section(Post, index, desk.shows, since, up_to)])


async def calendar_page(
    listing: PagedList[Post], chosen: Browsing, now: datetime, size: int
) -> Page[Post]:
    """A list that reaches far into the past opens at the present."""
    opening = listing.start
    if chosen.week == "any" and chosen.state == "any":
        opening = Cursor(0, now.timestamp(), "")
    elif chosen.week == "any" and chosen.state in ("posted", "skipped", "missed"):
        opening = listing.end
    return await listing.page(chosen.calendar or opening, size)
