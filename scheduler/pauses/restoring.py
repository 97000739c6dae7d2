"""Pauses everything after a restore: a backup does not know what has gone out since it was made."""

from datetime import datetime

from copydesk.access.visibility import Channel
from copydesk.campaigns.plans import Plan
from copydesk.conversations.places import channel_of, top_of
from copydesk.posts.post import Post
from copydesk.posts.saving import calendar_view
from copydesk.store import StoreReader, Transaction
from scheduler.pauses.pausing import (
    Held,
    Pause,
    begin_pause,
    current_pause,
    maybe_live,
    pause_view,
    shown_in,
)


async def pause_restored(tx: Transaction, id: str, backed_up_at: datetime | None) -> None:
    """Each conversation that has had a post is told. Its cards stay as they are, as evidence."""
    posts = [post for post in await tx.scan(Post, "unfinished") if post.card]
    plans = await tx.scan(Plan, "waiting")
    # If a channel refuses the question, it goes to the last named here: an approver, if any.
    people = [
        *[(post.thread, "") async for post in tx.snapshot(Post, "all") if post.thread],
        *((plan.thread, plan.asker) for plan in plans),
        *((post.thread, post.decider) for post in posts),
        *((post.thread, post.approved_by) for post in posts if post.approved_by),
    ]
    cards = [
        *(plan.card for plan in plans),
        *(calendar_view(post.calendar) for post in posts if post.calendar),
        *(post.card for post in posts),
        *(
            post.delivery.backlog
            for post in posts
            if post.delivery.backlog and post.needs_a_new_time
        ),
    ]
    pause = Pause(
        id=id,
        by="",
        at=tx.now,
        views=(),
        cards=list(dict.fromkeys(cards)),
        backed_up_at=backed_up_at,
    )
    if earlier := await current_pause(tx):
        for held in await tx.scan(Held, f"pause:{earlier.id}"):
            tx.put(held.but(pause=id))
    for post in posts:
        # Nothing about its time says whether such a draft can have gone out.
        if not post.approved_by and (post.at is None or post.state == "missed"):
            post = maybe_live(post)
        if not post.needs_a_new_time:
            post = post.with_delivery(backlog=pause_view(pause, top_of(channel_of(post.thread))))
        tx.put(post)
    await begin_pause(tx, pause, {top_of(channel_of(thread)): who for thread, who in people})


async def tell_other_channels(tx: Transaction) -> None:
    """A channel that the backup has no post of may have approved some since."""
    if (pause := await current_pause(tx)) and not pause.by:
        places = [top_of(channel.id) for channel in await tx.scan(Channel, "all")]
        if untold := [place for place in places if pause_view(pause, place) not in pause.views]:
            tx.put(await shown_in(tx, pause, dict.fromkeys(untold, "")))


async def in_question(reader: StoreReader, pause: Pause, view_id: str) -> list[Post]:
    """The approved ones first. The view's id names the channel, wherever it has been sent."""
    channel = channel_of(view_id.removeprefix(pause_view(pause, "")))
    posts = [p for p in await reader.scan(Post, f"channel:{channel}") if p.card and not p.is_closed]
    return sorted(posts, key=lambda post: not post.approved_by)
