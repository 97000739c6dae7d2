"""Applies a change to a waiting plan, and says what differs. What was not mentioned stays."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import cycle, zip_longest
from zoneinfo import ZoneInfo

from copydesk.campaigns import require_posts_fit
from copydesk.errors import Question, Refused
from copydesk.lineups import Sketch, implied_count, sketch_of, times_of
from copydesk.networks import NETWORKS
from copydesk.plans import Outline, Plan, PlannedPost
from copydesk.requests import ChangePlan, PlannedPostChange, Write
from copydesk.slots import Timing, day_name, instant
from copydesk.when import When
from copydesk.wording import listed

_CHANGES_SHOWN = 12


def changed(plan: Plan, change: ChangePlan, now: datetime) -> Sketch:
    before = plan.outline
    today = now.astimezone(ZoneInfo(before.timing.zone)).date()
    launch = before.launch
    days = timedelta(days=change.later_by_days or 0)
    if change.launch:
        launch = change.launch.near(before.launch or today, today, before.launch, None)
        days = launch - (before.launch or launch)
    elif launch:
        launch += days
    posts = [
        _shifted(post.but(timing=post.timing or before.timing), days, now) for post in before.posts
    ]
    posts = _each_changed(posts, change.posts, plan.first_number, now, launch)
    timing = _later(before.timing, days)
    if change.when:
        timing = change.when.timing(timing, now, launch)
        posts = [_retimed(post, change.when, now, launch) for post in posts]
    elif change.launch and not before.launch:
        posts = [post.but(at=None, timing=Timing(zone=timing.zone)) for post in posts]
    posts, networks = _on_networks(posts, change)
    is_a_rule = change.when and timing.repeats and (change.when.end or change.when.for_days)
    count = change.count
    if count is None and is_a_rule:
        count = implied_count(timing, networks, now)
    if change.groups or (not before.posts and (count or change.add_networks)):
        is_split = change.groups and all(group.count for group in change.groups)
        total = count or (None if is_split else len(posts))
        asked = Write(count=total, networks=networks, groups=change.groups)
        fresh = sketch_of(asked, timing, now, launch).outline.posts
        posts = [
            old.but(network=new.network, timing=new.timing, at=None) if old else new
            for new, old in zip_longest(fresh, posts[: len(fresh)])
        ]
    elif count is not None:
        posts = _counted(posts, count, networks)
    style = {"language": change.language or None, "is_thread": change.as_threads}
    style["needs_picture"] = change.with_pictures
    posts = [post.but(**{k: v for k, v in style.items() if v is not None}) for post in posts]
    times_of(posts, now)
    settled = {
        "count": count is not None or change.groups,
        "networks": change.add_networks or change.drop_networks or change.groups,
        "dates": change.when and timing.names_days,
    }
    assumed = [name for name in before.assumed if not settled[name]]
    outline = before.but(posts=posts, timing=timing, launch=launch, assumed=assumed)
    return Sketch(outline=outline, rethink=change.content or not before.posts)


def _later(timing: Timing, by: timedelta) -> Timing:
    start, end = (day and day + by for day in (timing.start, timing.end))
    weekdays = sorted((day + by.days) % 7 for day in timing.weekdays)
    return timing.but(start=start, end=end, days=[d + by for d in timing.days], weekdays=weekdays)


def _shifted(post: PlannedPost, by: timedelta, now: datetime) -> PlannedPost:
    if not (by and post.timing and post.at):
        return post
    local = post.at.astimezone(ZoneInfo(post.timing.zone))
    at = instant(local.date() + by, local.time(), post.timing.zone)
    if at <= now:
        raise Question(
            f"That puts a post on {day_name(local + by)}, which has passed. When instead?"
        )
    return post.but(at=at, timing=_later(post.timing, by))


def _retimed(post: PlannedPost, when: When, now: datetime, launch: date | None) -> PlannedPost:
    if not post.timing:
        return post
    timing = when.timing(post.timing, now, launch)
    is_only_the_time = timing.but(
        times=post.timing.times, times_were_chosen=False
    ) == post.timing.but(times_were_chosen=False)
    if post.at and is_only_the_time and len(timing.times) == 1 >= len(post.timing.times):
        at = instant(post.at.astimezone(ZoneInfo(timing.zone)).date(), timing.times[0], timing.zone)
        return post.but(timing=timing, at=at if at > now else None)
    return post if timing == post.timing else post.but(timing=timing, at=None)


def _each_changed(
    posts: Sequence[PlannedPost],
    changes: Sequence[PlannedPostChange],
    first_number: int,
    now: datetime,
    launch: date | None,
) -> list[PlannedPost]:
    by_number = dict(enumerate(posts, first_number))
    for change in changes:
        if not (post := by_number.get(change.number)):
            raise Refused(f"The plan has no post {change.number}.")
        post = post.but(network=change.network or post.network)
        if change.when and post.timing:
            post = _on_its_own_day(post, post.timing, change.when, now, launch)
        by_number[change.number] = post
    dropped = {change.number for change in changes if change.drop}
    return [post for number, post in by_number.items() if number not in dropped]


def _on_its_own_day(
    post: PlannedPost, rule: Timing, when: When, now: datetime, launch: date | None
) -> PlannedPost:
    zone = ZoneInfo(rule.zone)
    own = rule
    if post.at:
        local = post.at.astimezone(zone)
        own = Timing(zone=rule.zone, days=[local.date()], times=[local.time()])
        if len(when.on) == 1:
            day = when.on[0].near(local.date(), now.astimezone(zone).date(), launch, None)
            own, when = own.but(days=[day]), when.but(on=(), words="")
    return post.but(timing=when.timing(own, now, launch), at=None)


def _on_networks(
    posts: list[PlannedPost], change: ChangePlan
) -> tuple[list[PlannedPost], list[str]]:
    used = list(dict.fromkeys(post.network for post in posts))
    networks = [
        n for n in dict.fromkeys([*used, *change.add_networks]) if n not in change.drop_networks
    ]
    if posts and not networks:
        raise Question("That leaves no network to post on. Which ones should I use?")
    new = [network for network in networks if network not in used]
    if new and not set(used) & set(change.drop_networks):
        # They are shared out afresh, and there are more of them only if a network would get none.
        posts = _counted(posts, max(len(posts), len(networks)) if posts else 0, networks)
        return [post.but(network=n) for post, n in zip(posts, cycle(networks))], networks
    takers = cycle(new or networks)
    return [p if p.network in networks else p.but(network=next(takers)) for p in posts], networks


def _counted(posts: list[PlannedPost], count: int, networks: Sequence[str]) -> list[PlannedPost]:
    require_posts_fit(count)
    posts = posts[:count]
    while 0 < len(posts) < count:
        used = [post.network for post in posts]
        network = min(networks, key=used.count)
        like = next((post for post in reversed(posts) if post.network == network), posts[-1])
        timing = like.timing
        if timing and len(timing.days) == 1:
            timing = timing.but(days=(), start=timing.days[0] + timedelta(days=1))
        posts.append(like.but(network=network, angle="", wish="", at=None, timing=timing))
    return posts


def differences(before: Outline, after: Outline, first_number: int) -> list[str]:
    lines = []
    if len(before.posts) != len(after.posts):
        lines.append(f"Posts: {len(before.posts)} → {len(after.posts)}")
    if after.launch and after.launch != before.launch:
        lines.append(f"Launch: {day_name(after.launch)}")
    lines += [
        f"{label}: {new}"
        for label, old, new in (
            ("Goal", before.goal, after.goal),
            ("Audience", before.audience, after.audience),
        )
        if old != new
    ]
    # A post is known by its angle, since dropping or moving one renumbers others.
    angles = {post.angle for post in after.posts}
    by_angle = {post.angle: post for post in before.posts}
    is_distinct = len(by_angle) == len(before.posts)
    for position, new in enumerate(after.posts):
        in_place = before.posts[position] if position < len(before.posts) else None
        old = by_angle.get(new.angle) if is_distinct else in_place
        old = old or (in_place if in_place and in_place.angle not in angles else None)
        if old and (what := _difference(old, new, before, after)):
            lines.append(f"Post {first_number + position}: {what}")
    if len(lines) > _CHANGES_SHOWN:
        lines[_CHANGES_SHOWN:] = [f"And {len(lines) - _CHANGES_SHOWN} more posts"]
    return lines


def _difference(old: PlannedPost, new: PlannedPost, before: Outline, after: Outline) -> str:
    pairs = [
        (NETWORKS[old.network].name, NETWORKS[new.network].name),
        (before.when(old), after.when(new)),
    ]
    notes = {
        "a new angle": old.angle != new.angle,
        f"in {new.language}": old.language != new.language,
        "a thread" if new.is_thread else "not a thread": old.is_thread != new.is_thread,
        "a picture" if new.needs_picture else "no picture": old.needs_picture != new.needs_picture,
    }
    return listed(
        [
            *(f"{a} → {b}" for a, b in pairs if a != b),
            *(note for note, holds in notes.items() if holds),
        ]
    )
