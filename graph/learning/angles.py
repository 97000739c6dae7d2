"""Every angle is a sentence of its own, so results can be compared only by its kind."""

from collections import defaultdict
from collections.abc import Sequence

from copydesk.conversations.places import channel_of
from copydesk.posts.post import Post
from copydesk.results.figures import Published
from copydesk.results.performance import LOOKS_BACK
from copydesk.results.traits import ANGLES, AngleLabel
from copydesk.store import Store, Transaction
from copydesk.store.paging import scan_in_pages
from copydesk.text.wording import shortened
from graph.learning.asking import ask_once
from graph.model.client import Model
from graph.model.contracts import Contract, at_most, one_of
from graph.prompts import as_data, prompt

_AT_A_TIME, _FOR_A_SMALL_MODEL = 20, 4


class Label(Contract):
    number: int
    kind: str = one_of(*ANGLES, "other")


class Labels(Contract):
    posts: list[Label] = at_most(_AT_A_TIME)


async def label_angles(store: Store, model: Model, brand: str, *, is_small: bool) -> None:
    """The model never sees a figure, so no label can lean towards a result."""
    by_channel: dict[str, list[Post]] = defaultdict(list)
    since = (store.clock() - LOOKS_BACK).timestamp()
    async for each in scan_in_pages(store, Published, f"brand:{brand}", since=since):
        if not await store.find(AngleLabel, each.id):
            post = await store.get(Post, each.id)
            by_channel[channel_of(post.thread)] += [post] if post.live.measurements else []
    size = _FOR_A_SMALL_MODEL if is_small else _AT_A_TIME
    # One conversation's posts never share a prompt with another's.
    for posts in by_channel.values():
        for start in range(0, len(posts), size):
            batch = posts[start : start + size]
            await store.run(_keep, batch, await _kinds(model, batch))


async def _kinds(model: Model, posts: Sequence[Post]) -> dict[int, str]:
    listed = "".join(f"\n{n}. {as_data(shortened(p.text, 500))}" for n, p in enumerate(posts, 1))
    labels = await ask_once(model, prompt("angles", posts=listed), Labels, 100 + 30 * len(posts))
    return {each.number: each.kind.lower() for each in labels.posts}


async def _keep(tx: Transaction, posts: Sequence[Post], kinds: dict[int, str]) -> None:
    for number, post in enumerate(posts, 1):
        kind = kinds.get(number, "")
        await tx.find(AngleLabel, post.id)
        tx.put(AngleLabel(id=post.id, kind=kind if kind in ANGLES else ""))
