"""What happens at a post's time."""

from copydesk.calendar import Reminder, save_post
from copydesk.outbox import show
from copydesk.posts import Post
from copydesk.store import Transaction


async def deliver(tx: Transaction, post_id: str) -> None:
    """Queue the reminder. A timer is only a hint: the post may have moved or lost its approval."""
    post = await tx.get(Post, post_id)
    if post.state != "scheduled" or post.at is None or post.at > tx.now:
        return
    reminder = Reminder(
        id=f"{post.id}:reminder{post.version}",
        post=post.id,
        version=post.version,
        approved=post.model_dump(include={"text", "title", "is_thread", "shot", "pictures"}),
        due_at=post.at,
    )
    tx.put(reminder)
    await save_post(tx, post.but(state="due", reminder=reminder.id))
    await show(tx, reminder.id, post.thread, "reminder", reminder.id)
