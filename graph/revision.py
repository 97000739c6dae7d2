"""Rewrites posts on a person's word: from the Rewrite button, or "post 3, less salesy"."""

import asyncio
from datetime import datetime

from langgraph.func import task

from copydesk import post_changes
from copydesk.calendar import save_post, thread_posts
from copydesk.campaigns import Turn
from copydesk.errors import Refused
from copydesk.outbox import Notice, tell
from copydesk.posts import Draft, Post, just_reworded
from copydesk.store import Transaction
from copydesk.wording import listed
from graph.model.failures import ModelFailure
from graph.reading.intents import (
    GOES_ON,
    WHICH_POST,
    without_post_numbers,
)
from graph.reading.lineup import read_networks
from graph.reading.rewording import Rewording, read_rewording
from graph.state import Context, State
from graph.workers.commission import Commission
from graph.workers.creator import create

_NO_CHANGE = (
    "I have changed nothing. For other words, say “rewrite post 2: shorter”. "
    "For another time, say “move post 2 to Friday”."
)
_NONE_TO_REWORD = (
    "I have no such post to reword. One that is word for word has Edit on its card, "
    "and one that is over stays as it was."
)


async def revise(state: State, runtime: Context) -> None:
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])

    @task
    async def rewrite(post_id: str) -> str:
        """A failure is a value, so that the other rewrites finish."""
        post = await store.get(Post, post_id)
        if post.rewriting != turn.id:
            return ""
        job = await Commission.to_rewrite(runtime.context, post, turn.text)
        try:
            await store.run(_finish, turn, post.id, await create(job))
        except ModelFailure as failure:
            return f"I could not rewrite post {post.number}. {failure}"
        return ""

    claimed = await store.run(_claim, turn.id)
    if failure := next(filter(None, await asyncio.gather(*map(rewrite, claimed))), None):
        raise ModelFailure(failure)
    await store.run(_report, turn, claimed)


async def _claim(tx: Transaction, turn_id: str) -> tuple[str, ...]:
    turn = await tx.get(Turn, turn_id)
    if not turn.claimed:
        everything = await thread_posts(tx, turn.thread)
        named = [p for p in everything if p.id == turn.subject] or _named(
            turn.text, everything, tx.now
        )
        for post in named:
            claimed = post_changes.request_rewrite(
                post, turn.id, seen_version=post.version, by=turn.by
            )
            await save_post(tx, claimed)
        tx.put(turn := turn.but(claimed=[post.id for post in named]))
    return turn.claimed


def _named(text: str, everything: list[Post], now: datetime) -> list[Post]:
    """A draft may be reworded on a fair guess. An approval is given up only on plain words."""
    wish = read_rewording(text)
    if wish.is_content or (wish.numbers and not (wish.is_plain or wish.opens_with_posts)):
        raise Refused(_NO_CHANGE)
    named = _by_number(wish.numbers, everything) or _described(text, wish, everything, now)
    if not wish.is_plain and any(post.approved_by for post in named):
        raise Refused(_NO_CHANGE)
    return named


def _by_number(numbers: list[int], everything: list[Post]) -> list[Post]:
    if unknown := set(numbers) - {post.number for post in everything}:
        raise Refused(f"There is no post {min(unknown)} in this thread.")
    named = [post for post in everything if post.number in numbers]
    if exact := [post.number for post in named if post.word_for_word]:
        raise Refused(f"Post {exact[0]} is word for word. To change it, use Edit on its card.")
    return named


def _described(text: str, wish: Rewording, everything: list[Post], now: datetime) -> list[Post]:
    networks, _ = read_networks(text)
    fitting = [
        post
        for post in everything
        if not (post.is_closed or post.word_for_word or post.number in wish.spared)
        and (not networks or post.network in networks)
    ]
    if not fitting:
        raise Refused(_NONE_TO_REWORD if wish.is_plain else _NO_CHANGE)
    if len(fitting) == 1 or (wish.is_plain and (networks or wish.is_for_all)):
        return fitting
    if GOES_ON.search(text) and (latest := just_reworded(fitting, now)):
        return [latest]
    raise Refused(
        WHICH_POST if wish.is_plain or not all(p.approved_by for p in fitting) else _NO_CHANGE
    )


async def _finish(tx: Transaction, turn: Turn, post_id: str, draft: Draft) -> None:
    post = await tx.get(Post, post_id)
    # A person who edited, approved or skipped it meanwhile has the last word.
    if post.rewriting == turn.id:
        await save_post(
            tx,
            post_changes.rewritten(
                post, draft, without_post_numbers(turn.text), by=turn.by, now=tx.now
            ),
        )


async def _report(tx: Transaction, turn: Turn, post_ids: tuple[str, ...]) -> None:
    done: list[str] = []
    left: list[str] = []
    for post in [await tx.get(Post, post_id) for post_id in post_ids]:
        rewritten = any(c.action == "rewritten" and c.at >= turn.at for c in post.history)
        (done if rewritten else left).append(f"post {post.number}")
    lines = (
        [f"I rewrote {listed(done)}. The new words are above, and need approval."] if done else []
    )
    if left:
        lines.append(f"Someone changed {listed(left)} during my rewrite, so I left that as it is.")
    # The card may be many screens up.
    card = (await tx.get(Post, post_ids[0])).card if len(post_ids) == 1 else ""
    await tell(tx, turn.thread, Notice(id=turn.id, text=" ".join(lines), about=card))
