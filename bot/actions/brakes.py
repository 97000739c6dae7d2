"""Requests that stop posts or let them go again: pause, hold and release.

Stopping needs no click.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time

from bot.actions.asked import PAUSE_EVERYTHING, Asked, names_of
from bot.actions.finding import open_posts_meant
from bot.actions.handlers import handler
from copydesk.brands.brand import has_brands
from copydesk.brands.naming import brand_meant
from copydesk.calendar.slots import instant, local_time
from copydesk.campaigns.campaign import Campaign
from copydesk.errors import Question, Refused
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.posts.selection import by_campaign
from copydesk.requests import Hold, Pause, Release
from copydesk.text.wording import counted, shortened
from scheduler.pauses import holds, pausing

_NAMED = 12


@handler
async def pause(asked: Asked, request: Pause) -> None:
    """A name that fits no brand pauses everything, which is the safe mistake."""
    tx = asked.tx
    brand = await brand_meant(tx, request.brand, asked.thread)
    only = brand.id if brand else ""
    remarks = await pausing.pause(tx, asked.id, asked.thread, asked.by, asked.said.at, only)
    if not remarks:
        await asked.note("pause", keys=[asked.id])
    if request.brand and not brand and await has_brands(tx):
        name = shortened(request.brand, 60)
        remarks.insert(0, f"I know no brand called “{name}”, so this is for everything.")
    if remarks:
        await asked.say(" ".join(remarks))


@handler
async def hold(asked: Asked, request: Hold) -> None:
    """Holds every post that it can, even if some of them cannot be held."""
    try:
        posts = await open_posts_meant(asked, request)
    except Question:
        raise
    except Refused as refusal:
        await asked.say(f"⚠️ I have held nothing. {refusal}", PAUSE_EVERYTHING)
        return
    until, doubt = await _until(asked, request)
    held, why_not = {}, []
    for post in posts:
        try:
            held[post.id] = changes.hold(post, until, by=asked.by, now=asked.tx.now)
        except Refused as refusal:
            why_not.append(str(refusal))
    if not held:
        await asked.say(f"⚠️ I have held nothing. {why_not[0]}", PAUSE_EVERYTHING)
        return
    ends = f"until {local_time(until, asked.by.zone)}" if until else "until further notice"
    others = [post for post in posts if post.id not in held]
    posts = [post for post in posts if post.id in held]
    sooner = [post for post in posts if post.hold and post.hold.outlasts(until)]
    if asked.previewed:
        await _may_end_sooner(asked, request, sooner, ends)
    at_once = sooner if asked.previewed else [post for post in posts if post not in sooner]
    if at_once:
        await save_posts(asked.tx, [held[post.id] for post in at_once])
        await asked.note("hold", at_once)
        lines = [f"⏸️ I am holding {names_of(at_once)} {ends}. Approvals and times stay.", doubt]
        if sent := [post for post in at_once if post.delivery.publication]:
            lines.append(f"It may be too late for {names_of(sent)}, which had already been sent.")
        if others:
            lines.append(f"I could not hold {names_of(others)}. {why_not[0]}")
        is_wide = request.every_campaign or any(post.thread != asked.thread for post in posts)
        if leaves_brands := is_wide and await has_brands(asked.tx):
            lines.append("Other brands' posts are not affected.")
        said = [" ".join(filter(None, lines)), *await _named_if_elsewhere(asked, at_once)]
        await asked.say("\n".join(said), *[PAUSE_EVERYTHING] * leaves_brands)
    if sooner and not asked.previewed:
        second = replace(asked, id=f"{asked.id}:sooner")
        await _may_end_sooner(second if at_once else asked, request, sooner, ends)


async def _named_if_elsewhere(asked: Asked, posts: Sequence[Post]) -> list[str]:
    """A line for each, soonest first, unless all of their cards are in this thread."""
    if all(post.thread == asked.thread for post in posts):
        return []
    soonest = sorted(posts, key=lambda post: post.at or asked.tx.now)[:_NAMED]
    lines = [
        f"• {shortened(name, 60)}: {post.name}, {post.when}"
        for name, own in await by_campaign(asked.tx, soonest)
        for post in own
    ]
    more = len(posts) - len(soonest)
    return lines + [f"And {more:,} more. To see them, ask me for a list."] * bool(more)


async def _may_end_sooner(asked: Asked, request: Hold, posts: Sequence[Post], ends: str) -> None:
    """Shortening a hold lets posts go out earlier, so it is previewed like a release."""
    await asked.may_go_on(
        request,
        f"Hold {counted(len(posts), 'post')} only {ends}",
        [f"{post.name}, {post.when}" for post in posts],
        posts,
        warning="Until you click, the longer hold stays in place.",
    )


async def _until(asked: Asked, request: Hold) -> tuple[datetime | None, str]:
    """When the hold ends, or why it has no end. A bad date must not prevent the hold."""
    if not (request.until or request.time):
        return None, ""
    campaign = await asked.tx.find(Campaign, asked.thread)
    try:
        launch = campaign.launch if campaign else None
        day = request.until.on(asked.today, launch) if request.until else asked.today
    except Question as question:
        return None, f"The hold has no end date. {question}"
    until = instant(day, request.time or time(), asked.by.zone)
    if until <= asked.tx.now and request.until and request.until.is_only_a_weekday:
        day = request.until.but(weeks=1).on(asked.today)
        until = instant(day, request.time or time(), asked.by.zone)
    if until <= asked.tx.now:
        return None, f"The hold has no end date, as {local_time(until, asked.by.zone)} has passed."
    return until, ""


@handler
async def release(asked: Asked, request: Release) -> None:
    posts = [post for post in await open_posts_meant(asked, request) if post.hold]
    if not posts:
        paused = await pausing.what_is_paused(asked.tx, asked.thread)
        also = f" {paused} is paused, which an approver ends with “resume”."
        raise Refused("None of those is on hold." + also * bool(paused))
    released = [changes.release(post, by=asked.by, now=asked.tx.now) for post in posts]
    warning = (
        "Approved posts will go out at their times. I will ask about any whose time has passed."
    )
    if await asked.may_change(request, "Release", posts, warning):
        await holds.save_released(asked.tx, released)
        await asked.note("release", posts)
        said = [f"▶️ I released {names_of(posts)}.", *await _named_if_elsewhere(asked, posts)]
        await asked.say("\n".join(said))
