"""Stores posts, checks their words, and updates every message that shows them."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Literal

from copydesk.access.members import Member, require_approver
from copydesk.campaigns.plans import thread_plans
from copydesk.checks.sources import checked
from copydesk.conversations.places import channel_of, is_in_a_dm
from copydesk.errors import Refused
from copydesk.kit.mentions import index_mentions
from copydesk.outbox.previews import refresh_previews
from copydesk.outbox.views import refresh, show
from copydesk.posts import changes
from copydesk.posts.post import Action, Draft, Post
from copydesk.posts.routing import routed, with_tracked_links
from copydesk.results.figures import list_if_published
from copydesk.store import Record, StoreReader, Transaction
from copydesk.store.paging import scan_in_pages

WARNING = timedelta(days=1)
# No warning is sent in a draft's first hour.
TIME_TO_APPROVE = timedelta(hours=1)


class Reminder(Record):
    """The approved words as they were at their time. Its view has the same id."""

    table = "reminder"
    post: str
    version: int
    approved: Draft
    due_at: datetime
    nudged: bool = False
    # Slack would not say whether it arrived in its thread, so it is also sent directly.
    may_repeat: bool = False
    outcome: Action | Literal["withdrawn"] | None = None
    closed_by: str | None = None


def calendar_view(calendar_id: str) -> str:
    return f"{calendar_id}:calendar"


def reminder_id(post: Post) -> str:
    return f"{post.id}:reminder{post.version}"


async def thread_posts(reader: StoreReader, thread: str) -> list[Post]:
    return await reader.scan(Post, f"thread:{thread}")


async def calendar_posts(reader: StoreReader, calendar_id: str) -> list[Post]:
    return await reader.scan(Post, f"calendar:{calendar_id}")


async def coming_up(reader: StoreReader, thread: str, member_id: str) -> list[Post]:
    """Approved posts, soonest first: the thread's, else its channel's, or in private one's own."""
    posts = await thread_posts(reader, thread)
    if not posts and is_in_a_dm(thread):
        posts = [
            post
            for state in ("due", "scheduled")
            async for post in scan_in_pages(reader, Post, state)
            if member_id in (post.owner, post.poster)
        ]
    elif not posts:
        posts = await reader.scan(Post, f"channel:{channel_of(thread)}")
    coming = [post for post in posts if post.state in ("due", "scheduled")]
    return sorted(coming, key=lambda post: post.at.timestamp() if post.at else 0)


async def save_post(tx: Transaction, post: Post, order: float = 0) -> None:
    await save_posts(tx, [post], order)


async def save_posts(tx: Transaction, posts: Iterable[Post], order: float = 0) -> None:
    """Looking for a campaign's end reads all of its posts, so it is done once for each thread."""
    may_be_over: dict[str, bool] = {}
    threads = set()
    for post in posts:
        saved = await _save(tx, post, order)
        threads.add(saved.thread)
        if saved.card:
            may_be_over[saved.thread] = may_be_over.get(saved.thread, False) or _is_over(saved)
    for thread in threads:
        await refresh_previews(tx, thread)
    for thread, may_be in may_be_over.items():
        await wrap_up_if_over(tx, thread, may_be_over=may_be)


async def _save(tx: Transaction, post: Post, order: float) -> Post:
    before = await tx.find(Post, post.id)
    if post.is_outdated and not (post.delivery.publication or post.is_closed):
        post = changes.withdrawn(post)
    post = _with_warning(post, before, tx.now)
    await list_if_published(tx, post, before)
    if not post.card:
        tx.put(await index_mentions(tx, post, before))
        return post
    if post.is_closed or post.delivery.publication:
        # A late rewrite would make a draft of a post that is live.
        post = post.but(rewriting=None)
    post = await _as_it_will_go(tx, post, before)
    if not post.checks:
        post = await checked(tx, post)
    if post.delivery.reminder and post.state != "due":
        await _close_reminder(tx, post, post.delivery.reminder)
        post = post.with_delivery(reminder=None)
    if post.delivery.chase_at and not (post.delivery.reminder or post.state == "unknown"):
        post = post.with_delivery(chase_at=None)
    tx.put(await index_mentions(tx, post, before))
    await show(tx, post.card, post.thread, "post", post.id, order)
    for view in (post.calendar and calendar_view(post.calendar), post.delivery.backlog):
        if view:
            await refresh(tx, view)
    if post.state == "posted":
        await refresh(tx, reminder_id(post))
    return post


