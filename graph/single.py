"""A request for one post, which needs no plan."""

from collections.abc import Sequence
from dataclasses import replace

from copydesk.calendar import save_post
from copydesk.campaigns import Campaign, Turn, amend
from copydesk.errors import Refused
from copydesk.posts import Draft, Post
from copydesk.runs import reserve_numbers
from copydesk.singles import Order, add_post
from copydesk.store import Transaction
from graph.live import LiveFeed
from graph.model.failures import ModelFailure
from graph.reading.exact import read_exact
from graph.reading.lineup import read_networks
from graph.reading.timing import read_timing
from graph.request import Request
from graph.state import Context, Services, State
from graph.workers.commission import Commission
from graph.workers.creator import create
from graph.workers.finishing import NO_GLOSS, gloss_of


def order_for(turn: Turn, request: Request) -> Order:
    network = request.lineup.fill([], ["x", "linkedin"])[0]
    return Order(
        thread=turn.thread,
        owner=turn.by.id,
        network=network,
        timing=request.timing,
        brief=request.brief,
    )


async def one_post(state: State, runtime: Context) -> None:
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    request = Request.model_validate(state["request"])
    order = order_for(turn, request)
    job = await Commission.new(runtime.context, turn.thread, order.network, request.brief)
    async with LiveFeed(store, turn.id) as live:
        is_thread = request.wants_threads and job.rules.network.has_threads
        draft = await create(replace(job, is_thread=is_thread, on_text=live.writer("creator")))
    draft = draft.but(
        advice=[*draft.advice, *request.notes], pictures=turn.pictures or draft.pictures
    )
    await store.run(_add, turn, [order], draft)


async def exact_words(state: State, runtime: Context) -> None:
    """No model writes these words, so none can change them."""
    store = runtime.context.store
    asked = turn = await store.get(Turn, state["turn"])
    if not read_exact(turn.text):
        incomplete = (await store.get(Campaign, turn.thread)).incomplete_request
        asked = await store.get(Turn, incomplete or turn.id)
    if not (exact := read_exact(asked.text)):
        return  # This turn stored its posts just before a crash.
    if not exact.words:
        raise Refused("I see no words to post. Put them after a colon: “word for word: Hello!”")
    networks, _ = read_networks(exact.instruction if asked is turn else turn.text)
    if not networks:
        await store.run(amend, turn.thread, incomplete_request=asked.id)
        raise Refused("Which network is that for? Mention me with its name, such as X or LinkedIn.")
    timing = read_timing(exact.instruction, asked.by.zone, asked.at, is_change=True)
    order = Order(
        thread=turn.thread,
        owner=turn.by.id,
        network="",
        timing=timing,
        brief=exact.words,
        word_for_word=True,
    )
    gloss = await _gloss_or_apology(runtime.context, turn.thread, exact.words)
    draft = Draft(text=exact.words, pictures=asked.pictures, gloss=gloss)
    await store.run(_add, turn, [order.but(network=network) for network in networks], draft)


async def gloss(state: State, runtime: Context) -> None:
    """A person changed the words, so the old gloss has gone."""
    store = runtime.context.store
    post = await store.get(Post, (await store.get(Turn, state["turn"])).subject)
    words = await _gloss_or_apology(runtime.context, post.thread, post.words.whole)

    async def attach(tx: Transaction) -> None:
        current = await tx.get(Post, post.id)
        if current.text_version == post.text_version:
            await save_post(tx, current.but(gloss=words))

    await store.run(attach)


async def _gloss_or_apology(services: Services, thread: str, text: str) -> str:
    """A person's own words do not wait for the model to be mended."""
    try:
        return await gloss_of(services, thread, text)
    except ModelFailure:
        return NO_GLOSS


async def _add(tx: Transaction, turn: Turn, orders: Sequence[Order], draft: Draft) -> None:
    if await tx.find(Post, f"{turn.id}:1"):
        return
    first_number = await reserve_numbers(tx, turn.thread, len(orders))
    for position, order in enumerate(orders):
        post_id = f"{turn.id}:{position + 1}"
        await add_post(
            tx, post_id, post_id if position else turn.id, first_number + position, order, draft
        )
    earlier = (await tx.get(Campaign, turn.thread)).brief
    kept = earlier if orders[0].word_for_word and earlier else orders[0].brief
    await amend(tx, turn.thread, brief=kept, incomplete_request="")
