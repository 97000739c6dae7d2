"""What happens when a post's timer fires. The timer is only a hint, so the post is read again."""

from copydesk.accounts.records import Connection
from copydesk.kit.rechecking import recheck
from copydesk.outbox.views import show
from copydesk.posts.post import Post
from copydesk.posts.saving import TIME_TO_APPROVE, Reminder, reminder_id, save_post
from copydesk.store import Transaction
from scheduler.files.cards import show_batch
from scheduler.files.export.long_copy import send_with_reminder
from scheduler.follow_ups import chasing
from scheduler.pauses import holds, pending_brakes
from scheduler.pauses.backlog import STILL_FRESH, hold_if_bunched
from scheduler.pauses.pausing import (
    fell_due_in_a_pause,
    hold_for_pause,
    pause_over,
)
from scheduler.publishing.publications import Publication


async def handle_alarm(tx: Transaction, post_id: str) -> None:
    """Warns, holds back, publishes or reminds.

    If the post is left as it is, its timer fires again.
    """
    post = await tx.get(Post, post_id)
    if (
        post.alarm is None
        or post.alarm > tx.now
        or await holds.handle_alarm(tx, post)
        or not post.at
    ):
        return
    pause = await pause_over(tx, post.thread)
    is_restored = pause is not None and not pause.by
    if is_restored and post.at > tx.now:
        # It may have been approved since the backup, and a warning would overwrite its card.
        tx.put(post.with_delivery(warn_at=tx.now + TIME_TO_APPROVE))
    elif not post.card:
        await show_batch(tx, post.thread, since=post.at)
    elif post.state in ("due", "unknown"):
        if not (await pending_brakes.is_braked(tx, post) or await recheck(tx, post.id)):
            await chasing.chase(tx, post)
    elif post.at > tx.now:
        await chasing.warn(tx, post)
    elif await fell_due_in_a_pause(tx, post):
        return
    elif pause and (is_restored or post.state != "draft"):
        await hold_for_pause(tx, pause, [post])
    elif post.state == "draft":
        await chasing.miss(tx, post)
    # A stale one is left to `hold_overdue`, which takes them all in one pass.
    elif post.at < tx.now - STILL_FRESH or not await may_go_out(tx, post):
        return
    elif not await hold_if_bunched(tx, post):
        await (_publish if post.route.via else remind)(tx, post)


async def may_go_out(tx: Transaction, post: Post) -> bool:
    """Asked in the transaction that records the intent to publish or to remind.

    A due post does not wait for the sweep to bring it a change to the kit. If it is refused, the
    caller's copy of the post may be out of date.
    """
    if await pending_brakes.is_braked(tx, post):
        await pending_brakes.say_it_is_held(tx, post)
        return False
    return not (post.hold or await recheck(tx, post.id))


async def may_remind(tx: Transaction, id: str) -> bool:
    """A reminder can wait a while for Slack's budget, so this is asked again as it is sent."""
    reminder = await tx.get(Reminder, id)
    return bool(reminder.outcome) or await may_go_out(tx, await tx.get(Post, reminder.post))


async def _publish(tx: Transaction, post: Post) -> None:
    connection = await tx.find(Connection, post.route.connection)
    publication = Publication.of(post, connection.identity if connection else "", tx.now)
    tx.put(publication)
    await save_post(tx, post.but(state="due").with_delivery(publication=publication.id))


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
    await save_post(
        tx, post.but(state="due").with_delivery(reminder=reminder.id, chase_at=chase_at)
    )
    await show(tx, reminder.id, post.thread, "reminder", reminder.id, or_else_to=post.poster)
    if post.needs_a_file:
        await send_with_reminder(tx, post)
