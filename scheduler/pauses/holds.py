"""What becomes of posts that a person has put on hold."""

from collections.abc import Sequence

from copydesk.outbox.views import Notice, tell
from copydesk.posts.changes import held_back
from copydesk.posts.post import Change, Post
from copydesk.posts.saving import save_post, save_posts, thread_posts
from copydesk.store import Transaction
from copydesk.text.wording import counted
from scheduler.pauses.backlog import ask_about


async def handle_alarm(tx: Transaction, post: Post) -> bool:
    """Deals with a post on hold whose timer fired. False if the hold makes no difference."""
    if not post.hold:
        return False
    until = post.hold.until
    falls_due = post.state == "scheduled" and post.at is not None and post.at <= tx.now
    if falls_due and post.at and not (until and until <= post.at):
        await save_post(tx, held_back(post, "paused", tx.now))
    elif until and until <= tx.now:
        await _end(tx, post)
    else:
        return False
    return True


async def _end(tx: Transaction, first: Post) -> None:
    """Ends the thread's holds that expire with this one, in one message."""
    ended = Change(action="released", by="", at=tx.now)
    until = first.hold.until if first.hold else None
    posts = [
        held_back(post, "paused", tx.now) if _was_due_before(post) else post
        for post in await thread_posts(tx, first.thread)
        if post.hold and post.hold.until == until and not post.is_closed
    ]
    await save_released(tx, [post.but(hold=None, history=[*post.history, ended]) for post in posts])
    words = f"▶️ The hold on {counted(len(posts), 'post')} has ended, as planned."
    await tell(tx, first.thread, Notice(id=f"{first.id}:released{len(first.history)}", text=words))


def _was_due_before(post: Post) -> bool:
    until = post.hold.until if post.hold else None
    return post.state == "scheduled" and until is not None and post.has_passed(until)


async def save_released(tx: Transaction, posts: Sequence[Post]) -> None:
    """A post that fell due while on hold does not go out by itself: a person is asked."""
    await save_posts(tx, [post for post in posts if not post.needs_a_new_time])
    await ask_about(tx, [post for post in posts if post.needs_a_new_time], "hold")
