"""Loads what a list of posts shows."""

from bot.sending.links import Links
from bot.views.blocks import Message, escape, note
from bot.views.requests import list_card
from bot.views.results import figures_wanted_message
from copydesk.brands.belonging import brand_of
from copydesk.brands.brand import has_brands
from copydesk.campaigns.campaign import Campaign
from copydesk.conversations.request_records import Listing
from copydesk.posts.listings import page_of
from copydesk.posts.post import Post
from copydesk.results.fetches import Fetch, fetch_id
from copydesk.store import Store
from scheduler.results.asking import FiguresWanted, NotToBeAsked, still_seen


async def list_message(store: Store, links: Links, listing: Listing) -> Message:
    posts, page, total = await page_of(store, listing)
    names = [(await store.get(Campaign, post.thread)).name for post in posts]
    fetches = [await store.find(Fetch, fetch_id(post.id, "request")) for post in posts]
    awaited = {fetch.post for fetch in fetches if fetch and listing.id in fetch.views}
    shown = list(zip(await links.listed(posts), names, strict=True))
    card = list_card(listing, total, page, shown, awaited)
    if await has_brands(store):
        whose = escape((await brand_of(store, listing.thread)).title)
        card.blocks.append(note(f"Only posts of {whose} are listed here."))
    return card


async def figures_wanted(store: Store, links: Links, id: str) -> Message:
    wanted = await store.get(FiguresWanted, id)
    posts = [await store.get(Post, post) for post in wanted.posts]
    listed = await links.listed(await still_seen(store, wanted.owner, posts))
    is_stopped = await store.find(NotToBeAsked, wanted.owner) is not None
    return figures_wanted_message(id, listed, is_stopped=is_stopped)
