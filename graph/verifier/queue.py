"""Verifies the posts that wait for it. They are an index in the store, so a restart loses none."""

import asyncio
import math

import structlog

from copydesk.checks.sources import rules_of
from copydesk.checks.verification import Verification, dossier_for
from copydesk.posts.post import TO_VERIFY, Post
from copydesk.posts.verifying import record_verification
from copydesk.store import Store
from copydesk.store.fence import LeaseLost
from graph.model.failures import ModelFailure
from graph.verifier import Verifier

_CRASHED = "Something went wrong. Ask your admin to look in the log."

log = structlog.get_logger()


async def keep_verifying(
    store: Store, verifier: Verifier | None, *, at_once: int, every: float
) -> None:
    """With no verifier, it releases the posts that were still waiting for one."""
    under_way: set[str] = set()

    async def take_up_more() -> None:
        now = store.clock().timestamp()
        for post in await store.scan(Post, TO_VERIFY, up_to=now, limit=2 * at_once):
            if post.id not in under_way and len(under_way) < at_once:
                under_way.add(post.id)
                group.create_task(take_up(post.id))

    async def take_up(post_id: str) -> None:
        # The scan may be older than the last result.
        post = await store.get(Post, post_id)
        due = post.indexes().get(TO_VERIFY, math.inf)
        if post.verification and due <= store.clock().timestamp():
            result = await _result(store, verifier, post, post.verification) if verifier else None
            await store.run(record_verification, post_id, result)
        under_way.remove(post_id)
        await take_up_more()

    async with asyncio.TaskGroup() as group:
        async for _ in store.changes(Post, every=every):
            await take_up_more()


async def _result(
    store: Store, verifier: Verifier, post: Post, waiting: Verification
) -> Verification:
    dossier = dossier_for(post.words, await rules_of(store, post))
    try:
        return Verification.done(dossier, await verifier.verify(dossier, post.thread))
    except ModelFailure as failure:
        return waiting.failed(dossier, str(failure), store.clock())
    except LeaseLost:
        raise
    except Exception:
        # One post must not hold up the queue for ever.
        log.exception("could not verify a post", post=post.id)
        return waiting.failed(dossier, _CRASHED, store.clock())
