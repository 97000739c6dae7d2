"""Adds, changes and removes accounts, and updates their posts to match."""

from collections.abc import Collection
from itertools import groupby

from copydesk.access.members import Member
from copydesk.accounts.records import (
    Account,
    AccountsCard,
    Connection,
    accounts_of,
    free_connections,
)
from copydesk.accounts.roster import folded
from copydesk.accounts.tracking import Tracking
from copydesk.brands import managing as brands
from copydesk.brands.belonging import acting_in
from copydesk.brands.brand import WORKSPACE, load_brand
from copydesk.campaigns.plans import Plan
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, refresh, tell
from copydesk.posts.changes import withdrawn
from copydesk.posts.post import Post
from copydesk.posts.routing import routed, with_tracked_links
from copydesk.posts.saving import save_post
from copydesk.series.records import Series
from copydesk.store import StoreReader, Transaction
from copydesk.text.wording import counted

MAX_ACCOUNTS = 40
MAX_NAME = 40
_CARDS_KEPT_FRESH = 10


async def require_manager(reader: StoreReader, brand: str, by: Member) -> None:
    await brands.require_manager(reader, await load_brand(reader, brand), by, "change its accounts")


async def connections_for(reader: StoreReader, by: Member) -> list[Connection]:
    """The free connections that this person may give a brand.

    Only the workspace's approvers may, so that one client cannot take another's.
    """
    may_give = (await acting_in(reader, WORKSPACE, by)).standing == "approver"
    return await free_connections(reader) if may_give else []


async def save_account(tx: Transaction, account: Account, by: Member) -> None:
    await require_manager(tx, account.brand, by)
    before = await tx.find(Account, account.id)
    others = [each for each in await accounts_of(tx, account.brand) if each.id != account.id]
    if not 0 < len(account.name) <= MAX_NAME:
        raise Refused(f"Give it a name of up to {MAX_NAME} characters, such as Company page.")
    if folded(account.label) in (folded(other.label) for other in others):
        raise Refused(f"There is already {account.label}. Choose another name.")
    if len(others) >= MAX_ACCOUNTS:
        raise Refused(f"A brand can have {MAX_ACCOUNTS} accounts. Remove one first.")
    if account.connection not in ("", before and before.connection):
        free = {each.id: each.network for each in await connections_for(tx, by)}
        if free.get(account.connection) != account.network:
            raise Refused("That connection is no longer free. Open this form again.")
    tx.put(account.but(version=before.version + 1) if before else account)
    is_moved = before and (account.is_removed or account.connection != before.connection)
    why = f"its account was {'removed' if account.is_removed else 'pointed somewhere else'}"
    await review_posts(tx, [account.network], [account.id] if is_moved else [], why)
    for plan in await tx.scan(Plan, "waiting"):
        if any(post.unknown_accounts for post in plan.outline.posts):
            await refresh(tx, plan.card)
    for series in await tx.scan(Series, "standing"):
        if any(post.unknown_accounts for post in series.plan.posts):
            await refresh(tx, series.id)


async def save_tracking(tx: Transaction, tracking: Tracking, by: Member) -> None:
    await require_manager(tx, tracking.id, by)
    await tx.find(Tracking, tracking.id)
    tx.put(tracking)
    for post in await tx.scan(Post, "open"):
        if post != await with_tracked_links(tx, post):
            await save_post(tx, post)
    await refresh_cards(tx)


async def review_posts(
    tx: Transaction, networks: Collection[str], moved: Collection[str] = (), why: str = ""
) -> None:
    """Nothing that was approved for a moved account goes out without a new approval."""
    unapproved = []
    for post in await _unfinished(tx):
        if post.network not in networks and not post.unknown_accounts:
            continue
        is_moved = post.account is not None and post.account.id in moved
        if is_moved and post.approval and post.delivery.publication:
            # A call may be under way. No further one is made.
            await save_post(tx, post.but(approval=post.approval.but(is_outdated=True, why=why)))
        elif is_moved:
            unapproved += [post] * bool(post.approval)
            await save_post(tx, withdrawn(post))
        elif post != await routed(tx, post):
            await save_post(tx, post)
    unapproved.sort(key=lambda post: (post.thread, post.number))
    for thread, group in groupby(unapproved, lambda post: post.thread):
        await _tell_unapproved(tx, thread, list(group), why)
    await refresh_cards(tx)


async def approved_for(reader: StoreReader, account: Account) -> int:
    posts = [post for post in await _unfinished(reader) if post.approval]
    return sum(post.account is not None and post.account.id == account.id for post in posts)


async def refresh_cards(tx: Transaction) -> None:
    for card in await tx.scan(AccountsCard, "all", limit=_CARDS_KEPT_FRESH, backwards=True):
        await refresh(tx, card.id)


async def _unfinished(reader: StoreReader) -> list[Post]:
    """Those with a card. An imported post gets its account when it gets that."""
    under_way = [*await reader.scan(Post, "due"), *await reader.scan(Post, "unknown")]
    return [*await reader.scan(Post, "open"), *(p for p in under_way if p.delivery.publication)]


async def _tell_unapproved(tx: Transaction, thread: str, posts: list[Post], why: str) -> None:
    first, more = posts[0], len(posts) - 1
    words = f"⚠️ {first.name} needs approval again: {why}."
    words += f" The same goes for {counted(more, 'more post')}." * bool(more)
    people = dict.fromkeys(p for post in posts for p in (post.owner, post.approved_by) if p)
    id = f"{first.id}:account{first.version}"
    await tell(tx, thread, Notice(id=id, text=words, mentions=list(people), about=first.card))
