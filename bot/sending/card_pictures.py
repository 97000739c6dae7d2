"""Keeps on each post which pictures its card shows, since only those can be approved."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from time import monotonic

from bot.sending.budget import Pace
from bot.sending.uploads import Uploads
from bot.views.blocks import Message
from copydesk.backoff import backoff
from copydesk.outbox.views import View, refresh
from copydesk.posts.changes import withdrawn
from copydesk.posts.post import PICTURE_UNSEEN, Post
from copydesk.posts.saving import calendar_view, save_post
from copydesk.store import Store, Transaction

# In the sender's retry intervals.
FIRST_WAIT = 15
LONGEST_WAIT = 600
# Slack may have lost its copy. Each upload leaves a file there, so most tries use the same one.
UPLOADS_AGAIN_AT = (2, 6)


class CardPictures:
    def __init__(self, store: Store, uploads: Uploads, pace: Pace) -> None:
        self._store = store
        self._uploads = uploads
        self._pace = pace

    @asynccontextmanager
    async def showing(
        self, view: View, messages: Sequence[Message], page: int
    ) -> AsyncIterator[None]:
        """Records the pictures before calling Slack, because a click can beat its answer."""
        # While `posting_since` is set, the call only looks for an earlier one.
        is_a_card = view.shows == "post" and not view.posting_since
        post = await self._store.get(Post, view.subject) if is_a_card else None
        if not (post and post.pictures):
            yield
            return
        before = set(post.shown_pictures)
        # Later pages are not sent yet, so they can only keep a picture that was shown already.
        sent, kept = [await self._in(post, pages) for pages in (messages[: page + 1], messages)]
        if (shown := sent | (kept & before)) != before:
            await self._store.run_now(_record, post.id, shown)
        try:
            yield
        except Exception:
            if shown - before:
                await self._store.run_now(_take_back, post, shown - before)
            raise
        if post.calendar and not post.approved_by:
            await self._store.run_now(refresh, calendar_view(post.calendar))

    async def keep_trying(self) -> None:
        """Shows a draft's card afresh, now and then, until Slack takes its pictures."""
        tries: Counter[str] = Counter()
        next_try: dict[str, float] = {}
        while True:
            posts = await self._store.scan(Post, PICTURE_UNSEEN)
            next_try = {p.id: next_try.get(p.id) or self._after(tries[p.id]) for p in posts}
            tries = Counter({post.id: tries[post.id] for post in posts})
            for post in posts:
                is_due = next_try[post.id] <= monotonic()
                if is_due and _is_idle(await self._store.get(View, post.card)):
                    tries[post.id] += 1
                    next_try[post.id] = self._after(tries[post.id])
                    afresh = tries[post.id] in UPLOADS_AGAIN_AT
                    await self._uploads.try_again(post.unseen_pictures, afresh=afresh)
                    await self._store.run(refresh, post.card)
            await asyncio.sleep(self._pace.sweep_seconds)

    def _after(self, tries: int) -> float:
        wait = backoff(tries, first=FIRST_WAIT, longest=LONGEST_WAIT)
        return monotonic() + wait * self._pace.retry_seconds

    async def _in(self, post: Post, messages: Sequence[Message]) -> set[str]:
        ids = {b["slack_file"]["id"] for m in messages for b in m.blocks if b["type"] == "image"}
        return {p.file for p in post.pictures if await self._uploads.known_id(p.file) in ids}


def _is_idle(card: View) -> bool:
    """A card that is shut out of its channel is tried again on a schedule of its own."""
    return not (card.is_changed or card.refusals)


async def _record(tx: Transaction, post_id: str, shown: set[str]) -> None:
    # Not `save_post`: the card is being sent as it is, and must not be marked as changed.
    tx.put((await tx.get(Post, post_id)).but(shown_pictures=sorted(shown)))


async def _take_back(tx: Transaction, before: Post, files: set[str]) -> None:
    post = await tx.get(Post, before.id)
    tx.put(post := post.but(shown_pictures=sorted(set(post.shown_pictures) - files)))
    if post.state == "scheduled" and not before.approved_by:
        # Approve all took it while the call was under way.
        await save_post(tx, withdrawn(post))
    elif post.calendar:
        await refresh(tx, calendar_view(post.calendar))
