"""Turns a request into a series' plan, or a change to one. No model is called."""

from collections.abc import Sequence
from datetime import datetime, time

from copydesk.accounts.roster import Roster
from copydesk.calendar.slots import Timing
from copydesk.calendar.when import When
from copydesk.campaigns.campaign import require_brief_fits
from copydesk.campaigns.network_zones import timing_in_network_zone
from copydesk.campaigns.plans import PlannedPost
from copydesk.errors import Question, Refused
from copydesk.requests import ChangeSeries, SeriesPost
from copydesk.series.records import CHANGE, Series, SeriesPlan
from copydesk.series.rhythm import standing_rule, starts_later
from copydesk.text.passages import quoted_from
from copydesk.text.wording import shortened

MOST_POSTS = 6
TITLE = 60


def planned_posts(wanted: Sequence[SeriesPost], roster: Roster) -> list[PlannedPost]:
    posts = []
    for each in wanted or [SeriesPost()]:
        networks, names = (
            [each.network] if each.network else [],
            [each.account] * bool(each.account),
        )
        if not (spots := roster.spots(networks, names)):
            raise Question("Which network is that for?", "X", "LinkedIn", "Instagram", "Bluesky")
        shape = PlannedPost(
            network="",
            angle="",
            unknown_accounts=roster.unknown(names, networks),
            is_thread=each.as_thread,
            extras=each.extras,
            language=each.language,
            needs_picture=each.with_picture,
        )
        posts += [shape.but(**spot._asdict()) for spot in spots]
    if len(posts := list(dict.fromkeys(posts))) > MOST_POSTS:
        raise Refused(f"I draft up to {MOST_POSTS} posts at a time in a series. Ask for fewer.")
    return posts


def new_plan(
    title: str,
    brief: str,
    posts: Sequence[PlannedPost],
    when: When | None,
    base: Timing,
    now: datetime,
    address: str = "",
    best_hour: time | None = None,
) -> SeriesPlan:
    """`base` gives the zone, and whatever else of the timing the request leaves unsaid."""
    zones = {timing_in_network_zone(base, post.network, now).zone for post in posts}
    base = base.but(zone=zones.pop()) if len(zones) == 1 else base
    timing, assumed = _timing(when, base, now, best_hour, is_a_feed=bool(address))
    return SeriesPlan(
        title=shortened(title or address or brief, TITLE),
        brief=brief,
        posting_times=_posting_times(when, brief),
        posts=posts,
        timing=timing,
        address=address,
        assumed=assumed,
    )


def changed_plan(
    series: Series, change: ChangeSeries, said: str, roster: Roster, now: datetime
) -> SeriesPlan:
    plan = series.plan
    if series.repeats and (change.content or any(p.as_thread or p.extras for p in change.posts)):
        raise Refused(
            "A repeated post keeps its words. End it, and ask me to repeat the new version."
        )
    if change.address and not series.feed:
        raise Refused("Only a feed has an address. To watch one, ask me for that.")
    if change.when:
        base = plan.timing
        if change.when.replaces_days and not starts_later(base, now):
            base = base.but(start=None)
        timing, assumed = _timing(change.when, base, now, None, is_a_feed=bool(series.feed))
        plan = plan.but(timing=timing, assumed=assumed)
    if change.posts:
        following = roster.following(post.account for post in plan.posts)
        plan = plan.but(posts=planned_posts(change.posts, following))
    if change.content:
        require_brief_fits(brief := plan.brief + CHANGE + said)
        times = [*plan.posting_times, *_posting_times(change.when, brief)]
        plan = plan.but(brief=brief, posting_times=times)
    title = shortened(change.title, TITLE) or plan.title
    return plan.but(title=title, address=change.address or plan.address)


def _timing(
    when: When | None, base: Timing, now: datetime, best_hour: time | None, *, is_a_feed: bool
) -> tuple[Timing, list[str]]:
    if when and when.on and not (when.every or when.weekdays) and base.repeats:
        raise Question("Should every instalment move to that day? To move one, use its card.")
    timing = when.timing(base, now, None) if when else base
    if not is_a_feed:
        return standing_rule(timing, now, best_hour)
    if when and (when.start or when.end or when.for_days):
        raise Refused("I watch a feed from now until someone ends it. Ask me again with no dates.")
    if timing.days or timing.every == "hour":
        raise Question("On which weekdays, or at what time, should a new article's posts go out?")
    if timing.repeats or timing.times or timing.not_weekdays:
        return standing_rule(timing if timing.repeats else timing.but(every="day"), now, best_hour)
    return timing.but(minutes_after_approval=timing.minutes_after_approval or 0), []


def _posting_times(when: When | None, brief: str) -> list[str]:
    """Words that come twice may also be a fact."""
    words = when and quoted_from(when.words, [brief])
    return [words] if words and brief.count(words) == 1 else []
