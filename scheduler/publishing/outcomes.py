"""A publication's changes of state: the intent before each call, and what each answer proves."""

from datetime import timedelta

from copydesk.access.members import Member
from copydesk.kit.rechecking import recheck
from copydesk.outbox.views import Notice, tell
from copydesk.posts.changes import held_back, skip
from copydesk.posts.post import Change, Post
from copydesk.posts.saving import save_post
from copydesk.posts.values import Route
from copydesk.store import Transaction
from scheduler.delivery import may_go_out, remind
from scheduler.follow_ups.chasing import PATIENCE
from scheduler.pauses.backlog import STILL_FRESH, ask_about
from scheduler.pauses.pausing import hold_for_pause, pause_over
from scheduler.pauses.pending_brakes import has_unread_messages
from scheduler.publishers import METERED, Receipt
from scheduler.publishing.publications import Publication

MAX_SENDS = 3
ASK_AFTER = timedelta(minutes=5)
LOOK_FOR = timedelta(days=1)
_WAITS = [timedelta(seconds=seconds) for seconds in (2, 10, 30, 60, 60, 60, 90, 300, 900)]
_FEW_WAITS = [timedelta(seconds=seconds) for seconds in (15, 45, 240, 1500, 21_600, 64_800)]


async def begin(tx: Transaction, id: str) -> tuple[Publication, bool] | None:
    """None if no call is to be made. True if it is a step's first send, now on record."""
    publication, post = await _load(tx, id)
    if post is None or publication.next_at is None or publication.next_at > tx.now:
        return None
    if publication.tried_at:
        return publication, False
    if post.is_outdated or post.delivery.skipped_by:
        await failed(tx, id, "")
    elif post.hold:
        tx.put(publication.but(next_at=None))
        if publication.done:
            post = post.but(route=Route()).with_delivery(
                trouble="It was put on hold part-way through."
            )
        await save_post(tx, held_back(post, "paused", tx.now))
    elif pause := await pause_over(tx, post.thread):
        tx.put(publication.but(next_at=None))
        if publication.done:
            # A new publication would start again from the first part.
            post = post.but(route=Route()).with_delivery(trouble="It was paused part-way through.")
        await hold_for_pause(tx, pause, [post])
    elif not publication.done and tx.now - publication.started_at > STILL_FRESH:
        tx.put(publication.but(next_at=None))
        await ask_about(tx, [held_back(post, "missed", tx.now)], "downtime")
    elif await may_go_out(tx, post):
        tx.put(publication := publication.but(tried_at=tx.now, sends=1))
        return publication, True
    return None


async def may_send_again(tx: Transaction, id: str) -> bool:
    """For a step that a look-up found safe to repeat. Never once a person has been asked."""
    publication, post = await _load(tx, id)
    if post is None:
        return False
    is_stale = not publication.done and tx.now - publication.started_at > STILL_FRESH
    is_stopped = (
        post.delivery.trouble
        or post.is_outdated
        or post.delivery.skipped_by
        or await pause_over(tx, post.thread)
        # One may say that it was posted by hand.
        or await has_unread_messages(tx, post)
    )
    if is_stopped or is_stale or publication.sends >= MAX_SENDS or not await may_go_out(tx, post):
        await in_doubt(tx, id, f"{publication.via} did not confirm it.")
        return False
    tx.put(publication.but(sends=publication.sends + 1))
    return True


async def skip_post(tx: Transaction, post_id: str, *, seen_version: int, by: Member) -> list[str]:
    """Also of a post that is on its way. Returns what the person should be told."""
    post = await tx.get(Post, post_id)
    skipped = skip(
        post.with_delivery(publication=None), seen_version=seen_version, by=by, now=tx.now
    )
    if post.delivery.publication and not post.delivery.trouble:
        publication = await tx.get(Publication, post.delivery.publication)
        if publication.tried_at:
            tx.put(post.with_delivery(skipped_by=by))
            return [
                f"Post {post.number} had already gone to {post.route.via}, so it may be live. "
                "I will send no more of it. Its card will say what became of it."
            ]
    await save_post(tx, skipped)
    return []


