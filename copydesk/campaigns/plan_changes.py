"""Applies a change to a waiting plan. What was not mentioned stays."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import cycle, zip_longest
from zoneinfo import ZoneInfo

from copydesk.accounts.records import Account
from copydesk.accounts.roster import Roster
from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import Timing, day_name, instant
from copydesk.calendar.when import When
from copydesk.campaigns.campaign import require_posts_fit
from copydesk.campaigns.plans import Outline, Plan, PlannedPost
from copydesk.campaigns.sketches import Sketch, implied_count, sketch_of
from copydesk.errors import Question, Refused
from copydesk.requests import ChangePlan, Group, PlannedPostChange, Write
from copydesk.text.extras import changed_kinds


def changed(plan: Plan, change: ChangePlan, now: datetime, roster: Roster) -> Sketch:
    before = plan.outline
    launch, days = _new_launch(before, change, before.timing.day_of(now))
    # A plan from format 1 has one timing, and no time for each post.
    posts = _dated([post.but(timing=post.timing or before.timing) for post in before.posts], now)
    timing, posts = _shifted(before.timing, posts, days, now)
    if change.when:
        timing = change.when.timing(timing, now, launch)
        posts = [_retimed(post, change.when, timing, now, launch) for post in posts]
    elif change.launch and not before.launch and "dates" in before.assumed:
        # Days that the planner chose give way to the launch.
        posts = [post.but(at=None, timing=timing) for post in posts]
    if change.posts:
        posts = _each_changed(
            _dated(posts, now), change.posts, plan.first_number, now, launch, roster
        )
    named = [each for name in change.accounts for each in roster.called(name, _used(posts))]
    if new := [each.network for each in named if each.network not in _used(posts)]:
        change = change.but(add_networks=[*change.add_networks, *new])
    is_ahead = bool(launch and launch >= timing.day_of(now))
    around_a_launch = is_ahead and is_open(timing) and not timing.start
    posts, networks = _on_networks(posts, change, around_a_launch)
    is_a_rule = change.when and timing.repeats and (change.when.end or change.when.for_days)
    count = change.count
    if count is None and is_a_rule and posts:
        count = implied_count(timing, networks, now)
    if count is None and _only_set_times(change.groups, _used(posts)):
        for group in change.groups:
            posts = [
                _retimed(post, group.when, timing, now, launch)
                if group.when and post.network in group.networks
                else post
                for post in posts
            ]
    elif change.groups or (not before.posts and (count or change.add_networks)):
        posts = _regrouped(posts, change.groups, count, networks, timing, now, launch, roster)
        if any(group.when and group.when.replaces_days for group in change.groups):
            timing = Timing(zone=timing.zone)
    elif count is not None:
        added = [network for network in change.add_networks if network in networks]
        posts = _counted(posts, count, added or networks, around_a_launch)
    posts = _on_accounts(posts, named, roster)
    if unknown := roster.unknown(change.accounts, _used(posts)):
        posts = [post.but(unknown_accounts=unknown) for post in posts]
    if change.extra_posts:
        posts = _with_more(_dated(posts, now), change.extra_posts, timing, now, launch, roster)
    style = {"language": change.language or None, "is_thread": change.as_threads}
    style["needs_picture"] = change.with_pictures
    posts = [post.but(**{k: v for k, v in style.items() if v is not None}) for post in posts]
    posts = [_with_extras_changed(post, change) for post in posts]
    # A plan may have waited until some of its dates passed.
    stale = {post.timing for post in posts if post.at and post.at <= now}
    posts = [post.but(at=None) if post.timing in stale else post for post in posts]
    times_of(posts, now)
    settled = {
        "count": count is not None or change.groups or change.extra_posts,
        "networks": change.add_networks or change.drop_networks or change.groups,
        "dates": (change.when and timing.names_days) or any(g.when for g in change.groups),
    }
    assumed = [name for name in before.assumed if not settled[name]]
    outline = before.but(posts=posts, timing=timing, launch=launch, assumed=assumed)
    return Sketch(outline=outline, rethink=change.content or not before.posts)


def _with_extras_changed(post: PlannedPost, change: ChangePlan | PlannedPostChange) -> PlannedPost:
    return post.but(extras=changed_kinds(post.extras, change.add_extras, change.drop_extras))


def _used(posts: Sequence[PlannedPost]) -> list[str]:
    return list(dict.fromkeys(post.network for post in posts))


def _on_accounts(
    posts: Sequence[PlannedPost], named: Sequence[Account], roster: Roster
) -> list[PlannedPost]:
    """The named accounts take turns on their networks. Any other post keeps its own if it can."""
    turns = {
        a.network: cycle([roster.ref(b) for b in named if b.network == a.network]) for a in named
    }
    return [
        post.but(account=next(turns[post.network]), unknown_accounts=())
        if post.network in turns
        else post.with_its_account(roster)
        for post in posts
    ]


def _with_more(
    posts: list[PlannedPost],
    groups: Sequence[Group],
    timing: Timing,
    now: datetime,
    launch: date | None,
    roster: Roster,
) -> list[PlannedPost]:
    """One whose days were not said follows on by the plan's rule."""
    for group in groups:
        used = [post.network for post in posts]
        spots = roster.spots(group.networks, group.accounts)
        count = group.count or (None if group.when else len(spots) or 1)
        least_used = [] if spots else sorted(_used(posts), key=used.count)[: count or 1]
        networks = group.networks or least_used
        asked = Write(groups=[group.but(count=count, networks=networks)])
        posts = [*posts, *sketch_of(asked, timing, now, launch, roster).outline.posts]
    require_posts_fit(len(posts))
    return posts


