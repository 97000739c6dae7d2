"""Rechecks the posts that each change to a kit affects, and reports those that lost approval."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from time import monotonic

from copydesk.access.visibility import may_show
from copydesk.kit.history import KitChange
from copydesk.kit.mentions import posts_to_recheck
from copydesk.kit.rechecking import Hit, may_matter, recheck
from copydesk.outbox.views import Notice, tell
from copydesk.posts.post import Post
from copydesk.store import Store, Transaction
from copydesk.text.wording import counted

_NAMED = 20
_WORK_SECONDS = 0.02
_LONGEST_REST_SECONDS = 0.25


async def keep_sweeping(store: Store, every: float) -> None:
    async for _ in store.changes(KitChange, every=every):
        if changes := await store.scan(KitChange, "open"):
            await _sweep(store, changes)
            for change in changes:
                await _report(store, change)


async def _sweep(store: Store, changes: Sequence[KitChange]) -> None:
    """It skips the queue of transactions, and sleeps as long as it works, so that clicks get by."""
    rested_at = monotonic()
    async for post in _posts_for(store, changes):
        if any([await may_matter(store, post, change) for change in changes]):
            await store.run_now(recheck, post.id)
        if (worked := monotonic() - rested_at) > _WORK_SECONDS:
            await asyncio.sleep(min(worked, _LONGEST_REST_SECONDS))
            rested_at = monotonic()


async def _posts_for(store: Store, changes: Sequence[KitChange]) -> AsyncIterator[Post]:
    ids: set[str] = set()
    for change in changes:
        if (found := await posts_to_recheck(store, change)) is None:
            async for post in store.snapshot(Post, "unfinished"):
                yield post
            return
        ids |= found
    for id in sorted(ids):
        if known := await store.find(Post, id):
            yield known


async def _report(store: Store, change: KitChange) -> None:
    by_thread = defaultdict(list)
    for hit in await store.scan(Hit, "untold", since=change.number, up_to=change.number):
        by_thread[hit.thread].append(hit)
    for thread, hits in by_thread.items():
        if thread != change.thread:
            await store.run(_tell_its_thread, change, sorted(hits, key=lambda hit: hit.number))
    await store.run(_close, change)


async def _tell_its_thread(tx: Transaction, change: KitChange, hits: Sequence[Hit]) -> None:
    names = _names([hit.name for hit in hits])
    cause = "An upgrade brought new checks" if change.is_an_upgrade else "The brand kit changed"
    notice = Notice(
        id=f"{hits[0].thread}:kit-change{change.id}",
        text=f"{cause}, so please check and approve again: {names}.",
        mentions=list(dict.fromkeys(person for hit in hits for person in hit.people)),
        about=hits[0].card,
    )
    if not await tx.find(Notice, notice.id):
        await tell(tx, hits[0].thread, notice)


async def _close(tx: Transaction, change: KitChange) -> None:
    """Reports the total where the change was made, without posts that may not be shown there."""
    names, cards = [], []
    hits = await tx.scan(Hit, "untold", since=change.number, up_to=change.number)
    for hit in sorted(hits, key=lambda hit: (hit.thread != change.thread, hit.thread, hit.number)):
        tx.delete(hit)
        if await may_show(tx, hit.thread, change.thread):
            names.append(hit.name + ("" if hit.thread == change.thread else " in another thread"))
            cards.append(hit.card)
    tx.delete(await tx.get(KitChange, change.id))
    if names and not change.is_an_upgrade:
        words = f"{counted(len(names), 'post')} to check and approve again: {_names(names)}."
        notice = Notice(id=f"kit-change{change.id}", text=words, about=cards[0])
        await tell(tx, change.thread, notice)


def _names(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return "; ".join(names[:_NAMED]) + more
