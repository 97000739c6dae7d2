"""What happens when a post's alarm rings. It is only a hint, so the post is read again."""

from datetime import timedelta

from copydesk.calendar import Reminder, reminder_id, save_post
from copydesk.outbox import show
from copydesk.posts import Post
from copydesk.store import Transaction
from scheduler import chasing
from scheduler.backlog import hold_overdue
from scheduler.imports import show_batch
from scheduler.pausing import current_pause, hold_for_pause
from scheduler.publications import Publication

# Later than this, a person is asked before a post goes out.
STILL_FRESH = timedelta(minutes=30)


async def attend(tx: Transaction, post_id: str) -> None:
    post = await tx.get(Post, post_id)
    if post.alarm is None or post.at is None or post.alarm > tx.now:
        return
    if not post.card:
        await show_batch(tx, post.thread, only_dated=True)
    elif post.state == "due":
        await chasing.chase(tx, post)
    elif post.at > tx.now:
        await chasing.warn(tx, post)
    elif post.state == "draft":
        await chasing.miss(tx, post)
    elif pause := await current_pause(tx):
        await hold_for_pause(tx, pause, [post])
    elif post.at < tx.now - STILL_FRESH:
        await hold_overdue(tx, tx.now - STILL_FRESH)
    elif post.via:
        publication = Publication.of(post, tx.now)
        tx.put(publication)
        await save_post(tx, post.but(state="due", publication=publication.id))
    else:
        await remind(tx, post)


async def remind(tx: Transaction, post: Post) -> None:
    reminder = Reminder(
        id=reminder_id(post),
        post=post.id,
        version=post.version,
        approved=post.approved_words,
        due_at=post.at,
    )
    tx.put(reminder)
    chase_at = tx.now + chasing.PATIENCE
    await save_post(tx, post.but(state="due", reminder=reminder.id, chase_at=chase_at))
    await show(tx, reminder.id, post.thread, "reminder", reminder.id, or_else_to=post.poster)
