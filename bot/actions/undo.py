"""Undoes a request. That never withdraws an approval, and a model's reading never ends a brake."""

from collections.abc import Sequence

from bot.actions import kit, series, work
from bot.actions.asked import Asked, names_of
from bot.actions.handlers import handler
from copydesk.access.members import require_teammate
from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.campaign import Turn
from copydesk.campaigns.plans import thread_plans
from copydesk.conversations.history import conversation_in
from copydesk.conversations.request_records import Before, Done, Preview
from copydesk.errors import Refused
from copydesk.kit.proposals import Proposal
from copydesk.outbox.previews import close_preview
from copydesk.outbox.views import Choice, refresh
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post, save_posts, thread_posts
from copydesk.requests import Undo
from scheduler.moves import shifts
from scheduler.pauses import holds, pausing

_NOTHING = (
    "I have nothing to take back here. On a post's card, Versions restores earlier words, "
    "and the ⋯ menu has Move and Skip."
)
_APPROVED_SINCE = "Post {} has been approved since. Use its card to change it."
# An old Undo button must not take back a later request of the same sort.
_ALIKE = {
    "hold": ("held", "released"),
    "release": ("held", "released"),
    "skip": ("skipped", "unskipped"),
    "unskip": ("skipped", "unskipped"),
    "assign": ("assigned",),
    "account": ("redirected",),
    "attach": ("illustrated",),
}


@handler
async def undo(asked: Asked, _: Undo) -> None:
    talk = await conversation_in(asked.tx, asked.thread, asked.tx.now)
    await take_back(asked, talk.last_done)


async def take_back(asked: Asked, ids: Sequence[str]) -> None:
    tx = asked.tx
    found = [
        done for id in reversed(ids) if (done := await tx.find(Done, id)) and not done.is_undone
    ]
    if not found:
        raise Refused(_NOTHING)
    said, choices, refusals = [], [], []
    for done in found:
        require_teammate(asked.by, done.by)
        if not asked.is_exact and (what := await _needs_a_click(asked, done)):
            said.append(f"To take back the {what}, click Undo.")
            choices.append(Choice(label="Undo", verb="undo", subject=done.id))
            continue
        roll_back = tx.savepoint()
        try:
            said.append(await _undo(asked, done))
        except Refused as refusal:
            roll_back()
            refusals.append(refusal)
            continue
        tx.put(done.but(is_undone=True))
        await refresh(tx, done.id)
    if not said:
        raise refusals[0]
    said += [str(refusal) for refusal in refusals if str(refusal) != _NOTHING]
    if text := " ".join(filter(None, said)):
        await asked.say(text, *choices[:1])


async def _needs_a_click(asked: Asked, done: Done) -> str:
    """What it is called, if taking it back could let a post go out, or cost an approval."""
    if done.did == "assign":
        posts = [await asked.tx.get(Post, was.id) for was in done.posts]
        return "assignment" * any(post.state == "due" for post in posts)
    if done.did == "series":
        return "hold" * (done.keys[1] == "hold")
    if done.did == "teach":
        return "" if await asked.tx.find(Proposal, done.id) else "change to the brand kit"
    return {"pause": "pause", "hold": "hold"}.get(done.did, "")


async def _undo(asked: Asked, done: Done) -> str:
    """What to say, unless a card says it."""
    tx, by = asked.tx, asked.by
    match done.did:
        case "work":
            return await _undo_work(asked, await tx.get(Turn, done.id))
        case "move":
            return await _undo_move(asked, await tx.get(shifts.Shift, done.id))
        case "preview":
            preview = await tx.get(Preview, done.id)
            if preview.applied_by or preview.dropped_by:
                raise Refused(_NOTHING)
            tx.put(preview.decided(by, is_applied=False))
            await close_preview(tx, preview.id)
            return "I cancelled that."
        case "pause":
            return await pausing.resume(tx, by, asked.said.at, done.keys[0])
        case "stop":
            await plan_lifecycle.finish(tx, done.keys[0], by)
            return "I am going on with the missing posts."
        case "finish":
            await plan_lifecycle.stop(tx, done.keys[0], by)
            return ""
        case "series":
            return await series.take_back(asked, done)
        case "teach":
            return await kit.take_back(asked, done.id)
    posts = [_as_before(asked, done, await tx.get(Post, was.id), was) for was in done.posts]
    if done.did == "hold":
        await holds.save_released(tx, [post for post in posts if not post.hold])
    await save_posts(tx, [post for post in posts if done.did != "hold" or post.hold])
    again = " A skipped post comes back as a draft, for approval." * (done.did == "skip")
    return f"I took that back for {names_of(posts)}.{again}"


