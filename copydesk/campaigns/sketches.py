"""Turns a request's counts, networks and days into the posts of a plan. The angles come later."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import cycle, islice

from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import MOST_SLOTS, Timing, slots
from copydesk.campaigns.campaign import require_posts_fit
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.errors import Question
from copydesk.requests import Group, Write
from copydesk.store import Value
from copydesk.text.wording import counted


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


def sketch_of(request: Write, base: Timing, now: datetime, launch: date | None) -> Sketch:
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
            is_thread=group.as_threads or request.as_threads,
            language=group.language or request.language,
            needs_picture=request.with_pictures,
            timing=group.when.timing(timing, now, launch) if group.when else timing,
        )
        for group in groups
    ]
    networks = [group.networks or request.networks for group in groups]
    counts = _counts(request.count, groups, patterns, networks, now)
    posts, more_like = [], []
    shared = cycle(request.networks or [""])
    for group, pattern, allowed, count in zip(groups, patterns, networks, counts, strict=True):
        own = cycle(group.networks) if group.networks else shared
        posts += [pattern.but(network=n) for n in islice(own, count or len(allowed) or 1)]
        more_like += [pattern.but(network=n) for n in allowed or [""] if not count]
    require_posts_fit(len(posts))
    posts = [post for _, post in sorted(zip(times_of(posts, now), posts, strict=True), key=_when)]
    chosen = {
        "networks": not all(networks),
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
        notes=[f"I do not write for {name}, so it is left out." for name in request.left_out],
    )
    return Sketch(outline=outline, more_like=more_like)


def _when(timed: tuple[datetime | None, PlannedPost]) -> float:
    return timed[0].timestamp() if timed[0] else 0


def implied_count(timing: Timing, networks: Sequence[str], now: datetime) -> int:
    """“Mondays for three weeks” states a count without a number. 0 if the timing does not."""
    one_each = len(networks) or 1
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
    networks: Sequence[Sequence[str]],
    now: datetime,
) -> list[int]:
    """For each group, or 0 where the manager is to choose."""
    implied = [
        implied_count(pattern.timing, allowed, now) if pattern.timing else 0
        for pattern, allowed in zip(patterns, networks, strict=True)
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
        counts[i] = len(groups[i].networks if groups[1:] else networks[i]) or 1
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
