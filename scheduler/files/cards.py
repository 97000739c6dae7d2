"""Gives imported posts a thread, and their cards a batch at a time."""

from collections.abc import Sequence
from datetime import datetime

from copydesk.access.members import Member
from copydesk.campaigns.campaign import open_campaign
from copydesk.campaigns.plan_lifecycle import taken_numbers
from copydesk.errors import Refused
from copydesk.outbox.views import refresh, show
from copydesk.posts.changes import held_back
from copydesk.posts.post import Post
from copydesk.posts.saving import calendar_view, save_post
from copydesk.store import Transaction
from scheduler.files.dropped import Import

BATCH = 20


async def place(tx: Transaction, posts: Sequence[Post], thread: str, by: Member) -> None:
    await open_campaign(tx, thread, by, tx.now)
    first = max(await taken_numbers(tx, thread), default=0) + 1
    in_order = sorted(posts, key=lambda post: post.at or tx.now)
    coming, passed = list[str](), list[str]()
    for number, post in enumerate(in_order, first):
        post = post.but(thread=thread, owner=by.id, number=number)
        if not post.is_closed and post.has_passed(tx.now):
            post = held_back(post, "missed", tx.now)
            passed.append(post.id)
        elif not post.is_closed:
            coming.append(post.id)
        await save_post(tx, post)
    if shown := [await tx.get(Post, id) for id in [*coming, *reversed(passed)][:BATCH]]:
        await _show(tx, sorted(shown, key=lambda post: post.number))


async def show_batch(tx: Transaction, thread: str, since: datetime | None = None) -> None:
    """Those still to come go first. `since` is the time of a post that needs its card now."""
    index, start = f"without a card:{thread}", min(since or tx.now, tx.now)
    posts = await tx.scan(Post, index, since=start.timestamp(), limit=BATCH)
    if not (posts := posts or await tx.scan(Post, index, limit=BATCH)):
        raise Refused("Every imported draft has its card.")
    await _show(tx, posts)
    for file in await tx.scan(Import, f"thread:{thread}"):
        await refresh(tx, file.id)


async def _show(tx: Transaction, posts: Sequence[Post]) -> None:
    batch, start = f"{posts[0].id}:batch", tx.now.timestamp()
    for position, post in enumerate(posts, 1):
        await save_post(tx, post.but(card=post.id, batch=batch), order=start + position / 1000)
    await show(tx, calendar_view(batch), posts[0].thread, "calendar", batch, order=start + 1)
