"""Requests about a series, a repeated post or a watched feed that is already there."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta

from bot.actions.asked import Asked
from bot.actions.handlers import handler
from bot.actions.material import keep_material
from bot.actions.new_series import address_in
from copydesk.access.members import require_full_member
from copydesk.access.visibility import may_show
from copydesk.accounts.roster import roster_of
from copydesk.calendar.slots import day_name, instant, local_time
from copydesk.conversations.request_records import Done
from copydesk.errors import CHANGED_SINCE, Question, Refused
from copydesk.outbox.views import Choice, show
from copydesk.posts import changes
from copydesk.posts.saving import save_posts
from copydesk.requests import ChangeSeries, ShowSeries, SteerSeries
from copydesk.series import lifecycle
from copydesk.series.finding import open_posts, series_meant
from copydesk.series.planning import changed_plan
from copydesk.series.records import Series, SeriesList
from copydesk.text.wording import counted
from scheduler.pauses import holds


@handler
async def show_series(asked: Asked, _: ShowSeries) -> None:
    require_full_member(asked.by, "list the series and feeds")
    await asked.tx.find(SeriesList, asked.id)
    asked.tx.put(SeriesList(id=asked.id, at=asked.tx.now))
    await show(asked.tx, asked.id, asked.thread, "series_list", asked.id)


@handler
async def change_series(asked: Asked, request: ChangeSeries) -> None:
    tx = asked.tx
    series = await series_meant(tx, asked.thread, request.series, asked.by)
    if request.content and not await may_show(tx, asked.thread, series.thread):
        raise Refused("What is said here is private. Tell me in the thread where that began.")
    request = request.but(address=request.address and address_in(asked, request.address))
    roster = await roster_of(tx, series.thread)
    plan = changed_plan(series, request, asked.said.text, roster, tx.now)
    if plan == series.plan:
        raise Question(f"What should change about {series.name}?")
    series = await lifecycle.change(tx, series, plan, asked.by)
    if request.content:
        await keep_material(replace(asked, thread=series.thread))
    lines = [f"I changed {series.name}: {plan.lineup}, {series.rhythm}."]
    lines += ["Its brief now has what you said."] * request.content
    lines += [f"It now reads {plan.address}"] * bool(request.address)
    lines += ["Posts that are already drafted stay as they are."] * bool(series.instalments)
    await _done(asked, series, "change", *lines, _next(series))


@handler
async def steer_series(asked: Asked, request: SteerSeries) -> None:
    await steer(
        asked, await series_meant(asked.tx, asked.thread, request.series, asked.by), request
    )


async def steer(asked: Asked, series: Series, request: SteerSeries) -> None:
    match request.to:
        case "hold":
            await _hold(asked, series, request)
        case "resume":
            await _resume(asked, series, request)
        case "end":
            await _end(asked, series)
        case "skip the next":
            await _skip_next(asked, series, request)
        case "draft the next now":
            await lifecycle.hurry(asked.tx, series, asked.by)
            doing = "reading" if series.feed else "drafting the next instalment of"
            await asked.say(series.rest.words if series.rest else f"I am {doing} {series.name}.")


async def _hold(asked: Asked, series: Series, request: SteerSeries) -> None:
    until, doubt = _until(asked, series, request)
    ends = day_name(series.plan.timing.day_of(until)) if until else "further notice"
    if lifecycle.ends_sooner(series, until):
        posts = await lifecycle.posts_it_holds(asked.tx, series)
        warning = "Until you click, the longer hold stays in place."
        if not await asked.may_change(request, f"End the hold on {ends} for", posts, warning):
            return
    held = await lifecycle.hold(asked.tx, series, until, asked.by)
    also = f"So is what it has drafted: {counted(len(held), 'post')}. Approvals stay." * bool(held)
    sent = "It may be too late for one that had already been sent."
    late = sent * any(post.delivery.publication for post in held)
    words = f"⏸️ Until {ends}, {series.name} is on hold."
    await _done(asked, series, "hold", words, also, late, doubt)


def _until(asked: Asked, series: Series, request: SteerSeries) -> tuple[datetime | None, str]:
    """A bad date must not prevent the hold."""
    if not (day := request.until):
        return None, ""
    try:
        on = day.on(asked.today + timedelta(days=day.is_only_a_weekday))
    except Question as question:
        return None, f"The hold has no end date. {question}"
    until = instant(on, time(), series.plan.timing.zone)
    if until <= asked.tx.now:
        return None, f"The hold has no end date, as {day_name(on)} has begun."
    return until, ""


async def _resume(asked: Asked, series: Series, request: SteerSeries) -> None:
    tx = asked.tx
    posts = await lifecycle.posts_it_holds(tx, series)
    released = [changes.release(post, by=asked.by, now=tx.now) for post in posts]
    warning = f"Resuming {series.name} lets its approved posts go out at their times."
    if not await asked.may_change(request, "Release", posts, warning):
        return
    series = await lifecycle.resume(tx, series, asked.by)
    await holds.save_released(tx, released)
    also = f"I released {counted(len(posts), 'post')}." * bool(posts)
    await _done(asked, series, "resume", f"▶️ I resumed {series.name}.", also, _next(series))


async def _end(asked: Asked, series: Series) -> None:
    await lifecycle.end(asked.tx, series, asked.by)
    left = await open_posts(asked.tx, series.id)
    going = sum(bool(post.approved_by and not post.hold) for post in left)
    lines = [f"I ended {series.name}, and will draft no more of it."]
    if going:
        lines.append(f"{counted(going, 'approved post')} will still go out.")
    if len(left) > going:
        lines.append(f"{counted(len(left) - going, 'post')} will wait for a decision.")
    skip = Choice(label="Skip what is left", verb="series_skip_rest", subject=series.id)
    await _done(asked, series, "end", *lines, choices=[skip] * bool(left))


async def _skip_next(asked: Asked, series: Series, request: SteerSeries) -> None:
    """The next one to go out, which may be drafted already."""
    tx = asked.tx
    lifecycle.require_say(series, asked.by)
    coming = [post for post in await open_posts(tx, series.id) if not post.has_passed(tx.now)]
    if posts := [post for post in coming if post.thread == coming[0].thread]:
        if await asked.may_change(request, "Skip", posts, "They will not go out."):
            skipped = [
                changes.skip(p, seen_version=p.version, by=asked.by, now=tx.now) for p in posts
            ]
            await save_posts(tx, [post.with_lesson(None) for post in skipped])
            await asked.note("skip", posts)
            await asked.say(f"I skipped the next of {series.name}, which was for {posts[0].when}.")
        return
    if asked.previewed:
        # The preview's posts have gone, and nobody asked to skip the instalment after them.
        raise Refused(CHANGED_SINCE)
    at = await lifecycle.skip_next(tx, series, asked.by)
    words = f"I will leave out {local_time(at, series.plan.timing.zone)}."
    await _done(asked, series, "skip", words, _next(await tx.get(Series, series.id)))


async def take_back(asked: Asked, done: Done) -> str:
    tx, by, (id, what, version) = asked.tx, asked.by, done.keys
    series = await tx.get(Series, id)
    if what == "propose" and series.state == "proposed":
        await lifecycle.end(tx, series, by)
        return "I cancelled the plan."
    if series.version != int(version):
        raise Refused(f"That {series.noun} has changed again since. Use its card, or ask me again.")
    if what == "change" and series.earlier_plan:
        await lifecycle.change(tx, series, series.earlier_plan, by)
    elif what == "skip":
        await lifecycle.unskip_last(tx, series, by)
    elif what == "resume":
        await lifecycle.hold(tx, series, None, by)
    elif what == "end" and series.held_posts:
        raise Refused(
            f"That {series.noun} was on hold before. To have it back, ask me to resume it."
        )
    else:
        posts = await lifecycle.posts_it_holds(tx, series)
        await lifecycle.resume(tx, series, by)
        await holds.save_released(tx, [changes.release(p, by=by, now=tx.now) for p in posts])
    return f"I took that back. Now {series.name} is {(await tx.get(Series, id)).standing}."


async def _done(
    asked: Asked, series: Series, what: str, *lines: str, choices: Sequence[Choice] = ()
) -> None:
    version = (await asked.tx.get(Series, series.id)).version
    await asked.note("series", keys=[series.id, what, str(version)])
    await asked.say(" ".join(filter(None, lines)), *choices, about=series.id)


def _next(series: Series) -> str:
    at = series.next_at
    return f"The next to be drafted is for {local_time(at, series.plan.timing.zone)}." if at else ""
