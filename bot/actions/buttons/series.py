"""The buttons of a series or a feed: on its card, on Home, and under its questions."""

from typing import Literal

from bot.actions.buttons.replies import clicked, say_as
from bot.actions.series import steer
from bot.slack.buttons import Press
from bot.slack.verbs import Click, FormWanted, Submission, any_post, button, form
from bot.views.blocks import Block
from bot.views.series import change_series_form
from copydesk.access.members import Member
from copydesk.access.visibility import may_show
from copydesk.errors import Refused
from copydesk.posts import changes
from copydesk.posts.saving import save_posts
from copydesk.requests import SteerSeries
from copydesk.series import lifecycle
from copydesk.series.finding import open_posts
from copydesk.series.records import Series
from copydesk.store import StoreReader
from copydesk.text.wording import counted
from scheduler.feeds import floods


@button("series_approve")
async def approve(click: Click) -> None:
    series = await _series(click.tx, click.press, click.by)
    await lifecycle.approve(click.tx, series, seen_version=click.press.version, by=click.by)


@button("series_cancel", needs_its_brand=False)
async def cancel(click: Click) -> None:
    series = await _series(click.tx, click.press, click.by)
    if series.state != "proposed":
        raise Refused(f"That {series.noun} is already {series.standing}.")
    await lifecycle.end(click.tx, series, click.by)


@button("series_hold", stops=any_post, needs_its_brand=False)
async def hold(click: Click) -> None:
    await _steer(click, "hold")


@button("series_resume")
async def resume(click: Click) -> None:
    await _steer(click, "resume")


@button("series_end", needs_its_brand=False)
async def end(click: Click) -> None:
    await _steer(click, "end")


@button("series_now")
async def now(click: Click) -> list[str]:
    series = await _series(click.tx, click.press, click.by)
    if not series.feed and series.instalments != click.press.version:
        raise Refused("That one has been drafted already.")
    await lifecycle.hurry(click.tx, series, click.by)
    return ["I am reading it now. If it has anything new, you will see it in this channel."] * bool(
        series.feed and series.state == "on"
    )


@button("series_skip_rest", stops=any_post, needs_its_brand=False)
async def skip_the_rest(click: Click) -> list[str]:
    tx, series = click.tx, await _series(click.tx, click.press, click.by)
    if series.state != "ended":
        raise Refused(f"That {series.noun} has been resumed since. To skip a post, use its card.")
    posts = await open_posts(tx, series.id)
    skipped = [changes.skip(p, seen_version=p.version, by=click.by, now=tx.now) for p in posts]
    await save_posts(tx, [post.with_lesson(None) for post in skipped])
    return [f"I skipped {counted(len(posts), 'post')}."]


async def _change_form(wanted: FormWanted) -> Block:
    series = await _series(wanted.store, wanted.press, wanted.by)
    lifecycle.require_say(series, wanted.by)
    return change_series_form(wanted.press, series)


@form("series_change", opens=_change_form)
async def change(sent: Submission) -> None:
    series = await _series(sent.tx, sent.press, sent.by)
    words = f"Change {series.name}: {sent.required_words()}"
    await say_as(sent.tx, sent.id, series.thread, sent.by, words)


@button("flood_draft")
async def draft_an_article(click: Click) -> None:
    await floods.pick(click.tx, click.press.subject, click.press.seen, click.by)


@button("flood_skip")
async def skip_the_articles(click: Click) -> None:
    await floods.close(click.tx, click.press.subject, click.press.version, click.by)


async def _steer(click: Click, to: Literal["hold", "resume", "end"]) -> None:
    """The answer goes to the series' thread, so that its people learn of a click on Home."""
    series = await _series(click.tx, click.press, click.by)
    asked = clicked(click.tx, f"{click.id}:series", series.thread, click.by)
    await steer(asked, series, SteerSeries(to=to))


async def _series(reader: StoreReader, press: Press, by: Member) -> Series:
    """A Home tab can be older than its reader's leaving a private channel."""
    series = await reader.get(Series, press.subject)
    if not await may_show(reader, series.thread, by, [by.id]):
        raise Refused("That belongs to a channel that I cannot see you in.")
    return series
