"""A post's account, its final links, and whether a service or a person will post it."""

from copydesk.access.visibility import Channel
from copydesk.accounts.records import Account, Connection
from copydesk.accounts.roster import roster_of
from copydesk.accounts.tracking import UNTRACKED_NETWORKS, Tracking, tracked
from copydesk.brands.belonging import brand_id_of
from copydesk.campaigns.campaign import Campaign
from copydesk.checks import postiz
from copydesk.conversations.places import channel_of, is_private_talk
from copydesk.posts.post import Post
from copydesk.posts.values import Route
from copydesk.store import Reader, Transaction


async def routed(reader: Reader, post: Post) -> Post:
    """An approved post keeps its account and its route, and only learns of a new name or poster."""
    roster = await roster_of(reader, post.thread)
    account = await reader.get(Account, post.account.id) if post.account else None
    others = roster.on(post.network)
    if not post.approval:
        is_foreign = account and account.brand != await brand_id_of(reader, post.thread)
        # With others to choose from, a person chooses: the words may suit none of them.
        if not account or is_foreign or (account.is_removed and not others):
            account = next(iter(others), None)
    elif not account:
        # It was approved before there were accounts.
        account = next((a for a in others if a.connection == post.route.connection != ""), None)
    if not account:
        return post.but(account=None, route=post.route if post.approval else Route())
    is_linked = account.connection and not account.is_removed
    connection = await reader.get(Connection, account.connection) if is_linked else None
    known = roster.ref(account).but(
        poster=account.poster if await _can_see(reader, post.thread, account.poster) else "",
        fault=connection.fault if connection else "",
    )
    return post.but(account=known, route=post.route if post.approval else _route(post, connection))


async def with_tracked_links(tx: Transaction, post: Post) -> Post:
    tracking = await tx.find(Tracking, await brand_id_of(tx, post.thread))
    if not tracking or post.approval or post.is_closed or post.live.parts:
        return post
    campaign = await tx.find(Campaign, post.thread)
    values = {
        "network": post.network,
        "account": post.account.name if post.account else "",
        "campaign": campaign.title if campaign else "",
        "post": str(post.number),
    }
    text = await tracked(
        tx, tracking, post.text, {} if post.network in UNTRACKED_NETWORKS else values
    )
    return post if text == post.text else post.but(text=text, checks=None)


def _route(post: Post, connection: Connection | None) -> Route:
    """A service that would change the post gives way to a reminder, and the card says why."""
    if not connection or post.lacks_media or post.live.parts:
        return Route()
    harm = ""
    if not connection.is_given:
        harm = connection.fault
    elif post.pictures and not connection.takes_pictures:
        harm = (
            f"{connection.service} fetches pictures from a public address, and I have none. "
            "Your admin can set COPYDESK_PUBLIC_URL."
        )
    elif connection.service == postiz.NAME:
        harm = postiz.what_it_would_change(post.words.parts, post.network)
    if harm:
        return Route(why_a_reminder=harm)
    return Route(via=connection.service, connection=connection.id)


async def _can_see(reader: Reader, thread: str, member_id: str) -> bool:
    """Nobody is reminded of a post that they cannot open. Its asker is, instead."""
    if not member_id or is_private_talk(thread):
        return False
    channel = await reader.find(Channel, channel_of(thread))
    return channel is not None and (
        channel.kind == "public" or member_id in (channel.members or ())
    )
