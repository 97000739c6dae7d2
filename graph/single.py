"""A request for one post, which needs no plan."""

from collections.abc import Sequence

from copydesk.calendar import save_post
from copydesk.campaigns import Campaign, Turn, amend
from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.posts import Post
from copydesk.runs import reserve_numbers
from copydesk.slots import Timing, expand
from copydesk.store import Transaction
from graph.live import LiveFeed
from graph.reading.exact import read_exact
from graph.reading.lineup import read_networks
from graph.reading.timing import read_timing
from graph.request import Request
from graph.state import Context, State
from graph.workers.creator import Commission, Draft, create


async def one_post(state: State, runtime: Context) -> None:
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    request = Request.model_validate(state["request"])
    (network,) = request.lineup.fill([], ["x", "linkedin"])
    async with LiveFeed(store, turn.id) as live:
        model, on_text = runtime.context.model, live.writer("creator")
        draft = await create(
            Commission(model, turn.thread, NETWORKS[network], request.brief, on_text=on_text)
        )
    await store.run(_add, turn, [network], draft, request.timing, request.brief)


async def exact_words(state: State, runtime: Context) -> None:
    """No model sees these words, so none can change them."""
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    asked = turn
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
    draft = Draft(text=exact.words, advice=[])
    await store.run(_add, turn, networks, draft, timing, exact.words, word_for_word=True)


async def _add(
    tx: Transaction,
    turn: Turn,
    networks: Sequence[str],
    draft: Draft,
    timing: Timing,
    brief: str,
    word_for_word: bool = False,
) -> None:
    if await tx.find(Post, f"{turn.id}:1"):
        return
    first_number = await reserve_numbers(tx, turn.thread, len(networks))
    has_a_time = timing.names_days or timing.times
    at = expand(timing, networks[:1], tx.now, stagger=not timing.times)[0] if has_a_time else None
    for position, network in enumerate(networks):
        post_id = f"{turn.id}:{position + 1}"
        post = Post(
            id=post_id,
            card=post_id if position else turn.id,
            thread=turn.thread,
            number=first_number + position,
            owner=turn.by.id,
            network=network,
            zone=timing.zone,
            at=at,
            minutes_after_approval=None if at else timing.minutes_after_approval or 0,
            brief=brief,
            word_for_word=word_for_word,
            **draft,
        )
        await save_post(tx, post)
    earlier = (await tx.get(Campaign, turn.thread)).brief
    kept = earlier if word_for_word and earlier else brief
    await amend(tx, turn.thread, brief=kept, incomplete_request="")