def _as_before(asked: Asked, done: Done, post: Post, was: Before) -> Post:
    by, now = asked.by, asked.tx.now
    if post.approved_by and done.did in ("unskip", "attach", "account"):
        raise Refused(_APPROVED_SINCE.format(post.number))
    if sum(change.action in _ALIKE.get(done.did, ()) for change in post.history[was.changes :]) > 1:
        raise Refused(f"Post {post.number} has changed again since. Use its card, or ask me again.")
    match done.did:
        case "skip":
            return changes.unskip(post, by=by, now=now).but(hold=was.hold)
        case "unskip":
            return changes.skip(post, seen_version=post.version, by=by, now=now)
        case "attach":
            return changes.illustrate(post, was.pictures, post.shot, by=by, now=now)
        case "account":
            if not was.account:
                raise Refused(f"Post {post.number} had no account before. Use Account on its card.")
            return changes.redirect(post, was.account, seen_version=post.version, by=by, now=now)
        case "results":
            return post.with_live(results=was.results)
        case "link":
            return changes.with_link(post, was.link, by=by)
        case "assign":
            return changes.unassign(post, was.assignment, by=by, now=now)
    if post.is_closed:
        return post
    if was.hold:
        return changes.hold(post, was.hold.until, by=by, now=now).but(hold=was.hold)
    return changes.release(post, by=by, now=now) if post.hold else post


async def _undo_move(asked: Asked, shift: shifts.Shift) -> str:
    if shift.applied_by:
        await shifts.preview_way_back(asked.tx, f"{asked.id}:{shift.id}", asked.thread, shift)
        return ""
    await shifts.decide(asked.tx, shift.id, asked.by, apply=False)
    return "I cancelled the move."


async def _undo_work(asked: Asked, turn: Turn) -> str:
    tx, by = asked.tx, asked.by
    posts = await thread_posts(tx, turn.thread)
    plans = await thread_plans(tx, turn.thread)
    plan = next((plan for plan in plans if plan.card == turn.id), None)
    made = [
        post
        for post in posts
        if post.id.startswith(f"{turn.id}:") and post.id[len(turn.id) + 1 :].isdigit()
    ]
    rewritten = [p for p in posts if p.id in turn.claimed and _was_last_rewritten_for(turn, p)]
    if approved := [post for post in (*made, *rewritten) if post.approved_by]:
        raise Refused(_APPROVED_SINCE.format(approved[0].number))
    if is_dropped := turn.state == "open" and not (plan or made):
        await work.drop(asked, turn)
    if rewritten:
        for post in rewritten:
            current = await tx.get(Post, post.id)
            last = _rewordings(post)[-1]
            await save_post(
                tx,
                changes.restore(current, last, seen_version=post.version, by=by, now=tx.now),
            )
        return f"I put back the earlier words of {names_of(rewritten)}, which need approval."
    if made := [post for post in made if not post.is_closed]:
        skipped = [changes.skip(p, seen_version=p.version, by=by, now=tx.now) for p in made]
        await save_posts(tx, [post.with_lesson(None) for post in skipped])
        return f"I skipped {names_of(made)}."
    if plan and plan.state == "running":
        await plan_lifecycle.stop(tx, plan.id, by)
    elif plan and plan.state == "proposed":
        if plan.version > 1 and (earlier := plans[plan.version - 2]).state == "replaced":
            outline = earlier.outline.but(changes=[f"Back to plan {earlier.version}"])
            await plan_lifecycle.propose(
                tx, turn.but(id=f"{asked.id}:plan"), earlier.brief, outline
            )
        else:
            await plan_lifecycle.decide(tx, plan.id, "cancel", by)
            return "I cancelled the plan."
    elif not is_dropped:
        raise Refused(_NOTHING)
    return ""


def _rewordings(post: Post) -> list[int]:
    return [position for position, change in enumerate(post.history) if change.text_before]


def _was_last_rewritten_for(turn: Turn, post: Post) -> bool:
    """A move or a hold since then is no obstacle. Newer words are."""
    since = [post.history[n].action for n in _rewordings(post) if post.history[n].at >= turn.at]
    return since[-1:] == ["rewritten"] and not post.is_closed
