"""Requests that propose a series, a repeated post or a watched feed. Each ends in a plan's card."""

from collections.abc import Sequence
from datetime import time
from zoneinfo import ZoneInfo

from bot.actions.asked import Asked
from bot.actions.handlers import handler
from bot.actions.material import keep_material
from copydesk.access.members import require_full_member
from copydesk.accounts.roster import roster_of
from copydesk.calendar.slots import Timing
from copydesk.campaigns.campaign import Campaign, open_campaign
from copydesk.campaigns.plans import PlannedPost
from copydesk.checks.sources import brief_of
from copydesk.errors import Question, Refused
from copydesk.kit.history import last_change
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import thread_posts
from copydesk.requests import RepeatPost, Request, StartSeries, WatchFeed
from copydesk.results.performance import performance_for
from copydesk.series import lifecycle
from copydesk.series.planning import new_plan, planned_posts
from copydesk.series.records import Feed, Repeated, Series, SeriesPlan
from copydesk.series.rhythm import end_of_day
from copydesk.store import Store
from copydesk.text.passages import quoted_from

_LONGEST_ADDRESS = 1000


@handler
async def start_series(asked: Asked, request: StartSeries) -> None:
    campaign = await _campaign(asked)
    posts = planned_posts(request.posts, await roster_of(asked.tx, asked.thread))
    # "Keep these going" leans on what the thread has asked for.
    brief = "\nNow asked: ".join(filter(None, [campaign.brief, _words(asked)]))
    base = Timing(zone=asked.by.zone)
    now, hour = asked.tx.now, asked.best_hour
    plan = new_plan(request.title, brief, posts, request.when, base, now, best_hour=hour)
    since = campaign.kit_change if campaign.brief else await last_change(asked.tx)
    await _propose(asked, _series(asked, plan, since))


@handler
async def watch_feed(asked: Asked, request: WatchFeed) -> None:
    await _campaign(asked)
    tx, address = asked.tx, address_in(asked, request.address)
    posts = planned_posts(request.posts, await roster_of(tx, asked.thread))
    base = Timing(zone=asked.by.zone)
    plan = new_plan(
        request.title, _words(asked), posts, request.when, base, tx.now, address, asked.best_hour
    )
    series = _series(asked, plan, await last_change(tx))
    await _propose(asked, series.but(feed=Feed(url=address, look_at=tx.now)))


@handler
async def repeat_post(asked: Asked, request: RepeatPost) -> None:
    tx, campaign = asked.tx, await _campaign(asked)
    post = None if request.words else await _post_meant(asked, request.post)
    roster = await roster_of(tx, asked.thread)
    spots = roster.spots(request.networks, request.accounts)
    unknown = roster.unknown(request.accounts, request.networks)
    shape = PlannedPost(network="", angle="", unknown_accounts=unknown)
    posts = [shape.but(**spot._asdict()) for spot in spots]
    if request.words:
        words = Draft(text=asked.cut(request.words, longest=True), pictures=asked.material.pictures)
        if not posts:
            raise Question("Which network is that for?", "X", "LinkedIn", "Instagram", "Bluesky")
        plan = new_plan(
            "",
            words.text,
            posts,
            request.when,
            Timing(zone=asked.by.zone),
            tx.now,
            best_hour=asked.best_hour,
        )
        repeats = Repeated(words=words, word_for_word=True, briefed_on=asked.today)
        series = _series(asked, plan, await last_change(tx))
    elif post:
        if not (unknown or post.account):
            shape = shape.but(unknown_accounts=post.unknown_accounts)
        posts = posts or [shape.but(network=post.network, account=post.account)]
        posts = [each.but(is_thread=post.is_thread, extras=post.extras.kinds) for each in posts]
        base, brief = _as_the_post(asked, post), await brief_of(tx, post)
        title = campaign.title or post.text
        plan = new_plan(title, brief, posts, request.when, base, tx.now, best_hour=asked.best_hour)
        words = post.approved_words.but(alt=post.alt, gloss=post.gloss)
        repeats = Repeated(
            words=words, word_for_word=post.word_for_word, briefed_on=campaign.briefed_on
        )
        # The post itself is the first of them.
        done = end_of_day(post.at or tx.now, plan.timing)
        series = _series(asked, plan, campaign.kit_change).but(done_up_to=done)
    await _propose(asked, series.but(repeats=repeats, plan=plan.but(posting_times=())))


async def best_hour_for(store: Store, place: str, wanted: Sequence[Request]) -> time | None:
    """It reads half a year of posts, so it comes before the requests' transaction."""
    new = [each for each in wanted if isinstance(each, StartSeries | WatchFeed | RepeatPost)]
    if all(each.when and each.when.times for each in new):
        return None
    effects = (await performance_for(store, place, store.clock())).effects
    return next((time.fromisoformat(e.trait) for e in effects if e.factor == "hour"), None)


def address_in(asked: Asked, address: str) -> str:
    """Only an address that the author typed is fetched, and never one that a model made up."""
    own_words = asked.own_words or [asked.said.text]
    bare = address.removeprefix("https://").removeprefix("http://").rstrip("/")
    typed = quoted_from(address, own_words) or quoted_from(bare, own_words)
    if not typed or len(typed) > _LONGEST_ADDRESS:
        raise Question("What is the address of its feed, or of the site?")
    return typed


async def _campaign(asked: Asked) -> Campaign:
    require_full_member(asked.by, "start a series or watch a feed")
    await open_campaign(asked.tx, asked.thread, asked.by, asked.said.at)
    return await asked.tx.get(Campaign, asked.thread)


async def _post_meant(asked: Asked, number: int | None) -> Post:
    posts = await thread_posts(asked.tx, asked.thread)
    if not posts:
        raise Refused("This thread has no post to repeat. Say that in the post's own thread.")
    fitting = [p for p in posts if (p.number == number if number else p.state != "skipped")]
    if len(fitting) != 1:
        raise Question("Which post should I repeat?", *(f"Post {p.number}" for p in posts[:4]))
    return fitting[0]


def _as_the_post(asked: Asked, post: Post) -> Timing:
    """It keeps the post's day and time, unless others are named."""
    at = post.planned_at or post.at
    timing = Timing(zone=post.zone)
    if at and post.minutes_after_approval is None:
        timing = timing.but(
            times=[at.astimezone(ZoneInfo(post.zone)).time().replace(second=0, microsecond=0)]
        )
    return timing.but(start=timing.day_of(at or asked.tx.now))


def _words(asked: Asked) -> str:
    """With the message that it completes."""
    return "\n".join([*([asked.unfinished.text] if asked.unfinished else []), asked.said.text])


def _series(asked: Asked, plan: SeriesPlan, kit_change: int) -> Series:
    return Series(
        id=asked.id,
        thread=asked.thread,
        owner=asked.by,
        began_at=asked.tx.now,
        plan=plan,
        kit_change=kit_change,
    )


async def _propose(asked: Asked, series: Series) -> None:
    await lifecycle.propose(asked.tx, series)
    await keep_material(asked)
    await asked.note("series", keys=[series.id, "propose", "1"])
