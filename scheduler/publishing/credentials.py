"""What a check of the host's keys found, and the warning a day before a post that needs them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from copydesk.accounts.connecting import save_connections
from copydesk.accounts.records import AccountsCard, Connection
from copydesk.outbox.views import Notice, tell
from copydesk.posts.post import Post
from copydesk.store import StoreReader, Transaction
from copydesk.text.wording import counted
from scheduler.publishers import Identity
from scheduler.publishers.buffer_key import Channel

AHEAD = timedelta(days=1)
# While a post is less than a day away. X charges for each check, and Buffer counts them.
GOOD_FOR = timedelta(hours=12)
RETRY_AFTER = timedelta(hours=3)


async def needed_soon(reader: StoreReader, now: datetime) -> set[str]:
    """The ids of the keys that are due a check."""
    due = set()
    for id in await _soon(reader, now):
        connection = await reader.get(Connection, id)
        lasts = RETRY_AFTER if connection.fault else GOOD_FOR
        if not connection.checked_at or now - connection.checked_at >= lasts:
            due.add(id.partition("/")[0])
    return due


async def last_shown(reader: StoreReader) -> datetime | None:
    """Someone who looks at the accounts may have just connected or fixed one."""
    cards = await reader.scan(AccountsCard, "all", limit=1, backwards=True)
    return cards[0].at if cards else None


async def note_identity(tx: Transaction, id: str, identity: Identity) -> None:
    await save_connections(tx, [_checked(tx, await tx.get(Connection, id), "", identity)])


async def note_trouble(tx: Transaction, id: str, trouble: str) -> None:
    await save_connections(tx, [_checked(tx, each, trouble) for each in await _of_key(tx, id)])


async def note_channels(tx: Transaction, id: str, channels: Sequence[Channel]) -> None:
    key, stored = await tx.get(Connection, id), {each.id: each for each in await _of_key(tx, id)}
    now = {each.id: _checked(tx, each, "").but(is_given=each.id == id) for each in stored.values()}
    for network, identity, trouble in channels:
        own_id = f"{id}/{identity.id}"
        connection = stored.get(own_id) or key.but(id=own_id, network=network)
        now[own_id] = _checked(tx, connection.but(is_given=True), trouble, identity)
    await save_connections(tx, list(now.values()))


async def warn(tx: Transaction) -> None:
    """Once for each post, for as long as the trouble lasts."""
    for id, posts in (await _soon(tx, tx.now)).items():
        connection = await tx.get(Connection, id)
        threads = defaultdict(list)
        for post in posts:
            if connection.fault and post.id not in connection.warned:
                threads[post.thread].append(post)
        for thread, own in threads.items():
            await tell(tx, thread, _warning(own, connection, tx.now))
        if threads:
            tx.put(connection.but(warned=[post.id for post in posts]))


def _warning(posts: Sequence[Post], connection: Connection, now: datetime) -> Notice:
    first, more = posts[0], len(posts) - 1
    words = (
        f"⚠️ {first.name} is due {first.when}, and I could not publish it now. {connection.fault} "
        "If that is not fixed in time, you get a reminder to post it by hand."
    ) + f" The same goes for {counted(more, 'more post')}." * bool(more)
    people = dict.fromkeys(p for post in posts for p in (post.poster, post.approved_by) if p)
    id = f"{first.id}:keys{now:%Y%m%d%H%M}"
    return Notice(id=id, text=words, mentions=list(people), about=first.card)


async def _soon(reader: StoreReader, now: datetime) -> dict[str, list[Post]]:
    """By connection."""
    found = defaultdict(list)
    since, up_to = now.timestamp(), (now + AHEAD).timestamp()
    for post in await reader.scan(Post, "scheduled", since=since, up_to=up_to):
        if post.route.connection and await reader.find(Connection, post.route.connection):
            found[post.route.connection].append(post)
    return found


async def _of_key(reader: StoreReader, id: str) -> list[Connection]:
    return [c for c in await reader.scan(Connection, "all") if c.id.partition("/")[0] == id]


def _checked(
    tx: Transaction, connection: Connection, trouble: str, identity: Identity | None = None
) -> Connection:
    checked = connection.but(checked_at=tx.now, trouble=trouble)
    if identity:
        checked = checked.but(
            identity=identity.id, name="" if identity.is_private else identity.name
        )
    return checked.but(warned=()) if identity and not trouble else checked
