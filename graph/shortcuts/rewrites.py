"""Rewrites posts when a person asks: by the Rewrite button, or with "post 3, less salesy"."""

import asyncio

from copydesk.campaigns.campaign import Turn, is_wanted
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, tell
from copydesk.posts import changes
from copydesk.posts.post import Change, Draft, Post
from copydesk.posts.saving import save_post, thread_posts
from copydesk.posts.selection import to_reword
from copydesk.requests import Rewrite
from copydesk.store import Transaction
from copydesk.text.wording import listed
from graph.model.failures import ModelFailure
from graph.runtime.tracing import role_task
from graph.state import Context, State
from graph.workers.commission import Commission
from graph.workers.creator import create


async def revise(state: State, runtime: Context) -> None:
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    asked = turn.request if isinstance(turn.request, Rewrite) else None

    @role_task("creator")
    async def rewrite(post_id: str) -> str:
        """A failure is a value, so that the other rewrites finish."""
        post = await store.get(Post, post_id)
        if post.rewriting != turn.id:
            return ""
        job = await Commission.to_rewrite(runtime.context, post, turn.text, asked)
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
    if turn.state == "open" and not turn.claimed:
        posts = await thread_posts(tx, turn.thread)
        if isinstance(turn.request, Rewrite):
            named = to_reword(posts, turn.request)
            # A request can wait behind a run, and no reading alone may cost an approval.
            if late := [p.number for p in named if p.approved_by and p.id not in turn.confirmed]:
                raise Refused(
                    f"Post {late[0]} was approved before I got to your request, so I rewrote "
                    "nothing. Ask again if you still want that."
                )
        else:
            named = [post for post in posts if post.id == turn.subject]
        for post in named:
            claimed = changes.request_rewrite(post, turn.id, seen_version=post.version, by=turn.by)
            await save_post(tx, claimed)
        tx.put(turn := turn.but(claimed=[post.id for post in named]))
    return turn.claimed


async def _finish(tx: Transaction, turn: Turn, post_id: str, draft: Draft) -> None:
    post = await tx.get(Post, post_id)
    # A person who edited, approved or skipped it meanwhile has the last word.
    if post.rewriting == turn.id:
        await save_post(
            tx,
            changes.rewritten(post, draft, turn.text, by=turn.by, now=tx.now),
        )


async def _report(tx: Transaction, turn: Turn, post_ids: tuple[str, ...]) -> None:
    if not await is_wanted(tx, turn):
        return
    done: list[str] = []
    same: list[str] = []
    left: list[str] = []
    for post in [await tx.get(Post, post_id) for post_id in post_ids]:
        rewrites = [c for c in post.history if c.action == "rewritten" and c.at >= turn.at]
        outcome = left if not rewrites else same if _changed_nothing(rewrites[-1], post) else done
        outcome.append(f"post {post.number}")
    lines = (
        [f"I rewrote {listed(done)}. The new words are above, and need approval."] if done else []
    )
    if same:
        lines.append(f"I found nothing to change in {listed(same)}, so the words are as they were.")
    if left:
        lines.append(f"Someone changed {listed(left)} during my rewrite, so I left that as it is.")
    # The card may be many screens up.
    card = (await tx.get(Post, post_ids[0])).card if len(post_ids) == 1 else ""
    await tell(tx, turn.thread, Notice(id=turn.id, text=" ".join(lines), about=card))


def _changed_nothing(change: Change, post: Post) -> bool:
    before = change.text_before, change.title_before, change.extras_before, change.was_a_thread
    return before == (post.text, post.title, post.extras, post.is_thread)
