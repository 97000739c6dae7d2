"""A backup knows nothing of what was published, skipped or changed after it was made."""

from copydesk.places import channel_of, top_of
from copydesk.plans import Plan
from copydesk.posts import Post
from copydesk.store import Reader, Transaction
from scheduler.pausing import Pause, begin_pause, current_pause, pause_view


async def pause_restored(tx: Transaction, id: str) -> None:
    """Each channel with unfinished work is asked. Its cards stay as they are, as evidence."""
    posts = [post for post in await tx.scan(Post, "unfinished") if post.card]
    plans = await tx.scan(Plan, "waiting")
    threads = [*(post.thread for post in posts), *(plan.thread for plan in plans)]
    places = sorted({top_of(channel_of(thread)) for thread in threads})
    earlier = await current_pause(tx)
    pause = Pause(
        id=id,
        by="",
        at=tx.now,
        views=(),
        held=earlier.held if earlier else (),
        cards=[*(post.card for post in posts), *(plan.card for plan in plans)],
    )
    for post in posts:
        if post.approved_by and not post.is_held:
            tx.put(post.but(backlog=pause_view(pause, top_of(channel_of(post.thread)))))
    await begin_pause(tx, pause, places)


async def approved_in(reader: Reader, channel: str) -> list[Post]:
    posts = await reader.scan(Post, f"channel:{channel}")
    return [post for post in posts if post.approved_by and not post.is_closed]
