"""Approved posts whose time passed while nothing could go out. A person decides about them."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from math import nextafter
from typing import Literal

from copydesk.access.members import Member
from copydesk.brands.belonging import place_for_news
from copydesk.errors import Refused
from copydesk.outbox.views import refresh, show
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.store import Record, StoreReader, Transaction

# Later than this, a person is asked before a post goes out.
STILL_FRESH = timedelta(minutes=30)
# Or later than this, if it would be published together with another late one.
ON_TIME = timedelta(minutes=5)
AT_A_TIME = 100

Cause = Literal["downtime", "pause", "brand pause", "hold", "restore"]


class Backlog(Record):
    """The question about such posts in one channel. Its view has the same id."""

    table = "backlog"
    cause: Cause
    posts: tuple[str, ...]
    # Where it will be asked, and who gets it if that fails, while posts are still being added.
    to_ask: tuple[str, str] | None = None
    # The place whose posts it collects, from `place_for_news`. No question mixes two brands.
    gathers: str = ""

    def indexes(self) -> dict[str, float]:
        if not self.to_ask:
            return {}
        return {"unasked": 0, f"unasked:{self.cause}:{self.gathers}": 0}

    def holds(self, post: Post) -> bool:
        return post.delivery.backlog == self.id and awaits_an_answer(post, self.cause)


async def hold_overdue(tx: Transaction) -> bool:
    """Holds back a batch of overdue posts, and asks once none is left. False if it did nothing."""
    stale = nextafter((tx.now - STILL_FRESH).timestamp(), 0)
    if overdue := await tx.scan(Post, "scheduled", up_to=stale, limit=AT_A_TIME):
        await gather(tx, [changes.held_back(p, "missed", tx.now) for p in overdue], "downtime")
        return True
    unasked = await tx.scan(Backlog, "unasked", limit=AT_A_TIME)
    await _ask(tx, unasked)
    return bool(unasked)


async def hold_if_bunched(tx: Transaction, post: Post) -> bool:
    """A network takes a burst of posts for spam, so an account's late ones wait for a person."""
    late = tx.now - ON_TIME
    if not (post.route.via and post.at and post.at <= late):
        return False
    bunch = [
        other
        for other in await tx.scan(Post, f"scheduled on:{post.network}", up_to=late.timestamp())
        if other.route.connection == post.route.connection and not other.hold
    ]
    if bunch[1:]:
        await ask_about(tx, [changes.held_back(p, "missed", tx.now) for p in bunch], "downtime")
    return bool(bunch[1:])


def awaits_an_answer(post: Post, cause: Cause) -> bool:
    """After a restore, so does a draft whose time has passed: it may have gone out."""
    return post.needs_a_new_time or (cause == "restore" and post.state == "missed")


async def ask_about(tx: Transaction, held: Iterable[Post], cause: Cause) -> None:
    await _ask(tx, await gather(tx, held, cause))


async def gather(tx: Transaction, held: Iterable[Post], cause: Cause) -> list[Backlog]:
    """Adds the posts to their channels' questions, without asking those yet."""
    by_place = defaultdict(list)
    for post in held:
        by_place[await place_for_news(tx, post.thread)].append(post)
    backlogs = []
    for shared, posts in by_place.items():
        first = posts[0]
        new = Backlog(id=f"{first.id}:backlog{len(first.history)}:{cause}", cause=cause, posts=())
        backlog = next(iter(await tx.scan(Backlog, f"unasked:{cause}:{shared}")), new)
        place, person = backlog.to_ask or (first.thread, first.decider)
        if any(post.thread != place for post in posts):
            place = shared
        backlog = backlog.but(
            posts=[*backlog.posts, *(post.id for post in posts)],
            to_ask=(place, person),
            gathers=shared,
        )
        tx.put(backlog)
        # A post that is both on hold and paused moves from one question to the next.
        for earlier in {post.delivery.backlog for post in posts if post.delivery.backlog}:
            await refresh(tx, earlier)
        await save_posts(tx, [post.with_delivery(backlog=backlog.id) for post in posts])
        backlogs.append(backlog)
    return backlogs


async def _ask(tx: Transaction, backlogs: Iterable[Backlog]) -> None:
    for backlog in backlogs:
        if backlog.to_ask:
            place, person = backlog.to_ask
            tx.put(backlog.but(to_ask=None))
            await show(tx, backlog.id, place, "backlog", backlog.id, or_else_to=person)


async def backlog_posts(reader: StoreReader, backlog: Backlog) -> list[Post]:
    return [await reader.get(Post, id) for id in backlog.posts]


async def still_held(reader: StoreReader, backlog_id: str) -> list[Post]:
    backlog = await reader.get(Backlog, backlog_id)
    if not (held := list(filter(backlog.holds, await backlog_posts(reader, backlog)))):
        raise Refused("Each of those posts has been dealt with.")
    return held


async def skip_all(tx: Transaction, backlog_id: str, by: Member) -> None:
    skipped = [
        changes.skip(post, seen_version=post.version, by=by, now=tx.now).with_lesson(None)
        for post in await still_held(tx, backlog_id)
    ]
    await save_posts(tx, skipped)