def _is_over(post: Post) -> bool:
    return post.is_closed or (post.state == "missed" and not post.needs_a_new_time)


def _came_too_late(post: Post) -> bool:
    """Whether its time had already passed when it was imported."""
    warn_at = post.delivery.warn_at
    return post.state == "missed" and bool(warn_at and post.has_passed(warn_at - TIME_TO_APPROVE))


async def wrap_up_if_over(tx: Transaction, thread: str, *, may_be_over: bool = True) -> None:
    view = f"{thread}:wrap-up"
    await refresh(tx, view)
    if not may_be_over:
        return
    plans = await thread_plans(tx, thread)
    if any(plan.is_working or plan.state == "stalled" for plan in plans):
        return
    # An import can hold thousands, so those still to come are looked for first.
    if await tx.scan(Post, f"without a card:{thread}", since=tx.now.timestamp(), limit=1):
        return
    posts = await thread_posts(tx, thread)
    if not (plans or any(post.batch and not _came_too_late(post) for post in posts)):
        return
    if posts and all(map(_is_over, posts)):
        await show(tx, view, thread, "wrap_up", thread)


async def _as_it_will_go(tx: Transaction, post: Post, before: Post | None) -> Post:
    """An approval covers the account, the route and the links, so a change is a new version."""
    if before and before.is_closed and post.is_closed:
        return post
    # The links may name the account, and the route may depend on the links.
    post = await routed(tx, post)
    if (tracked := await with_tracked_links(tx, post)) != post:
        post = await routed(tx, tracked)
    if post.approval or not (before and before.card) or before.version != post.version:
        return post
    # A draft from before there were accounts was already bound for this one.
    is_in_place = before.place == post.place or (not before.account and post.route.connection)
    is_same = is_in_place and (before.route, before.as_given) == (post.route, post.as_given)
    return post if is_same else post.but(version=post.version + 1)


def _with_warning(post: Post, before: Post | None, now: datetime) -> Post:
    lost_approval = before and before.approved_by and not post.approved_by
    if post.at and (before is None or before.at != post.at or not before.thread or lost_approval):
        return post.with_delivery(warn_at=max(post.at - WARNING, now + TIME_TO_APPROVE))
    return post


async def _close_reminder(tx: Transaction, post: Post, id: str) -> None:
    last = post.history[-1]
    outcome = last.action if post.approved_by else "withdrawn"
    tx.put((await tx.get(Reminder, id)).but(outcome=outcome, closed_by=last.by))
    await refresh(tx, id)


async def approve_all(
    tx: Transaction, thread: str, seen_versions: Mapping[int, int], by: Member
) -> list[str]:
    """Approve each post, by number, that is as the approver saw it. Returns why others are not."""
    left_out = []
    seen = [post for post in await thread_posts(tx, thread) if post.number in seen_versions]
    if all(post.own_approver != by.id for post in seen):
        require_approver(by)
    waiting = [post for post in seen if post.state in ("draft", "missed", "skipped")]
    if not waiting:
        raise Refused("Those posts are already approved.")
    for post in waiting:
        try:
            if post.concerns:
                raise Refused(f"A reviewer has a concern about post {post.number}. See its card.")
            version = seen_versions[post.number]
            if post.awaits_verification and post.version == version:
                raise Refused(f"Post {post.number} is still being verified.")
            await save_post(tx, changes.approve(post, seen_version=version, by=by, now=tx.now))
        except Refused as refusal:
            left_out.append(str(refusal))
            await save_post(tx, post)  # Its card may not show yet that its time has passed.
    return left_out
