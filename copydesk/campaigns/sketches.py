"""Turns a request's counts, networks and days into the posts of a plan. The angles come later."""

from collections.abc import Sequence, Sized
from datetime import date, datetime
from itertools import cycle, islice

from copydesk.accounts.roster import Roster, Spot
from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import MOST_SLOTS, Timing, slots
from copydesk.campaigns.campaign import require_posts_fit
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.errors import Question
from copydesk.networks import NETWORKS, SOCIAL
from copydesk.requests import Group, Write
from copydesk.store import Value
from copydesk.text.extras import changed_kinds
from copydesk.text.wording import counted, listed


class Sketch(Value):
    """A plan as far as the request settles it. A post may still lack a network or an angle."""

    outline: Outline
    brief: str = ""
    # The id of the plan that it is a change to.
    changes: str = ""
    # When the count is open: what a further post may be like.
    more_like: tuple[PlannedPost, ...] = ()
    # The angles that it has may change too.
    rethink: bool = True

    @property
    def is_one_post(self) -> bool:
        return len(self.outline.posts) == 1 and not self.more_like


def sketch_of(
    request: Write, base: Timing, now: datetime, launch: date | None, roster: Roster
) -> Sketch:
    """`base` gives the zone, and whatever else of the timing the request leaves unsaid."""
    if request.launch:
        launch = request.launch.on(base.day_of(now), launch)
    timing = request.when.timing(base, now, launch) if request.when else base
    groups = request.groups or (Group(),)
    patterns = [
        PlannedPost(
            network="",
            angle="",
            wish=group.about,
            unknown_accounts=roster.unknown(group.accounts, group.networks or request.networks)
            if group.accounts
            else roster.unknown(request.accounts, request.networks or group.networks),
            is_thread=group.as_threads or request.as_threads,
            extras=changed_kinds(request.extras, group.extras),
            language=group.language or request.language,
            needs_picture=request.with_pictures,
            timing=group.when.timing(timing, now, launch) if group.when else timing,
        )
        for group in groups
    ]
    common = roster.spots(request.networks, request.accounts)
    own_spots = [_spots_of(group, request, roster) for group in groups]
    spots = [own or common for own in own_spots]
    counts = _counts(request.count, groups, patterns, own_spots, spots, now)
    posts, more_like = [], []
    shared = cycle(common or [Spot("")])
    for own, pattern, allowed, count in zip(own_spots, patterns, spots, counts, strict=True):
        turns = islice(cycle(own) if own else shared, count or len(allowed) or 1)
        posts += [pattern.but(**spot._asdict()) for spot in turns]
        more_like += [pattern.but(**spot._asdict()) for spot in allowed or [Spot("")] if not count]
    require_posts_fit(len(posts))
    posts = [post for _, post in sorted(zip(times_of(posts, now), posts, strict=True), key=_when)]
    chosen = {
        "networks": not all(spots),
        "count": bool(more_like),
        "dates": any(is_open(post.timing or timing) for post in posts),
    }
    outline = Outline(
        title=request.title,
        goal="",
        audience="",
        posts=posts,
        timing=timing,
        launch=launch if launch and launch >= base.day_of(now) else None,
        tasks=(),
        assumed=[name for name, is_chosen in chosen.items() if is_chosen],
        notes=[
            *(f"I do not write for {name}, so it is left out." for name in request.left_out),
            *_topped_up(request),
            *homeless(posts),
        ],
    )
    return Sketch(outline=outline, more_like=more_like)


def _topped_up(request: Write) -> list[str]:
    """A note if a group that has its own count also takes some of the rest."""
    given = [group for group in request.groups if group.count and group.networks]
    if not (request.count and any(group.but(count=None) in request.groups for group in given)):
        return []
    shares = (f"{g.count} on {listed((NETWORKS[n].name for n in g.networks), 'or')}" for g in given)
    return [f"I read {listed(shares)}, but {request.count} posts in all, so I shared out the rest."]


def homeless(posts: Sequence[PlannedPost]) -> list[str]:
    """A note for each extra that was asked only of emails and articles, which cannot have it."""
    placed = {kind for p in posts if not p.network or p.network in SOCIAL for kind in p.extras}
    unplaced = dict.fromkeys(kind for p in posts for kind in p.extras if kind not in placed)
    return [f"I left out the {kind}, which only a social post can have." for kind in unplaced]


def _spots_of(group: Group, request: Write, roster: Roster) -> list[Spot]:
    """Empty if it names neither networks nor accounts. On its networks it follows the request."""
    if group.accounts and group.networks:
        return roster.spots(group.networks, group.accounts)
    if group.accounts:
        called = [each for name in group.accounts for each in roster.called(name, request.networks)]
        return [Spot(each.network, roster.ref(each)) for each in called]
    common = roster.spots(request.networks or group.networks, request.accounts)
    return [
        spot
        for network in group.networks
        for spot in [s for s in common if s.network == network] or roster.spots([network], ())
    ]


def _when(timed: tuple[datetime | None, PlannedPost]) -> float:
    return timed[0].timestamp() if timed[0] else 0


def implied_count(timing: Timing, spots: Sized, now: datetime) -> int:
    """“Mondays for three weeks” states a count without a number. 0 if the timing does not."""
    one_each = len(spots) or 1
    if timing.minutes_after_approval is not None:
        return one_each
    if not (timing.days or (timing.repeats and timing.is_bounded)):
        return 0
    count = len(list(islice(slots(timing, now), MOST_SLOTS)))
    return max(count, len(timing.days), one_each)


def _counts(
    total: int | None,
    groups: Sequence[Group],
    patterns: Sequence[PlannedPost],
    own_spots: Sequence[Sized],
    spots: Sequence[Sized],
    now: datetime,
) -> list[int]:
    """For each group, or 0 where the manager is to choose."""
    implied = [
        implied_count(pattern.timing, allowed, now) if pattern.timing else 0
        for pattern, allowed in zip(patterns, spots, strict=True)
    ]
    counts = [group.count or 0 for group in groups]
    require_posts_fit(max(total or 0, sum(counts)))
    if not total:
        counts = [said or follows for said, follows in zip(counts, implied, strict=True)]
        require_posts_fit(sum(counts))
        return counts
    unsaid = [i for i, count in enumerate(counts) if not count]
    if sum(counts) > total or (sum(counts) < total and not unsaid):
        raise Question(
            f"You asked for {counted(total, 'post')}, and the parts add up to {sum(counts)}. "
            "How many should each get?"
        )
    for i in unsaid:
        counts[i] = len(own_spots[i] if groups[1:] else spots[i]) or 1
    # "A post on X and LinkedIn" is one for each, but no other count is raised.
    if sum(counts) > total > 1:
        raise Question(
            f"You asked for {counted(total, 'post')}, and it takes {sum(counts)} to cover all that "
            "you named. How many should there be?"
        )
    while sum(counts) < total:
        roomy = [i for i in unsaid if not implied[i] or counts[i] < implied[i]] or unsaid
        counts[min(roomy, key=lambda i: counts[i])] += 1
    return counts
