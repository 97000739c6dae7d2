"""What people do to a series. Each change sets its alarm, and the timer works out what follows."""

from contextlib import suppress
from datetime import datetime

from copydesk.access.members import Member, require_full_member, require_owner_or_approver
from copydesk.accounts.roster import roster_of
from copydesk.brands.belonging import brand_id_of
from copydesk.errors import Refused
from copydesk.outbox.views import show
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.series.finding import open_posts, series_shown_to
from copydesk.series.records import MOST_WAITING, Feed, Series, SeriesPlan, save_series
from copydesk.series.rhythm import end_of_day, next_time
from copydesk.series.waiting import unanswered
from copydesk.store import Transaction

MOST_IN_A_BRAND = 30


async def propose(tx: Transaction, series: Series) -> None:
    brand, standing = await brand_id_of(tx, series.thread), await tx.scan(Series, "standing")
    if sum([await brand_id_of(tx, each.thread) == brand for each in standing]) >= MOST_IN_A_BRAND:
        raise Refused(f"A brand can have {MOST_IN_A_BRAND} series and feeds. End one first.")
    for other in await series_shown_to(tx, series.thread):
        if _as_asked(other.plan) == _as_asked(series.plan) and other.repeats == series.repeats:
            raise Refused(f"You already have that: {other.name} is {other.standing}.")
    await _save(tx, series, version=1)
    await show(tx, series.id, series.thread, "series", series.id)


def _as_asked(plan: SeriesPlan) -> object:
    return plan.address or (plan.brief, plan.timing), plan.posts


async def approve(tx: Transaction, series: Series, *, seen_version: int, by: Member) -> None:
    require_say(series, by)
    if series.state != "proposed":
        raise Refused(f"That {series.noun} is already {series.standing}.")
    if series.version != seen_version:
        raise Refused("This plan changed after you saw it. Please read it again.")
    await _save(tx, series, state="on", approved_by=by.id)


async def change(tx: Transaction, series: Series, plan: SeriesPlan, by: Member) -> Series:
    require_say(series, by)
    _require_standing(series)
    feed, done = series.feed, series.done_up_to
    if feed and plan.address != series.plan.address:
        kept = feed.model_dump(include={"queue", "flood"})
        is_on = series.state != "proposed"
        since = feed.first_read_at if is_on else None
        feed = Feed(url=plan.address, look_at=tx.now, first_read_at=since, asks_first=is_on, **kept)
    if done and plan.timing != series.plan.timing:
        # Otherwise a later hour would bring a second instalment on a day that has one.
        done = end_of_day(done, series.plan.timing)
    return await _save(tx, series, plan=plan, earlier_plan=series.plan, feed=feed, done_up_to=done)


async def hold(tx: Transaction, series: Series, until: datetime | None, by: Member) -> list[Post]:
    """Any full member may. Its posts are held too, and are returned."""
    require_full_member(by, "hold a series or a feed")
    _require_begun(series)
    if ends_sooner(series, until) and series.stopped_by != by.id:
        require_say(series, by)
    held = []
    for post in await open_posts(tx, series.id):
        if not post.hold or post.id in series.held_posts:
            with suppress(Refused):
                held.append(changes.hold(post, until, by=by, now=tx.now))
    await save_posts(tx, held)
    await _save(
        tx,
        series,
        state="held",
        # Holding it again must not give the right to end someone else's hold.
        stopped_by=series.stopped_by or by.id,
        held_until=until,
        held_posts=[post.id for post in held],
        rest=None,
    )
    return held


def ends_sooner(series: Series, until: datetime | None) -> bool:
    is_no_sooner = not until or (series.held_until and series.held_until <= until)
    return series.state == "held" and not is_no_sooner


async def posts_it_holds(tx: Transaction, series: Series) -> list[Post]:
    posts = [await tx.get(Post, id) for id in series.held_posts]
    return [post for post in posts if post.hold and not post.is_closed]


