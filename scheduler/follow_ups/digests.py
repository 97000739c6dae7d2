"""The morning digest: one for each channel that has something to hear."""

from collections import defaultdict
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from copydesk.brands.belonging import brand_of, place_for_news
from copydesk.calendar.slots import instant
from copydesk.outbox.views import show
from copydesk.posts.post import Post
from copydesk.posts.zones import team_zone
from copydesk.store import Record, Store, Transaction
from scheduler.pauses.pausing import pause_over

DAY = timedelta(days=1)
LOOKS_AHEAD = 2 * DAY
# After downtime, a digest comes only if it is still morning.
STILL_MORNING = timedelta(hours=4)
JUST_DUE = timedelta(minutes=5)
LISTED = 15


class Digest(Record):
    """Its view has the same id."""

    table = "digest"
    # Each heading's first posts, and how many it has in all.
    listed: dict[str, tuple[str, ...]]
    totals: dict[str, int]
    is_paused: bool = False
    is_only_its_brand: bool = False


class LastLook(Record):
    table = "last_look"
    id: str = "digest"
    at: datetime


class MorningDigests:
    def __init__(self, at: time | None) -> None:
        self._at = at
        self._minute: datetime | None = None

    async def look(self, store: Store) -> None:
        minute = store.clock().replace(second=0, microsecond=0)
        if self._at is not None and minute != self._minute:
            self._minute = minute
            await store.run(self._send, self._at)

    async def _send(self, tx: Transaction, at: time) -> None:
        last = await tx.find(LastLook, "digest")
        tx.put(LastLook(at=tx.now))
        since = max(last.at if last else tx.now, tx.now - STILL_MORNING)
        by_place, of_interest = defaultdict(list), await _of_interest(tx)
        places = {t: await place_for_news(tx, t) for t in {post.thread for post in of_interest}}
        for post in of_interest:
            by_place[places[post.thread]].append(post)
        for place, posts in by_place.items():
            zone = (await brand_of(tx, place)).zone or team_zone(posts)
            today = tx.now.astimezone(ZoneInfo(zone)).date()
            id = f"digest:{place.rstrip(':')}:{today}"
            if not since < instant(today, at, zone) <= tx.now or await tx.find(Digest, id):
                continue
            if groups := _grouped(posts, tx.now):
                listed = {name: [post.id for post in ps[:LISTED]] for name, ps in groups.items()}
                totals = {name: len(ps) for name, ps in groups.items()}
                digest = Digest(id=id, listed=listed, totals=totals)
                if pause := await pause_over(tx, place):
                    digest = digest.but(is_paused=True, is_only_its_brand=bool(pause.brand))
                tx.put(digest)
                await show(tx, id, place, "digest", id)


async def _of_interest(tx: Transaction) -> list[Post]:
    since, up_to = (tx.now - DAY).timestamp(), (tx.now + LOOKS_AHEAD).timestamp()
    posts = await tx.scan(Post, "due") + await tx.scan(Post, "unknown")
    for state in ("missed", "draft", "scheduled"):
        posts += await tx.scan(Post, state, since=since, up_to=up_to)
    return [post for post in posts if post.thread]


def _grouped(posts: list[Post], now: datetime) -> dict[str, list[Post]]:
    coming = [post for post in posts if post.state in ("draft", "scheduled")]
    # One that is due at the digest's own hour is on its way out, and nobody is late.
    out = [post for post in posts if post.state in ("due", "unknown")]
    groups = {
        "Still unconfirmed": [post for post in out if post.has_passed(now - JUST_DUE)],
        "Missed": [post for post in posts if post.state == "missed"],
        "Due in the next day": [p for p in coming if p.approved_by and p.has_passed(now + DAY)],
        "Not approved yet": [post for post in coming if not post.approved_by],
        "Missing a picture": [post for post in coming if post.lacks_media],
    }
    return {name: group for name, group in groups.items() if group}
