"""Keeping posts from going out, and letting them go again. A brake never waits for a click."""

from datetime import datetime, time

from bot.actions.asked import PAUSE_EVERYTHING, Asked, names_of
from bot.actions.finding import open_posts_meant
from copydesk import post_changes
from copydesk.calendar import save_posts
from copydesk.campaigns import Campaign
from copydesk.errors import Question, Refused
from copydesk.requests import Hold, Pause, Release
from copydesk.slots import instant, local_time
from scheduler import holds, pausing


async def pause(asked: Asked, _: Pause) -> None:
    if remarks := await pausing.pause(asked.tx, asked.id, asked.thread, asked.by, asked.said.at):
        await asked.say(" ".join(remarks))
    else:
        await asked.note("pause", keys=[asked.id])


async def hold(asked: Asked, request: Hold) -> None:
    try:
        posts = await open_posts_meant(asked, request)
    except Question:
        raise
    except Refused as refusal:
        await asked.say(f"⚠️ I have held nothing. {refusal}", PAUSE_EVERYTHING)
        return
    until, doubt = await _until(asked, request)
    now = asked.tx.now
    await save_posts(asked.tx, [post_changes.hold(p, until, by=asked.by, now=now) for p in posts])
    await asked.note("hold", posts)
    ends = f"until {local_time(until, asked.by.zone)}" if until else "until someone releases them"
    lines = [f"⏸️ I am holding {names_of(posts)} {ends}. Approvals and times stay.", doubt]
    if sent := [post for post in posts if post.publication]:
        lines.append(f"It may be too late for {names_of(sent)}, which had already been sent.")
    await asked.say(" ".join(filter(None, lines)))


async def _until(asked: Asked, request: Hold) -> tuple[datetime | None, str]:
    """An end that makes no sense leaves the hold open, and does not stop it."""
    if not (request.until or request.time):
        return None, ""
    campaign = await asked.tx.find(Campaign, asked.thread)
    try:
        launch = campaign.launch if campaign else None
        day = request.until.on(asked.today, launch) if request.until else asked.today
    except Question as question:
        return None, f"I set no end. {question}"
    until = instant(day, request.time or time(), asked.by.zone)
    if until <= asked.tx.now and request.until and request.until.is_only_a_weekday:
        day = request.until.but(weeks=1).on(asked.today)
        until = instant(day, request.time or time(), asked.by.zone)
    if until <= asked.tx.now:
        return None, f"I set no end, as {local_time(until, asked.by.zone)} has passed."
    return until, ""


async def release(asked: Asked, request: Release) -> None:
    posts = [post for post in await open_posts_meant(asked, request) if post.hold]
    if not posts:
        paused = " Everything is paused, which an approver ends with “resume”."
        raise Refused(
            "None of those is on hold." + paused * bool(await pausing.current_pause(asked.tx))
        )
    released = [post_changes.release(post, by=asked.by, now=asked.tx.now) for post in posts]
    warning = (
        "Approved posts will go out at their times. I will ask about any whose time has passed."
    )
    if await asked.may_change(request, "Release", posts, warning):
        await holds.save_released(asked.tx, released)
        await asked.note("release", posts)
        await asked.say(f"▶️ I released {names_of(posts)}.")