def _new_launch(before: Outline, change: ChangePlan, today: date) -> tuple[date | None, timedelta]:
    """The launch day, and by how much the posts move."""
    if not change.launch:
        days = timedelta(days=change.later_by_days or 0)
        return before.launch and before.launch + days, days
    launch = change.launch.near(before.launch or today, today, before.launch, None)
    if launch < today:
        raise Question(f"{day_name(launch)} has passed. Which day is the launch?")
    return launch, launch - (before.launch or launch)


def _dated(posts: list[PlannedPost], now: datetime) -> list[PlannedPost]:
    """As far as their rules say. A later part of the change may fix one that gives no time."""
    with suppress(Question):
        posts = [
            post if post.timing and is_open(post.timing) else post.but(at=at)
            for post, at in zip(posts, times_of(posts, now), strict=True)
        ]
    return posts


def _shifted(
    timing: Timing, posts: list[PlannedPost], by: timedelta, now: datetime
) -> tuple[Timing, list[PlannedPost]]:
    if not by:
        return timing, posts
    first = timing.day_of(min((post.at for post in posts if post.at), default=now))
    moved, ruled_out = [], set()
    for post in posts:
        old = post.timing or timing
        new, at = _later(old, by, first), None
        if post.at:
            local = post.at.astimezone(ZoneInfo(old.zone))
            day = local.date() + by
            if (at := instant(day, local.time(), old.zone)) <= now:
                raise Question(
                    f"That puts a post on {day_name(day)}, which has passed. When instead?"
                )
            if old.every == "month":
                new = new.but(days=[day], start=None, end=None, span_days=None)
            if new.rules_out(day):
                ruled_out.add(new)
        moved.append(post.but(timing=new, at=at))
    # Exceptions hold: where a post would land on one, its rule starts afresh from the new day.
    return _later(timing, by, first), [
        p.but(at=None) if p.timing in ruled_out else p for p in moved
    ]


def _later(timing: Timing, by: timedelta, first: date) -> Timing:
    if timing.minutes_after_approval is not None:
        raise Question("These posts go out on approval, so they have no day yet. Which day is it?")
    if timing.days:
        return timing.but(days=[day + by for day in timing.days])
    later = timing.but(start=(timing.start or first) + by, end=timing.end and timing.end + by)
    later = later.but(of_use_until=timing.of_use_until and timing.of_use_until + by)
    if timing.every == "month":
        # Two days after the first Friday is not always the first Sunday.
        return later.but(every=None, interval=1, weekdays=(), nth=(), month_days=())
    return later.but(weekdays=sorted((day + by.days) % 7 for day in timing.weekdays))


def _retimed(
    post: PlannedPost, when: When, of_plan: Timing, now: datetime, launch: date | None
) -> PlannedPost:
    old = post.timing or of_plan
    # One that had a day to itself falls in with the rest when the plan gets new days.
    falls_in = old.days and when.replaces_days
    timing = of_plan if falls_in else when.timing(old, now, launch)
    if timing == old:
        return post
    is_only_the_time = timing.but(times=old.times, times_were_chosen=old.times_were_chosen) == old
    if post.at and is_only_the_time and len(timing.times) == 1 >= len(old.times):
        at = instant(timing.day_of(post.at), timing.times[0], timing.zone)
        return post.but(timing=timing, at=None if timing.every == "hour" else at)
    return post.but(timing=timing, at=None)


