"""Requests that only look."""

from bot.inbox.arrivals import Arrival
from bot.web.api import shapes
from bot.web.api.calls import Call, Failure
from bot.web.feed import feed_path
from copydesk.brands.belonging import brand_of
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.campaigns.plans import thread_plans
from copydesk.errors import Refused
from copydesk.posts.saving import thread_posts


async def read_campaign(call: Call) -> shapes.Campaign:
    """Read a campaign and its plan."""
    found, store = await call.campaign(), call.store
    thread = found.thread
    # In the order in which work moves, so that none slips between two reads.
    busy = (
        not thread
        or await store.count(Arrival, f"open:{thread}:messages")
        or await store.count(Turn, f"open:{thread}")
    )
    campaign, plans = await store.find(Campaign, thread), await thread_plans(store, thread)
    return shapes.Campaign(
        id=found.id,
        thread=thread or None,
        asker=found.asker,
        brand=(await brand_of(store, thread)).name if thread else None,
        busy=bool(busy),
        tokens=campaign.tokens if campaign else 0,
        plan=plans[-1] if plans else None,
    )


async def read_posts(call: Call) -> shapes.Posts:
    """Read a campaign's posts."""
    thread = (await call.campaign()).thread
    # Posts imported from the command line have no thread either.
    return shapes.Posts(posts=await thread_posts(call.store, thread) if thread else [])


async def read_feed(call: Call) -> shapes.Feed:
    """Get the secret address of the member's calendar feed."""
    try:
        path = await call.store.run(feed_path, call.by, call.token)
    except Refused as refusal:
        raise Failure(403, "forbidden", str(refusal)) from None
    is_secure = call.request.headers.get("X-Forwarded-Proto", "").startswith("https")
    return shapes.Feed(url=f"{'https' if is_secure else 'http'}://{call.request.host}{path}")