async def resume(tx: Transaction, series: Series, by: Member) -> Series:
    """After a hold, a rest or its end. The caller releases its posts."""
    if not (series.state == "held" and series.stopped_by == by.id):
        require_say(series, by)
    if not series.approved_by:
        raise Refused(f"That {series.noun} has not been approved. Use its card, or ask me again.")
    if series.state == "on" and not series.rest:
        raise Refused(f"That {series.noun} is already running.")
    is_full = len(await unanswered(tx, series, afresh=True)) >= MOST_WAITING
    if (rest := series.rest) and rest.cause in ("pause", "brand", "budget"):
        raise Refused(rest.words)
    if rest and rest.cause == "unanswered" and is_full:
        raise Refused("Its drafts are still waiting. Approve or skip one, and it goes on.")
    if rest and rest.cause == "owner":
        series = series.but(owner=by)
    if rest and rest.cause == "account":
        roster = await roster_of(tx, series.thread)
        ids = {account.id for account in roster.accounts}
        posts = [
            post
            if post.account and post.account.id in ids
            else post.but(account=roster.usual(post.network))
            for post in series.plan.posts
        ]
        series = series.but(plan=series.plan.but(posts=[*dict.fromkeys(posts)]))
    if series.feed and series.state != "on":
        series = series.but(feed=series.feed.but(asks_first=True, look_at=tx.now))
    going = series.but(state="on", stopped_by="", held_until=None, held_posts=(), rest=None)
    # A hold must be able to end, even if only its last instalment is left.
    if not (going.feed or series.state == "held" or next_time(going, tx.now)):
        raise Refused(f"That {series.noun} has no dates left. Ask me for a new one.")
    return await _save(tx, going)


async def end(tx: Transaction, series: Series, by: Member) -> None:
    require_say(series, by)
    _require_standing(series)
    await _save(tx, series, state="ended", stopped_by=by.id, held_until=None, rest=None)


async def skip_next(tx: Transaction, series: Series, by: Member) -> datetime:
    """Leaves out the next one that has not been drafted, and returns its time."""
    require_say(series, by)
    _require_begun(series)
    if series.feed or not (at := next_time(series, tx.now)):
        raise Refused("Nothing is planned that I could skip. To skip a draft, use its card.")
    await _save(tx, series, left_out=[*(t for t in series.left_out if t > tx.now), at])
    return at


async def unskip_last(tx: Transaction, series: Series, by: Member) -> None:
    require_say(series, by)
    if series.left_out[-1] <= max(tx.now, series.done_up_to or tx.now):
        raise Refused("It is too late to bring that one back. Ask me for a single post instead.")
    await _save(tx, series, left_out=series.left_out[:-1])


async def hurry(tx: Transaction, series: Series, by: Member) -> None:
    """Drafts the next instalment, or reads the feed, without waiting for its time."""
    require_say(series, by)
    if series.state != "on" and not (series.feed and series.state == "proposed"):
        raise Refused(f"That {series.noun} is {series.standing}.")
    if series.feed:
        await save_series(tx, series.but(feed=series.feed.but(look_at=tx.now), alarm=tx.now))
    else:
        await save_series(tx, series.but(is_wanted_now=True, alarm=tx.now))


def require_say(series: Series, by: Member) -> None:
    require_full_member(by, "decide about a series or a feed")
    require_owner_or_approver(by, series.owner.id)


def _require_standing(series: Series) -> None:
    if series.state == "ended":
        raise Refused(f"That {series.noun} has ended.")


def _require_begun(series: Series) -> None:
    _require_standing(series)
    if series.state == "proposed":
        raise Refused(f"That {series.noun} has not begun: its plan is waiting for approval.")


async def _save(tx: Transaction, series: Series, /, **changed: object) -> Series:
    series = series.but(**{"version": series.version + 1, "alarm": tx.now} | changed)
    has_a_next = not series.feed and series.state != "ended"
    series = series.but(next_at=next_time(series, tx.now) if has_a_next else None)
    await save_series(tx, series)
    return series