def _only_set_times(groups: Sequence[Group], used: Sequence[str]) -> bool:
    """As in “tweets at 8, LinkedIn at noon”, where every post keeps its day and its network."""
    return bool(groups) and all(
        group.when
        and not group.when.replaces_days
        and group.networks
        and {*group.networks} <= {*used}
        and group == Group(networks=group.networks, when=group.when)
        for group in groups
    )


def _regrouped(
    posts: Sequence[PlannedPost],
    groups: Sequence[Group],
    count: int | None,
    networks: Sequence[str],
    timing: Timing,
    now: datetime,
    launch: date | None,
    roster: Roster,
) -> list[PlannedPost]:
    """The angles stay, in their order."""
    is_split = groups and all(group.count for group in groups)
    total = count or (None if is_split else len(posts))
    asked = Write(count=total, networks=networks, groups=groups)
    fresh = sketch_of(asked, timing, now, launch, roster).outline.posts
    names_accounts = any(group.accounts for group in groups)
    return [
        old.but(
            network=new.network,
            account=new.account if names_accounts else old.account,
            unknown_accounts=(new if names_accounts else old).unknown_accounts,
            timing=new.timing,
            at=None,
            language=new.language or old.language,
            is_thread=new.is_thread or old.is_thread,
            extras=new.extras if any(group.extras for group in groups) else old.extras,
        )
        if old
        else new
        for new, old in zip_longest(fresh, posts[: len(fresh)])
    ]


def _each_changed(
    posts: Sequence[PlannedPost],
    changes: Sequence[PlannedPostChange],
    first_number: int,
    now: datetime,
    launch: date | None,
    roster: Roster,
) -> list[PlannedPost]:
    by_number = dict(enumerate(posts, first_number))
    for change in changes:
        if not (post := by_number.get(change.number)):
            raise Refused(f"The plan has no post {change.number}.")
        post = _with_extras_changed(post, change).but(
            network=change.network or post.network,
            is_thread=post.is_thread if change.as_thread is None else change.as_thread,
        )
        for account in roster.called(change.account, [post.network]) if change.account else ():
            post = post.but(
                network=account.network, account=roster.ref(account), unknown_accounts=()
            )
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
        if len(when.on) == 1 and not when.every:
            day = when.on[0].near(local.date(), now.astimezone(zone).date(), launch, None)
            own, when = own.but(days=[day]), when.but(on=(), weekdays=(), words="")
    return post.but(timing=when.timing(own, now, launch), at=None)


def _on_networks(
    posts: list[PlannedPost], change: ChangePlan, around_a_launch: bool
) -> tuple[list[PlannedPost], list[str]]:
    used = _used(posts)
    networks = [
        n for n in dict.fromkeys([*used, *change.add_networks]) if n not in change.drop_networks
    ]
    if posts and not networks:
        raise Question("That leaves no network to post on. Which ones should I use?")
    new = [network for network in networks if network not in used]
    is_room_made = (change.count or 0) - len(posts) >= len(new)
    if new and not (is_room_made or set(used) & set(change.drop_networks)):
        # They are shared out afresh, and there are more of them only if a network would get none.
        count = max(len(posts), len(networks)) if posts else 0
        posts = _counted(posts, count, used, around_a_launch)
        return [post.but(network=n) for post, n in zip(posts, cycle(networks))], networks
    takers = cycle(new or networks)
    return [p if p.network in networks else p.but(network=next(takers)) for p in posts], networks


def _counted(
    posts: list[PlannedPost], count: int, networks: Sequence[str], around_a_launch: bool
) -> list[PlannedPost]:
    require_posts_fit(count)
    posts = list(posts)
    while len(posts) > count:
        # The last one goes, unless it is its network's only post and another has several.
        used = [post.network for post in posts]
        spare = [i for i, network in enumerate(used) if used.count(network) > 1]
        del posts[spare[-1] if spare else -1]
    while 0 < len(posts) < count:
        used = [post.network for post in posts]
        network = min(networks, key=used.count)
        like = next((post for post in reversed(posts) if post.network == network), posts[-1])
        timing = like.timing
        if timing and len(timing.days) == 1:
            # With no start, the manager gives it a day, which for a teaser is before the launch.
            start = None if around_a_launch else timing.days[0] + timedelta(days=1)
            timing = timing.but(days=(), start=start)
        posts.append(like.but(network=network, angle="", wish="", at=None, timing=timing))
    return posts
