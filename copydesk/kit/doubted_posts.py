"""The approved posts that give a value which a preview would change, for a person to decide."""

from collections.abc import Sequence

from copydesk.access.visibility import may_show
from copydesk.checks.findings import digest
from copydesk.kit.history import KitChange, changes_since
from copydesk.kit.mentions import posts_to_recheck
from copydesk.kit.proposals import DoubtedPost, Proposal
from copydesk.kit.rechecking import approved_posts, doubts_about, may_matter, name_of
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Transaction

# They are read in a transaction, which everything else waits for.
_LOOKED_AT, _LISTED = 200, 25
_AROUND = 150
_MORE = "Other approved posts may give it too. They will need approval again."
_UNSEEN = (
    "There are too many posts to look through here. Any approved one that gives the old value "
    "will need approval again."
)


async def with_doubted_posts(tx: Transaction, proposal: Proposal, since: int) -> Proposal:
    """Call it while the preview's changes, after number `since`, are in the transaction."""
    listed: dict[str, DoubtedPost] = {}
    is_cut_short = False
    for change in await changes_since(tx, since):
        if not (change.difference.corrections or change.difference.announced):
            continue
        posts = await _candidates(tx, change)
        is_cut_short |= len(posts) >= _LOOKED_AT
        for post in posts:
            if len(listed) == _LISTED:
                is_cut_short = True
                break
            if post.approved_by and (row := await _row(tx, post, change, proposal.thread)):
                listed[post.id] = row
    remarks = [*proposal.remarks, *[_MORE if listed else _UNSEEN] * is_cut_short]
    return proposal.but(posts=[*listed.values()], remarks=remarks)


async def _candidates(tx: Transaction, change: KitChange) -> Sequence[Post]:
    if (ids := await posts_to_recheck(tx, change)) is None:
        return await approved_posts(tx, _LOOKED_AT)
    return [post for id in sorted(ids)[:_LOOKED_AT] if (post := await tx.find(Post, id))]


async def _row(tx: Transaction, post: Post, change: KitChange, thread: str) -> DoubtedPost | None:
    if not (await may_show(tx, post.thread, thread) and await may_matter(tx, post, change)):
        return None
    if not (doubts := await doubts_about(tx, post, change)):
        return None
    text = post.words.with_alts
    spans = sorted(span for found in doubts.values() for span in found)
    start, end = max(spans[0][0] - _AROUND, 0), spans[-1][1] + _AROUND
    return DoubtedPost(
        id=post.id,
        name=name_of(post),
        excerpt="…" * bool(start) + text[start:end] + "…" * (end < len(text)),
        words=digest(text),
        old_facts=[old for old, _ in doubts],
    )


async def spare_the_kept(tx: Transaction, proposal: Proposal) -> None:
    """An approver has said that these posts are about something else."""
    for row in proposal.posts:
        if row.kept_by and (post := await tx.find(Post, row.id)) and not post.is_closed:
            spared = [*post.kit_marks.spared, *((row.words, old) for old in row.old_facts)]
            await save_post(tx, post.with_kit_marks(spared=spared))
