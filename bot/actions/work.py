"""Requests that become a turn of the graph. Whatever can be refused without it is refused here."""

from dataclasses import replace

from bot.actions.asked import PAUSE_EVERYTHING, Asked
from bot.actions.brakes import hold
from bot.actions.finding import is_being_written, posts_meant
from bot.actions.handlers import handler
from bot.actions.material import keep_material
from bot.actions.series import steer
from bot.inbox.arrivals import queue_stop_again
from copydesk.access.members import require_teammate
from copydesk.accounts.roster import roster_of
from copydesk.calendar.slots import Timing
from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.campaign import Campaign, Turn, queue_turn
from copydesk.campaigns.plans import thread_plans
from copydesk.campaigns.requested_work import outcome_of, sketch_for
from copydesk.campaigns.sketches import Sketch
from copydesk.errors import Question, Refused
from copydesk.outbox.views import Notice, tell
from copydesk.posts import changes
from copydesk.posts.saving import save_post, thread_posts
from copydesk.posts.selection import to_reword
from copydesk.requests import (
    Ask,
    ChangePlan,
    Finish,
    Hold,
    PostExactly,
    Research,
    Rewrite,
    SteerSeries,
    StopWriting,
    Work,
    Write,
)
from copydesk.series.finding import thread_series
from copydesk.text.passages import quoted_from


@handler
async def write(asked: Asked, request: Write | Research | ChangePlan) -> None:
    earlier = [asked.unfinished.text] if asked.unfinished else []
    turn = _turn(asked, request, "\n".join([*earlier, asked.said.text]))
    # Try it now, so that a bad request is refused at once. Not if other work may change the thread
    # first.
    making = ""
    if not await asked.tx.scan(Turn, f"open:{asked.thread}"):
        making = _making(turn, await sketch_for(asked.tx, turn, asked.tx.now))
    await _queue(asked, turn, making)


def _making(turn: Turn, sketch: Sketch) -> str:
    """Said at once, so that a misreading shows before the work is waited for."""
    match outcome_of(turn, sketch):
        case "plan":
            return "a plan"
        case "post":
            return "one post"
        case "options":
            return f"{Write.model_validate(turn.request).options} options for one post"


@handler
async def post_exactly(asked: Asked, request: PostExactly) -> None:
    words, comment = asked.cut(request.words, longest=True), ""
    if request.first_comment:
        comment = asked.cut(request.first_comment, longest=True)
        if comment in words:
            # Both may end alike, as with the same link.
            words = asked.cut(request.words)
        if comment in words or words in comment:
            raise Question("I cannot tell the post from its first comment. Which words are which?")
    if not (await roster_of(asked.tx, asked.thread)).spots(request.networks, request.accounts):
        raise Question("Which network is that for?", "X", "LinkedIn", "Instagram", "Bluesky")
    if request.when:
        campaign = await asked.tx.find(Campaign, asked.thread)
        launch = campaign.launch if campaign else None
        timing = request.when.timing(Timing(zone=asked.by.zone), asked.said.at, launch)
        if timing.every or max(map(len, (timing.times, timing.days, timing.weekdays))) > 1:
            raise Question("Exact words go out once on each network. At which one time?")
    await _queue(asked, _turn(asked, request, words).but(comment=comment))


@handler
async def answer(asked: Asked, request: Ask) -> None:
    await queue_turn(asked.tx, _turn(asked, request, asked.said.text))
    await keep_material(asked)


@handler
async def rewrite(asked: Asked, request: Rewrite) -> None:
    # The instruction joins the brief, which is a source for claims, so it must be the author's own
    # words.
    instruction = quoted_from(request.instruction, asked.own_words) or asked.said.text
    turn = _turn(asked, request, instruction)
    posts = await thread_posts(asked.tx, asked.thread)
    is_busy = await asked.tx.scan(Turn, f"open:{asked.thread}")
    if posts and request.campaign and (await posts_meant(asked, request))[0].thread != asked.thread:
        raise Refused("I rewrite posts only in their own thread. Say that there.")
    if not (posts or is_busy):
        raise Refused("This thread has no posts. Say that in the campaign's own thread.")
    is_for_later = is_busy and not (posts and set(request.posts) <= {p.number for p in posts})
    chosen = [] if is_for_later else to_reword(posts, request)
    for post in chosen:
        changes.request_rewrite(post, turn.id, seen_version=post.version, by=asked.by)
    if await asked.may_change(request, "Rewrite", chosen, "New words need approval again."):
        await _queue(asked, turn.but(confirmed=[post.id for post in chosen if post.approved_by]))


@handler
async def stop_writing(asked: Asked, _: StopWriting) -> None:
    tx = asked.tx
    running = [plan for plan in await thread_plans(tx, asked.thread) if plan.state == "running"]
    waiting = [turn for turn in await tx.scan(Turn, f"open:{asked.thread}") if turn.request]
    if running:
        await plan_lifecycle.stop(tx, running[0].id, asked.by)
        await asked.note("stop", keys=[running[0].id])
    elif waiting:
        for turn in waiting:
            await drop(asked, turn)
    elif asked.is_exact and await queue_stop_again(tx, asked.arrival, asked.thread):
        await asked.say("I will stop as soon as I have read the message before this.")
    elif any(p.approved_by and not p.is_closed for p in await thread_posts(tx, asked.thread)):
        await hold(asked, Hold())
    elif going := [each for each in await thread_series(tx, asked.thread) if each.state == "on"]:
        for each in going:
            own = replace(asked, id=f"{asked.id}:{each.id}") if each != going[0] else asked
            await steer(own, each, SteerSeries(to="hold"))
    else:
        words = "Nothing is being written here, and this thread has no approved post to stop."
        await asked.say(words, PAUSE_EVERYTHING)


@handler
async def finish(asked: Asked, _: Finish) -> None:
    stopped = [
        plan for plan in await thread_plans(asked.tx, asked.thread) if plan.state == "stopped"
    ]
    if not stopped or await is_being_written(asked):
        raise Refused("No work was stopped here, so there is nothing to finish.")
    await plan_lifecycle.finish(asked.tx, stopped[-1].id, asked.by)
    await asked.note("finish", keys=[stopped[-1].id])
    await asked.say(
        "I am writing the missing posts, as they were planned.", about=stopped[-1].progress_view
    )


async def drop(asked: Asked, turn: Turn) -> None:
    """Cancels a turn. If the graph has begun on it, that work ends."""
    require_teammate(asked.by, turn.by.id)
    asked.tx.put(turn.but(state="done"))
    for post in await thread_posts(asked.tx, turn.thread):
        if post.rewriting == turn.id:
            await save_post(asked.tx, post.but(rewriting=None))
    await tell(asked.tx, turn.thread, Notice(id=turn.id, text="Cancelled, so I will not do this."))


def _turn(asked: Asked, request: Work, text: str) -> Turn:
    return Turn(
        id=asked.id,
        thread=asked.thread,
        by=asked.by,
        at=asked.said.at,
        kind="message",
        request=request,
        text=text,
        context=asked.said.context,
        pictures=asked.material.pictures,
        attempt=asked.attempt,
    )


async def _queue(asked: Asked, turn: Turn, making: str = "") -> None:
    await queue_turn(asked.tx, turn, making)
    await keep_material(asked)
    await asked.note("work")
