"""A post's account, its final links, and whether a service or a person will post it."""

from dataclasses import replace

from copydesk.access.visibility import Channel
from copydesk.accounts.records import Account, Connection
from copydesk.accounts.roster import roster_of
from copydesk.accounts.tracking import UNTRACKED_NETWORKS, Tracking, tracked, tracked_links
from copydesk.brands.belonging import brand_id_of
from copydesk.campaigns.campaign import Campaign
from copydesk.checks import postiz
from copydesk.checks.shapes import misfits
from copydesk.conversations.places import channel_of, is_in_a_dm
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.posts.values import Route
from copydesk.store import StoreReader, Transaction

# Where a first comment is not simply one more reply: the services that send it, and to where.
_META_AND_LINKEDIN = ("linkedin", "instagram", "facebook")
_COMMENTS = {"Buffer": _META_AND_LINKEDIN, postiz.NAME: _META_AND_LINKEDIN, "Webhook": NETWORKS}
# Instagram's app takes more, and crops. Its API refuses.
_PICTURES_BY_API = 10


async def routed(reader: StoreReader, post: Post) -> Post:
    """An approved post keeps its account and its route, and only learns of a new name or poster."""
    roster = await roster_of(reader, post.thread)
    account = await reader.get(Account, post.account.id) if post.account else None
    others = roster.on(post.network)
    if not post.approval:
        is_foreign = account and account.brand != await brand_id_of(reader, post.thread)
        # With others to choose from, a person chooses: the words may suit none of them.
        if not account or is_foreign or (account.is_removed and not others):
            account = next(iter(others), None)
        if post.unknown_accounts:
            added, unknown = roster.added(post.unknown_accounts, post.network)
            account, post = added or account, post.but(unknown_accounts=unknown)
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
    if post.network in UNTRACKED_NETWORKS or not NETWORKS[post.network].is_social:
        values = {}
    text = await tracked(tx, tracking, post.text, values)
    extras = replace(post.extras, comment=await tracked(tx, tracking, post.extras.comment, values))
    links = await tracked_links(tx, tracking.id, f"{text}\n{extras.comment}")
    post = post.but(tracked_links=list(links.items()))
    is_same = (text, extras) == (post.text, post.extras)
    return post if is_same else post.but(text=text, extras=extras, checks=None)


def _route(post: Post, connection: Connection | None) -> Route:
    """A service that would change the post gives way to a reminder, and the card says why."""
    if not connection or post.live.parts:
        return Route()
    if reason := _beyond(connection.service, post):
        return Route(why_a_reminder=reason)
    if post.lacks_media:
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
        harm = postiz.what_it_would_change(post.words.messages, post.network)
    if harm:
        return Route(why_a_reminder=harm)
    return Route(via=connection.service, connection=connection.id)


def _beyond(service: str, post: Post) -> str:
    """Why the service could not publish all of it. Empty if it could."""
    network, extras = NETWORKS[post.network], post.extras
    if extras.script:
        return "I cannot send a video."
    if len(post.pictures) < len(extras.slides):
        return f"Attach a picture of each slide, and it can go through {service}."
    if extras.comment and not (network.has_threads or network.id in _COMMENTS.get(service, ())):
        return f"{service} cannot add a first comment on {network.name}."
    if network.id == "instagram" and len(post.pictures) > _PICTURES_BY_API:
        return f"Instagram takes only {_PICTURES_BY_API} pictures from {service}."
    if network.id == "instagram" and misfits([each.size for each in post.pictures], network):
        return (
            f"Instagram refuses a picture of that shape from {service}. Crop it, or its app will."
        )
    return ""


async def _can_see(reader: StoreReader, thread: str, member_id: str) -> bool:
    """Nobody is reminded of a post that they cannot open. Its asker is, instead."""
    if not member_id or is_in_a_dm(thread):
        return False
    channel = await reader.find(Channel, channel_of(thread))
    return channel is not None and (
        channel.kind == "public" or member_id in (channel.members or ())
    )
