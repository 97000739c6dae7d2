"""A request for one post, which needs no plan."""

from collections.abc import Sequence
from dataclasses import replace

from copydesk.accounts.roster import roster_of
from copydesk.calendar.slots import Timing
from copydesk.campaigns.campaign import Campaign, Turn, is_wanted, update_campaign
from copydesk.campaigns.network_zones import timing_in_network_zone
from copydesk.campaigns.plan_lifecycle import reserve_numbers
from copydesk.campaigns.posting_times import for_writers
from copydesk.campaigns.sketches import Sketch
from copydesk.networks import SOCIAL
from copydesk.posts.orders import Order
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import save_post, thread_posts
from copydesk.requests import PostExactly, Write
from copydesk.store import StoreReader, Transaction
from copydesk.text.extras import Extras
from graph.model.failures import ModelFailure
from graph.runtime.live_text import LiveFeed
from graph.state import Context, Services, State
from graph.workers.commission import Commission
from graph.workers.creator import create
from graph.workers.finishing import NO_GLOSS, gloss_of
from graph.workers.rough_drafts import with_rough_drafts

USUAL_NETWORK = "x"


async def _usual_network(reader: StoreReader, thread: str) -> str:
    """A brand that has accounts is not given a post for a network where it has none."""
    own = [account.network for account in (await roster_of(reader, thread)).on(*SOCIAL)]
    return own[0] if own and USUAL_NETWORK not in own else USUAL_NETWORK


async def order_for(reader: StoreReader, turn: Turn, sketch: Sketch) -> Order:
    outline, (planned,) = sketch.outline, sketch.outline.posts
    planned = planned.but(network=planned.network or await _usual_network(reader, turn.thread))
    order = Order.of(planned, outline, thread=turn.thread, owner=turn.by.id)
    timing = order.timing
    if isinstance(turn.request, Write) and turn.request.launch and not timing.names_days:
        timing = timing.but(days=filter(None, [outline.launch]))
    if outline.zone_is_assumed:
        timing = timing_in_network_zone(timing, order.network, turn.at)
    return order.but(timing=timing, brief=sketch.brief)


async def request_for_writers(reader: StoreReader, turn: Turn) -> str:
    return for_writers(turn.text, await reader.get(Campaign, turn.thread))


async def source_post(reader: StoreReader, turn: Turn) -> Post | None:
    number = turn.request.from_post if isinstance(turn.request, Write) else None
    posts = await thread_posts(reader, turn.thread) if number else []
    return next((post for post in posts if post.number == number), None)


async def one_post(state: State, runtime: Context) -> None:
    store = runtime.context.store
    turn, sketch = await store.get(Turn, state["turn"]), Sketch.model_validate(state["sketch"])
    order = await order_for(store, turn, sketch)
    job = await Commission.new(runtime.context, order)
    if source := await source_post(store, turn):
        asked = await request_for_writers(store, turn)
        job = replace(job, earlier=Draft(text=source.words.laid_out), instruction=asked)
    async with LiveFeed(store, turn.id) as live:
        job = replace(job, on_text=live.writer("creator"))
        draft = await create(job if source else await with_rough_drafts(job))
    draft = draft.but(
        advice=[*draft.advice, *sketch.outline.notes], pictures=turn.pictures or draft.pictures
    )
    await store.run(_add, turn, [order], draft, sketch.outline.title)


async def exact_words(state: State, runtime: Context) -> None:
    """The turn's text was cut from the message. No model writes it, so none can change it."""
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    request = PostExactly.model_validate(turn.request)
    timing = Timing(zone=turn.by.zone)
    if request.when:
        timing = request.when.timing(
            timing, turn.at, (await store.get(Campaign, turn.thread)).launch
        )
    draft = Draft(text=turn.text, extras=Extras(comment=turn.comment), pictures=turn.pictures)
    order = Order(
        thread=turn.thread,
        owner=turn.by.id,
        network="",
        timing=timing,
        brief=draft.as_given,
        word_for_word=True,
    )
    gloss = await _gloss_or_apology(runtime.context, turn.thread, draft.words.laid_out)
    draft = draft.but(gloss=gloss)
    roster = await roster_of(store, turn.thread)
    spots = roster.spots(request.networks, request.accounts)
    order = order.but(unknown_accounts=roster.unknown(request.accounts, request.networks))
    orders = [order.but(**spot._asdict()) for spot in spots]
    if not (request.when and request.when.zone):
        orders = [
            one.but(timing=timing_in_network_zone(timing, one.network, turn.at)) for one in orders
        ]
    await store.run(_add, turn, orders, draft)


async def gloss(state: State, runtime: Context) -> None:
    """A person changed the words, so the old gloss has gone."""
    store = runtime.context.store
    post = await store.get(Post, (await store.get(Turn, state["turn"])).subject)
    words = await _gloss_or_apology(runtime.context, post.thread, post.words.laid_out)

    async def attach(tx: Transaction) -> None:
        current = await tx.get(Post, post.id)
        if current.text_version == post.text_version:
            await save_post(tx, current.but(gloss=words))

    await store.run(attach)


async def _gloss_or_apology(services: Services, thread: str, text: str) -> str:
    """A failed translation must not hold up a person's own words."""
    try:
        return await gloss_of(services, thread, text)
    except ModelFailure:
        return NO_GLOSS


async def _add(
    tx: Transaction, turn: Turn, orders: Sequence[Order], draft: Draft, title: str = ""
) -> None:
    if await tx.find(Post, f"{turn.id}:1") or not await is_wanted(tx, turn):
        return
    # First, since a tracked link may hold the title.
    campaign = await tx.get(Campaign, turn.thread)
    kept = campaign.brief if orders[0].word_for_word and campaign.brief else orders[0].brief
    await update_campaign(tx, turn.thread, brief=kept, title=campaign.title or title)
    first_number = await reserve_numbers(tx, turn.thread, len(orders))
    for position, order in enumerate(orders):
        id, number = f"{turn.id}:{position + 1}", first_number + position
        card = id if position else turn.id
        await save_post(tx, order.filled(draft, id=id, card=card, number=number, now=tx.now))
