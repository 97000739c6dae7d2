"""Approved posts whose time passed while nothing could go out. They are never released at once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from copydesk import post_changes
from copydesk.calendar import save_post
from copydesk.errors import Refused
from copydesk.members import Member
from copydesk.outbox import show
from copydesk.places import channel_of, top_of
from copydesk.posts import Post
from copydesk.store import Reader, Record, Transaction

FIRST_AFTER = timedelta(minutes=5)
SPACING = timedelta(hours=2)

Cause = Literal["downtime", "pause"]


class Backlog(Record):
    """One question for a channel. Its view has the same id."""

    table = "backlog"
    cause: Cause
    posts: tuple[str, ...]


async def hold_overdue(tx: Transaction, before: datetime) -> None:
    overdue = await tx.scan(Post, "scheduled", up_to=before.timestamp())
    await ask_about(tx, [post_changes.held_back(p, "missed", tx.now) for p in overdue], "downtime")


async def ask_about(tx: Transaction, held: Iterable[Post], cause: Cause) -> None:
    by_channel = defaultdict(list)
    for post in held:
        by_channel[channel_of(post.thread)].append(post)
    for channel, posts in by_channel.items():
        first = posts[0]
        id = f"{first.id}:backlog{len(first.history)}"
        tx.put(Backlog(id=id, cause=cause, posts=[post.id for post in posts]))
        for post in posts:
            await save_post(tx, post.but(backlog=id))
        place = first.thread if all(p.thread == first.thread for p in posts) else top_of(channel)
        await show(tx, id, place, "backlog", id, or_else_to=first.decider)


async def backlog_posts(reader: Reader, backlog: Backlog) -> list[Post]:
    return [await reader.get(Post, id) for id in backlog.posts]


def is_held(post: Post) -> bool:
    return post.state == "missed" and post.approved_by is not None


async def answer(
    tx: Transaction, backlog_id: str, choice: Literal["space_out", "skip_all"], by: Member
) -> list[str]:
    """Returns what the person should be told."""
    posts = await backlog_posts(tx, await tx.get(Backlog, backlog_id))
    held = [post for post in posts if is_held(post) and post.backlog == backlog_id]
    if not held:
        raise Refused("Each of those posts has been dealt with.")
    remarks = []
    for position, post in enumerate(held):
        seen, at = post.version, tx.now + FIRST_AFTER + SPACING * position
        if choice == "space_out":
            post = post_changes.move(post, at, seen_version=seen, by=by, now=tx.now)
        else:
            post = post_changes.skip(post, seen_version=seen, by=by, now=tx.now).but(lesson=None)
        await save_post(tx, post)
        if not post.approved_by:
            remarks.append(f"{post.name} names a day, so it needs approval again by {post.when}.")
    return remarks
