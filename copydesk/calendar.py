"""Stores posts, and keeps every message that shows them in step."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from copydesk import post_changes
from copydesk.errors import Refused
from copydesk.grounds import checked
from copydesk.members import Member, require_approver
from copydesk.outbox import refresh, show
from copydesk.posts import Draft, Post
from copydesk.store import Reader, Record, Transaction


class Reminder(Record):
    """The approved words as they were at their time. Its view has the same id."""

    table = "reminder"
    post: str
    version: int
    approved: Draft
    due_at: datetime
    outcome: Literal["posted", "skipped", "snoozed", "moved", "withdrawn"] | None = None
    closed_by: str | None = None


def calendar_view(plan_id: str) -> str:
    return f"{plan_id}:calendar"


async def thread_posts(reader: Reader, thread: str) -> list[Post]:
    return await reader.scan(Post, f"thread:{thread}")


async def plan_posts(reader: Reader, thread: str, plan_id: str) -> list[Post]:
    return [post for post in await thread_posts(reader, thread) if post.plan == plan_id]


async def save_post(tx: Transaction, post: Post, order: float = 0) -> None:
    if not post.is_checked:
        post = await checked(tx, post)
    if post.reminder and post.state != "due":
        reminder = await tx.get(Reminder, post.reminder)
        if post.state == "draft":
            tx.put(reminder.but(outcome="withdrawn"))
        else:
            tx.put(reminder.but(outcome=post.history[-1].action, closed_by=post.history[-1].by))
        await refresh(tx, reminder.id)
        post = post.but(reminder=None)
    tx.put(post)
    await show(tx, post.card, post.thread, "post", post.id, order)
    if post.plan:
        await refresh(tx, calendar_view(post.plan))


async def approve_all(
    tx: Transaction, thread: str, seen_versions: Mapping[int, int], by: Member
) -> list[str]:
    """Approve each post, by number, that is as the approver saw it. Returns why others are not."""
    require_approver(by)
    left_out = []
    seen = [post for post in await thread_posts(tx, thread) if post.number in seen_versions]
    waiting = [post for post in seen if post.state not in ("scheduled", "due", "posted")]
    if not waiting:
        raise Refused("Those posts are already approved.")
    for post in waiting:
        try:
            if post.concerns:
                raise Refused(f"A reviewer has a concern about post {post.number}. See its card.")
            version = seen_versions[post.number]
            await save_post(tx, post_changes.approve(post, seen_version=version, by=by, now=tx.now))
        except Refused as refusal:
            left_out.append(str(refusal))
            await save_post(tx, post)  # Its card may not show yet that its time has passed.
    return left_out
