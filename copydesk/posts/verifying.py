"""What the verifier's result does to a post."""

from copydesk.checks.findings import digest
from copydesk.checks.sources import KIT_CHANGED, checked
from copydesk.checks.verification import Verification
from copydesk.outbox.views import Notice, tell
from copydesk.posts.changes import without_approval
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Transaction
from copydesk.text.wording import shortened


async def record_verification(tx: Transaction, post_id: str, result: Verification | None) -> None:
    """None says that the verifier has been turned off. A result for other words is dropped."""
    before = await tx.get(Post, post_id)
    if result and result.words != digest(before.words.with_alts):
        return
    post = await checked(tx, before.but(verification=result))
    vouched = [p for p in before.problems if p.can_be_overridden and p.text in before.overridden]
    # The two checks can mark one claim in different words, and an approver has already judged it.
    alike = [
        p.text for p in post.open_problems if p.kind == "claim" and any(map(p.overlaps, vouched))
    ]
    post = post.but(overridden=[*post.overridden, *alike])
    seen = {(problem.kind, problem.text) for problem in before.open_problems}
    unseen = [str(p) for p in post.open_problems if (p.kind, p.text) not in seen]
    # An earlier result showed that a changed fact was about something else, and this one does not.
    unseen += [c for c in post.concerns if c.startswith(KIT_CHANGED) and c not in before.concerns]
    if unseen:
        if post.approved_by and post.state != "skipped":
            await tell(tx, post.thread, _notice(post, shortened(unseen[0], 500)))
        if not post.is_closed:
            # A draft gets a new version too, so that `Approve anyway` vouches for no unseen mark.
            post = without_approval(post)
    await save_post(tx, post)


def _notice(post: Post, mark: str) -> Notice:
    if post.state == "posted":
        news = f"{post.name} went out before it was verified. Please look at it."
    elif post.delivery.publication:
        news = f"{post.name} was verified as it was being published. Please look at it."
    else:
        news = f"{post.name} was verified after it was approved, and needs approval again."
    return Notice(
        id=f"{post.id}:verified{post.version}",
        text=f"{news}\n{mark}",
        mentions=list(dict.fromkeys(filter(None, (post.owner, post.approved_by)))),
        about=post.card,
    )
