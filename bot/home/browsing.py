"""What a person has chosen to see on the Home tab or in /copydesk, and the lists that follow."""

import math
from collections.abc import Awaitable, Callable
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from copydesk.access.members import Member
from copydesk.access.visibility import may_show
from copydesk.access.visible_posts import Sight
from copydesk.campaigns.plans import Plan
from copydesk.outbox.listings import Cursor, Listing, Page, Section
from copydesk.posts.post import Post, State
from copydesk.store import Reader, Value

WEEK = timedelta(weeks=1)
# Long enough to cover a weekend.
_RECENT = timedelta(days=3)


class Browsing(Value):
    """Buttons and selects carry it, so this format only ever grows."""

    # A week is named by its Monday.
    week: date | Literal["any", "undated"] = "any"
    network: str = "any"
    state: State | Literal["any"] = "scheduled"
    waiting: Cursor | None = None
    calendar: Cursor | None = None

    def pack(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def waiting_list(reader: Reader, viewer: Member, now: datetime) -> Listing[Plan | Post]:
    """Nothing is too old to wait, but what is old comes last, so that it hides nothing new."""
    sight, mine = Sight(reader, viewer), f"waits for:{viewer.id}"
    is_approver = viewer.standing == "approver"

    async def is_theirs_to_decide(plan: Plan) -> bool:
        may_decide = is_approver or plan.asker == viewer.id
        return may_decide and await may_show(reader, plan.thread, viewer, [plan.asker])

    def waits_as(*states: State, index: str = mine) -> Callable[[Post], Awaitable[bool]]:
        async def waits(post: Post) -> bool:
            return post.state in states and index in post.indexes() and await sight.allows(post)

        return waits

    lately = (now - _RECENT).timestamp()
    earlier = math.nextafter(lately, -math.inf)
    drafts = "waits for approval" if is_approver else mine
    return Listing(
        reader,
        [
            Section(Post, "unknown", waits_as("unknown"), since=lately, latest_first=True),
            Section(Post, "due", waits_as("due"), since=lately, latest_first=True),
            Section(Plan, "waiting", is_theirs_to_decide),
            Section(Post, "missed", waits_as("missed"), since=lately, latest_first=True),
            Section(Post, drafts, waits_as("draft", index=drafts)),
            Section(Post, mine, waits_as("unknown", "due"), up_to=earlier, latest_first=True),
            Section(Post, mine, waits_as("missed"), up_to=earlier, latest_first=True),
        ],
    )


def calendar_list(reader: Reader, viewer: Member, chosen: Browsing) -> Listing[Post]:
    index: str = "all" if chosen.state == "any" else chosen.state
    if chosen.network != "any":
        index += f" on:{chosen.network}"
    since, up_to = -math.inf, math.inf
    if chosen.week == "undated":
        since = up_to = 0
    elif isinstance(chosen.week, date):
        since, following = (
            datetime.combine(day, time(), ZoneInfo(viewer.zone)).timestamp()
            for day in (chosen.week, chosen.week + WEEK)
        )
        up_to = math.nextafter(following, -math.inf)
    return Listing(reader, [Section(Post, index, Sight(reader, viewer).allows, since, up_to)])


async def calendar_page(
    listing: Listing[Post], chosen: Browsing, now: datetime, size: int
) -> Page[Post]:
    """A list that reaches far into the past opens at the present."""
    opening = listing.start
    if chosen.week == "any" and chosen.state == "any":
        opening = Cursor(0, now.timestamp(), "")
    elif chosen.week == "any" and chosen.state in ("posted", "skipped", "missed"):
        opening = listing.end
    return await listing.page(chosen.calendar or opening, size)
