"""Requests about accounts."""

from bot.actions.asked import Asked, names_of
from bot.actions.finding import open_posts_meant
from bot.actions.handlers import handler
from copydesk.access.members import Member, require_full_member
from copydesk.accounts.records import AccountRef, AccountsCard
from copydesk.accounts.roster import roster_of
from copydesk.brands.belonging import brand_id_of
from copydesk.calendar.slots import local_time
from copydesk.errors import Refused
from copydesk.outbox.views import show
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts, thread_posts
from copydesk.requests import ChangeAccount, ShowAccounts
from copydesk.store import Transaction

_NEEDS_APPROVAL = "On another account, a post needs approval again."


@handler
async def show_accounts(asked: Asked, _: ShowAccounts) -> None:
    await show_card(asked.tx, asked.id, asked.thread, asked.by)


async def show_card(tx: Transaction, id: str, thread: str, by: Member) -> None:
    require_full_member(by, "see the accounts")
    await tx.find(AccountsCard, id)
    tx.put(AccountsCard(id=id, brand=await brand_id_of(tx, thread), at=tx.now))
    await show(tx, id, thread, "accounts", id)


@handler
async def change_account(asked: Asked, request: ChangeAccount) -> None:
    tx, posts = asked.tx, await open_posts_meant(asked, request)
    roster = await roster_of(tx, posts[0].thread)
    called = roster.called(request.to, [post.network for post in posts])
    if not called:
        raise Refused("There are no accounts to choose from. To add one, say: show accounts")
    to = {account.network: roster.ref(account) for account in called}
    # "All from Maya" means those on her networks. A post that was named is refused instead.
    posts = posts if request.posts else [post for post in posts if post.network in to] or posts
    moves = [(post, to.get(post.network) or roster.ref(called[0])) for post in posts]
    if not (moves := [(post, account) for post, account in moves if post.place != account.id]):
        raise Refused(f"That is already the account of {names_of(posts)}.")
    posts = [post for post, _ in moves]
    moved = await redirected(tx, moves, asked.by)
    if await asked.may_change(request, f"Use {called[0].name} for", posts, _NEEDS_APPROVAL):
        await save_posts(tx, moved)
        await asked.note("account", posts)
        await asked.say(f"{called[0].name} now has {names_of(posts)}, with the same words.")


async def redirected(
    tx: Transaction, moves: list[tuple[Post, AccountRef]], by: Member
) -> list[Post]:
    moved = [
        changes.redirect(post, to, seen_version=post.version, by=by, now=tx.now)
        for post, to in moves
    ]
    after = {post.id: post for post in [*await thread_posts(tx, moved[0].thread), *moved]}
    for post in moved:
        for other in after.values():
            is_there = (other.place, other.at) == (post.place, post.at) and not other.is_closed
            if post.at and is_there and other.id != post.id:
                raise Refused(
                    f"That puts posts {other.number} and {post.number} on {post.where} at "
                    f"{local_time(post.at, post.zone)}. Move one of them first."
                )
    return moved