async def confirmed(tx: Transaction, id: str, receipt: Receipt, steps: int) -> None:
    """Records a receipt. After the last step, the post is posted."""
    publication, post = await _load(tx, id)
    if post is None:
        return
    if receipt.changed_to is not None:
        words = (
            f"⚠️ {publication.via} changed the words of {post.name}. "
            f"Please correct or delete it there. It now says:\n{receipt.changed_to}"
        )
        await tell(tx, post.thread, _notice(f"{id}:changed{len(publication.done)}", post, words))
    if receipt.is_queued:
        tx.put(publication.but(queued=receipt))
        reason = (
            f"{publication.via} took it, but it is still in the queue there. "
            "Delete it there before you skip it or post it by hand."
        )
        await in_doubt(tx, id, reason)
        return
    done = [*publication.done, receipt]
    is_whole = len(done) == steps
    next_step = {"tried_at": None, "sends": 0, "look_ups": 0, "queued": None}
    tx.put(publication.but(done=done, next_at=None if is_whole else tx.now, **next_step))
    if post.delivery.trouble:
        words = f"✅ {post.name} is live after all. Do not post it again."
        await tell(tx, post.thread, _notice(f"{id}:doubt{len(publication.done)}", post, words))
    post = post.but(state="due").with_delivery(trouble="")
    post = post.with_live(link=done[0].url, parts=len(done))
    if is_whole:
        history = [*post.history, Change(action="posted", by="", at=tx.now)]
        post = post.but(state="posted", history=history).with_delivery(publication=None)
    await save_post(tx, post)


async def failed(tx: Transaction, id: str, reason: str) -> None:
    """It certainly did not go out, so a person gets the usual reminder."""
    await recheck(tx, (await tx.get(Publication, id)).post)
    publication, post = await _load(tx, id)
    if post is None:
        return
    tx.put(publication.but(next_at=None))
    post = post.but(route=Route(), version=post.version + 1)
    post = post.with_delivery(publication=None, trouble=reason)
    if by := post.delivery.skipped_by:
        post = post.with_delivery(trouble="")
        await save_post(tx, skip(post, seen_version=post.version, by=by, now=tx.now))
    elif post.approval and post.is_outdated:
        await save_post(tx, post)
        words = f"⚠️ I stopped {post.name}: {post.approval.why}. Check it and approve again."
        await tell(tx, post.thread, _notice(f"{id}:outdated", post, words))
    elif pause := await pause_over(tx, post.thread):
        await hold_for_pause(tx, pause, [post])
    elif post.hold:
        await save_post(tx, held_back(post, "paused", tx.now))
    else:
        await remind(tx, post)


async def in_doubt(tx: Transaction, id: str, reason: str) -> None:
    """It may or may not be live. Schedules a look-up, and after five minutes asks a person."""
    publication, post = await _load(tx, id)
    if post is None:
        return
    waited = tx.now - (publication.tried_at or tx.now)
    waits = _FEW_WAITS if publication.via in METERED else _WAITS
    next_at = tx.now + waits[min(publication.look_ups, len(waits) - 1)]
    tx.put(
        publication.but(
            next_at=next_at if waited < LOOK_FOR else None, look_ups=publication.look_ups + 1
        )
    )
    if waited >= ASK_AFTER and not post.delivery.trouble:
        post = post.but(state="unknown").with_delivery(trouble=reason, chase_at=tx.now + PATIENCE)
        await save_post(tx, post)
        what = f"{post.words.name_of(post.part_in_doubt)} of " if post.part_in_doubt else ""
        words = (
            f"❓ I cannot tell whether {what}{post.name} went out. {reason} "
            "I will not send it again. Please look, and answer on its card."
        )
        await tell(tx, post.thread, _notice(f"{id}:doubt{len(publication.done)}", post, words))
    elif post.state == "due" and not publication.queued:
        await save_post(tx, post.but(state="unknown"))


async def _load(tx: Transaction, id: str) -> tuple[Publication, Post | None]:
    """With no post if a person has settled it meanwhile."""
    publication = await tx.get(Publication, id)
    post = await tx.get(Post, publication.post)
    if post.delivery.publication == id:
        return publication, post
    if publication.next_at:
        tx.put(publication.but(next_at=None))
    return publication, None


def _notice(id: str, post: Post, words: str) -> Notice:
    return Notice(id=id, text=words, mentions=[post.poster], about=post.card)
