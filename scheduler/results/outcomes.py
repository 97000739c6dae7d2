"""When a service may be asked for figures, and what each answer means for the queue."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from copydesk.networks import NETWORKS
from copydesk.outbox.views import refresh
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.results.fetches import AFTER, Fetch
from copydesk.results.figures import Published
from copydesk.results.measurements import Measurement
from copydesk.store import Record, Transaction
from scheduler.publishers.counts import Counted, Terms, believable

RETRY_AFTER = (timedelta(hours=1), timedelta(hours=6), timedelta(hours=24))
# Any later, and figures would no longer tell of the first day.
FIRST_DAY_ENDS = timedelta(days=3)
# For a service that counts once a day.
NEXT_COUNT = timedelta(hours=25)


class Rest(Record):
    """No figures are fetched with these keys until then. It is stored before the call."""

    table = "fetch_rest"
    until: datetime


async def begin(tx: Transaction, keys: str, ids: Sequence[str], terms: Terms) -> list[Fetch]:
    """Those to make now. The others are put off until their turn."""
    waiting = []
    for fetch in [await tx.get(Fetch, id) for id in ids]:
        age = tx.now - (await tx.get(Published, fetch.post)).at
        if fetch.occasion == "day" and age > FIRST_DAY_ENDS:
            tx.delete(fetch)
        else:
            waiting.append(fetch)
    waiting.sort(key=lambda fetch: fetch.occasion != "request")
    rest = await tx.find(Rest, keys)
    start = max(rest.until, tx.now) if rest else tx.now
    now = waiting[: terms.at_once] if start == tx.now else []
    for position, fetch in enumerate(waiting[len(now) :], len(now)):
        tx.put(fetch.but(at=start + position // terms.at_once * terms.rest))
    if now:
        tx.put(Rest(id=keys, until=tx.now + terms.rest))
    return now


async def answered(
    tx: Transaction, ids: Sequence[str], source: str, found: Mapping[str, Counted]
) -> None:
    """`found` is by the post's id."""
    posts: dict[str, Post] = {}
    for fetch in [await tx.get(Fetch, id) for id in ids]:
        post = posts.get(fetch.post) or await tx.get(Post, fetch.post)
        counted = found.get(post.id)
        if counted and counted.figures.known:
            posts[post.id] = await _measured(tx, fetch, post, source, counted)
        elif source == NETWORKS[post.network].name:
            # Nor can its owner read figures off a post that is gone.
            why = f"{source} does not show this post. It may have been deleted."
            posts[post.id] = await _missed(tx, fetch, post, why, may_ask=False)
        else:
            posts[post.id] = await _missed(tx, fetch, post, f"{source} has no figures for it.")
    await save_posts(tx, posts.values())


async def failed(tx: Transaction, ids: Sequence[str], why: str, *, for_good: bool = False) -> None:
    posts = []
    for fetch in [await tx.get(Fetch, id) for id in ids]:
        fetch = fetch.but(tries=len(RETRY_AFTER)) if for_good else fetch
        posts.append(await _missed(tx, fetch, await tx.get(Post, fetch.post), why))
    await save_posts(tx, posts)


async def _measured(
    tx: Transaction, fetch: Fetch, post: Post, source: str, counted: Counted
) -> Post:
    published, at = await tx.get(Published, post.id), min(counted.as_of or tx.now, tx.now)
    tx.put(published.but(fetched_at=tx.now))
    is_early = fetch.occasion in AFTER and at < published.at + AFTER[fetch.occasion]
    await _try_again_or_end(tx, fetch, max(at + NEXT_COUNT - tx.now, RETRY_AFTER[1]), is_early)
    figures = believable(counted.figures)
    new = Measurement(figures=figures, source=source, at=at, occasion=fetch.occasion)
    return post.but(live=post.live.with_measurement(new).but(trouble=""))


async def _missed(
    tx: Transaction, fetch: Fetch, post: Post, why: str, *, may_ask: bool = True
) -> Post:
    wait = RETRY_AFTER[min(fetch.tries, len(RETRY_AFTER) - 1)]
    goes_on = await _try_again_or_end(tx, fetch, wait, fetch.occasion != "request")
    if fetch.occasion == "week" and may_ask and not goes_on:
        tx.put(Fetch.of(post, "hand", tx.now))
    return post.with_live(trouble=why)


async def _try_again_or_end(tx: Transaction, fetch: Fetch, wait: timedelta, again: bool) -> bool:
    for view in fetch.views:
        await refresh(tx, view)
    if again := again and fetch.tries < len(RETRY_AFTER):
        tx.put(fetch.but(at=tx.now + wait, tries=fetch.tries + 1))
    else:
        tx.delete(fetch)
    return again
