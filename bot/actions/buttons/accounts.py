"""The forms that add and change accounts, set link tracking, and give a post another account."""

from bot.actions.accounts import redirected, show_card
from bot.slack.verbs import Click, FormWanted, Submission, button, form
from bot.views import accounts as views
from bot.views.blocks import Block
from copydesk.accounts import managing
from copydesk.accounts.connecting import name_for
from copydesk.accounts.records import Account, Connection, accounts_of, free_connections
from copydesk.accounts.roster import roster_of
from copydesk.accounts.tracking import Tracking
from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.outbox.views import Notice, tell
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.store import StoreReader
from copydesk.text.wording import listed


@button("show_accounts", is_personal=True)
async def show_accounts(click: Click) -> None:
    await show_card(click.tx, click.id, click.thread, click.by)


async def _new_account_form(wanted: FormWanted) -> Block:
    store = wanted.store
    await managing.require_manager(store, wanted.press.subject, wanted.by)
    free = await managing.connections_for(store, wanted.by)
    kept = len(await free_connections(store)) - len(free)
    return views.new_account_form(wanted.press, wanted.thread, free, kept)


@form("add_account", opens=_new_account_form)
async def add_account(sent: Submission) -> None:
    brand, where = sent.press.subject, sent.values["where"]
    connection = await sent.tx.find(Connection, where)
    last = max((each.rank for each in await accounts_of(sent.tx, brand)), default=0)
    account = Account(
        id=f"account:{sent.id}",
        brand=brand,
        network=connection.network if connection else where.removeprefix(views.BY_HAND),
        name=name_for(connection) if connection else "",
        rank=last + 1,
    )
    await _save(sent, _as_typed(sent, account), "added")


async def _account_form(wanted: FormWanted) -> Block:
    store = wanted.store
    account = await _standing(store, wanted.press.subject)
    await managing.require_manager(store, account.brand, wanted.by)
    own = [await store.get(Connection, account.connection)] if account.connection else []
    free = [
        c for c in await managing.connections_for(store, wanted.by) if c.network == account.network
    ]
    press = wanted.press.but(seen=str(account.version))
    approved = await managing.approved_for(store, account)
    return views.account_form(press, wanted.thread, account, [*own, *free], approved)


@form("edit_account", opens=_account_form)
async def edit_account(sent: Submission) -> None:
    account = await _standing(sent.tx, sent.press.subject)
    if account.version != sent.press.version:
        raise Refused("This account changed while you were editing. Close this, and edit it again.")
    if sent.values["then"] == "remove":
        await _save(sent, account.but(is_removed=True), "removed")
        return
    if sent.values["then"] == "usual":
        account = account.but(rank=(await accounts_of(sent.tx, account.brand))[0].rank - 1)
    await _save(sent, _as_typed(sent, account), "changed")


async def _standing(reader: StoreReader, id: str) -> Account:
    if (account := await reader.get(Account, id)).is_removed:
        raise Refused(f"{account.label} has been removed.")
    return account


def _as_typed(sent: Submission, account: Account) -> Account:
    if outsiders := [person.name for person in sent.named if not person.is_full]:
        raise Refused(f"{outsiders[0]} is not a full member of this workspace.")
    where = sent.values["where"]
    return account.but(
        name=" ".join(sent.values["title"].split()) or account.name,
        connection="" if where.startswith(views.BY_HAND) else where,
        poster=sent.values["poster"],
        approver=sent.values["approver"],
        voice=sent.values["voice"].strip(),
    )


async def _save(sent: Submission, account: Account, did: str) -> None:
    await managing.save_account(sent.tx, account, sent.by)
    await _tell(sent, f"{sent.by.name} {did} the account {account.label}.")


async def _tracking_form(wanted: FormWanted) -> Block:
    await managing.require_manager(wanted.store, wanted.press.subject, wanted.by)
    tracking = await wanted.store.find(Tracking, wanted.press.subject)
    return views.tracking_form(wanted.press, wanted.thread, tracking)


@form("link_tracking", opens=_tracking_form)
async def link_tracking(sent: Submission) -> None:
    tracking = Tracking.typed(sent.press.subject, sent.values["domains"], sent.words)
    await managing.save_tracking(sent.tx, tracking, sent.by)
    sites = listed(tracking.domains) if tracking.domains else ""
    did = f"set tracking for links to {sites}" if sites else "turned link tracking off"
    await _tell(sent, f"{sent.by.name} {did}. Approved posts stay as they are.")


async def _tell(sent: Submission, words: str) -> None:
    await tell(sent.tx, sent.thread, Notice(id=sent.id, text=words))


async def _post_account_form(wanted: FormWanted) -> Block:
    post = await wanted.store.get(Post, wanted.press.subject)
    changes.require_current(post, seen_version=wanted.press.version, by=wanted.by)
    if not (accounts := (await roster_of(wanted.store, post.thread)).on(post.network)):
        raise Refused(f"There is no account on {NETWORKS[post.network].name} to choose.")
    return views.post_account_form(wanted.press, post, accounts)


@form("account", opens=_post_account_form)
async def choose_account(sent: Submission) -> None:
    post = await sent.tx.get(Post, sent.press.subject)
    changes.require_current(post, seen_version=sent.press.version, by=sent.by)
    account = await _standing(sent.tx, sent.values["account"])
    to = (await roster_of(sent.tx, post.thread)).ref(account)
    await save_posts(sent.tx, await redirected(sent.tx, [(post, to)], sent.by))
