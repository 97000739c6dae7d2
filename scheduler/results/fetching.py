"""Works through the queue of figures to get. `outcomes` decides which calls may be made."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

import structlog

from copydesk.conversations.request_records import WANTS_FIGURES, Listing
from copydesk.outbox.views import refresh
from copydesk.posts.listings import page_of
from copydesk.posts.post import Post
from copydesk.results.fetches import Fetch, fetch_id
from copydesk.results.figures import Published
from copydesk.store import Store, Transaction
from copydesk.store.fence import LeaseLost
from scheduler.publishers import Failed, Unknown
from scheduler.publishers.counts import Counter, Sent, Wanted
from scheduler.publishing.connections import Connections
from scheduler.publishing.publications import Publication
from scheduler.results import outcomes
from scheduler.results.asking import ask_owner

# How much of the queue is read at a time.
_AT_A_TIME = 300

log = structlog.get_logger()


class Job(NamedTuple):
    fetch: Fetch
    publication: Publication
    sent: Sent
    counter: Counter


class Fetching:
    def __init__(self, store: Store, connections: Connections, sweep_seconds: float) -> None:
        self._store = store
        self._connections = connections
        self._sweep_seconds = sweep_seconds

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._follow_lists())
            async for _ in self._store.changes(Fetch, every=self._sweep_seconds):
                await self._work()

    async def _follow_lists(self) -> None:
        async for listings in self._store.queue(Listing, WANTS_FIGURES, every=self._sweep_seconds):
            for listing in listings:
                page = await page_of(self._store, listing)
                stale = [post for post in page.posts if await self._is_stale(post)]
                await self._store.run(_request, listing, stale)

    async def _is_stale(self, post: Post) -> bool:
        published = await self._store.find(Published, post.id)
        if not (published and (publication := await self._publication(post.id))):
            return False
        counter = self._connections.counter(publication.connection)
        now, last = self._store.clock(), published.fetched_at
        return counter is not None and (not last or now - last >= counter.terms.fresh_for)

    async def _work(self) -> None:
        store, by_keys = self._store, defaultdict(list)
        now = store.clock().timestamp()
        for fetch in await store.scan(Fetch, "due", up_to=now, limit=_AT_A_TIME):
            if fetch.occasion == "hand":
                await store.run(ask_owner, fetch.id)
            elif isinstance(job := await self._job(fetch), Job):
                # One call serves all of an organization's channels on Buffer.
                by_keys[job.publication.connection.rsplit("/", 1)[0]].append(job)
            else:
                await store.run(outcomes.failed, [fetch.id], job, for_good=True)
        await asyncio.gather(*(self._fetch(keys, jobs) for keys, jobs in by_keys.items()))

    async def _publication(self, post_id: str) -> Publication | None:
        id = (await self._store.get(Published, post_id)).publication
        return await self._store.find(Publication, id) if id else None

    async def _job(self, fetch: Fetch) -> Job | str:
        """Or why its figures cannot be fetched."""
        publication = await self._publication(fetch.post)
        receipt = publication and next(iter(publication.done), publication.queued)
        if not (publication and receipt):
            return "Its service never confirmed it, so I cannot look it up."
        if not (counter := self._connections.counter(publication.connection)):
            return f"I cannot get figures through {publication.via}."
        account = publication.connection.partition("/")[2] or publication.identity
        return Job(fetch, publication, Sent(receipt.id, account, publication.started_at), counter)

    async def _fetch(self, keys: str, jobs: Sequence[Job]) -> None:
        run, counter = self._store.run, jobs[0].counter
        begun = await run(outcomes.begin, keys, [job.fetch.id for job in jobs], counter.terms)
        ids = {fetch.id for fetch in begun}
        if jobs := await self._still_ours([job for job in jobs if job.fetch.id in ids]):
            await self._call(keys, jobs)

    async def _still_ours(self, jobs: Sequence[Job]) -> list[Job]:
        """An id means nothing, or another post, once the keys are for another account."""
        for connection in {job.publication.connection for job in jobs}:
            await self._connections.learn_of(connection)
        ours = []
        for job in jobs:
            made = job.publication
            try:
                self._connections.publisher(made.connection, made.via, made.identity)
                ours.append(job)
            except Failed as failure:
                await self._store.run(outcomes.failed, [job.fetch.id], str(failure))
        return ours

    async def _call(self, keys: str, jobs: Sequence[Job]) -> None:
        store, ids = self._store, [job.fetch.id for job in jobs]
        posts = list(dict.fromkeys(job.sent for job in jobs))
        wanted = Wanted(posts, store.clock(), await self._to_publish(keys))
        try:
            answer = await jobs[0].counter.figures(wanted)
        except (Failed, Unknown) as trouble:
            await store.run(outcomes.failed, ids, str(trouble))
        except LeaseLost:
            raise
        except Exception:
            log.exception("fetching figures failed", connection=keys)
            await store.run(outcomes.failed, ids, "Something went wrong on my side.")
        else:
            found = {job.fetch.post: answer[job.sent.id] for job in jobs if job.sent.id in answer}
            await store.run(outcomes.answered, ids, jobs[0].publication.via, found)

    async def _to_publish(self, keys: str) -> int:
        """Drafts too, as they may yet be approved."""
        key, now = keys.partition("/")[0], self._store.clock()
        return sum(
            post.route.connection.partition("/")[0] == key and post.state != "missed"
            for post in await self._store.scan(
                Post,
                "unfinished",
                since=(now - timedelta(days=1)).timestamp(),
                up_to=(now + timedelta(days=1)).timestamp(),
            )
        )


async def _request(tx: Transaction, listing: Listing, posts: Sequence[Post]) -> None:
    for post in posts:
        fetch = await tx.find(Fetch, fetch_id(post.id, "request"))
        fetch = fetch or Fetch.of(post, "request", tx.now)
        tx.put(fetch.but(views=list(dict.fromkeys([*fetch.views, listing.id]))))
    # Unless its page has been turned meanwhile.
    if await tx.get(Listing, listing.id) == listing:
        tx.put(listing.but(wants_figures=False))
    await refresh(tx, listing.id)
