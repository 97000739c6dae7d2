"""Moves several posts at once: first as a preview, then on one click."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from copydesk.access.members import Member, require_teammate
from copydesk.calendar.dated_words import words_outdated_by_move
from copydesk.calendar.slots import Move, after_business_days, instant, local_time
from copydesk.campaigns.campaign import Campaign, update_campaign
from copydesk.checks import launch_in_words
from copydesk.errors import Refused
from copydesk.outbox.previews import close_preview, open_preview
from copydesk.outbox.views import show
from copydesk.posts import changes
from copydesk.posts.changes.common import why_not_open
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post, thread_posts
from copydesk.store import Record, StoreReader, Transaction, Value

MAX_MOVED = 200


class PostMove(Value):
    post: str
    version: int
    before: datetime | None
    after: datetime
    # Words in its copy that name a day, if its day changes.
    dated_words: tuple[str, ...]
    # Before and after, if its new time was given in another zone, which the post then keeps.
    zones: tuple[str, str] | None = None


class Shift(Record):
    """Its view has the same id."""

    table = "shift"
    steps: tuple[PostMove, ...]
    # Its day before and after.
    launch: tuple[date, date] | None = None
    applied_by: str | None = None
    dropped_by: str | None = None

    @property
    def good_until(self) -> datetime:
        return min(step.after for step in self.steps)

    async def why_outdated(self, reader: StoreReader, now: datetime) -> str:
        """Empty if it was decided, or can still be applied."""
        if self.applied_by or self.dropped_by:
            return ""
        for step in self.steps:
            post = await reader.get(Post, step.post)
            if why := why_not_open(post):
                return why
            if not _still_holds(step, post, now):
                return f"Post {post.number} changed after this preview."
        return "The first time in this preview has passed." * (self.good_until <= now)


async def steps_for(
    tx: Transaction, posts: Sequence[Post], move: Move, by: Member
) -> tuple[list[PostMove], tuple[date, date] | None]:
    """The posts keep their times of day and their spacing. Also the launch's day, if it moves."""
    require_teammate(by, posts[0].owner)
    movable = [post for post in posts if not (post.is_closed or post.delivery.publication)]
    if not movable:
        raise Refused("Those posts have gone out or were skipped, so there is nothing to move.")
    if len(movable) > MAX_MOVED:
        raise Refused(f"That moves {len(movable):,} posts, and my limit is {MAX_MOVED} at a time.")
    launch = await _launch_day(tx, posts) if move.of_launch else None
    coming = [post for post in movable if not post.has_passed(tx.now)] or movable
    anchor = await day_moved_from(tx, posts, move)
    days = (move.to_day or anchor + relativedelta(months=move.months, days=move.days)) - anchor
    steps = []
    for post in movable:
        step = _step(post, days, move, tx.now)
        if step.after > tx.now:
            steps.append(step)
        # One that was missed long ago stays where it is, and does not hold up the others.
        elif post in coming:
            when = local_time(step.after, post.zone)
            raise Refused(f"That puts post {post.number} at {when}, which has passed.")
    after = launch and _day_after(launch, days, move)
    return steps, (launch, after) if launch and after and after != launch else None


async def preview(
    tx: Transaction,
    id: str,
    asked_in: str,
    wanted: Sequence[PostMove],
    launch: tuple[date, date] | None,
) -> None:
    """Of one campaign's posts, each from the time that it has now."""
    steps = []
    for step in sorted(wanted, key=lambda step: step.after):
        post = await tx.get(Post, step.post)
        steps.append(step_to(post, step.after, tx.now).but(zones=step.zones))
    if all(step.before == step.after for step in steps):
        raise Refused("It is already at that time, so nothing would change.")
    await _require_no_clash(tx, post.thread, {step.post: step.after for step in steps})
    await _offer(tx, asked_in, Shift(id=id, steps=steps, launch=launch))


async def _offer(tx: Transaction, asked_in: str, shift: Shift) -> None:
    tx.put(shift)
    threads = [(await tx.get(Post, step.post)).thread for step in shift.steps]
    open_preview(tx, shift.id, threads, shift.good_until)
    await show(tx, shift.id, asked_in, "shift", shift.id)


async def _require_no_clash(tx: Transaction, thread: str, times: Mapping[str, datetime]) -> None:
    """Two posts of a campaign may not be brought to one instant on one account."""
    taken: dict[tuple[str, datetime], Post] = {}
    for post in await thread_posts(tx, thread):
        if post.is_closed or not (at := times.get(post.id, post.at)):
            continue
        other = taken.setdefault((post.place, at), post)
        if other is not post and not (post.at and post.at == other.at):
            raise Refused(
                f"That puts posts {other.number} and {post.number} on "
                f"{post.where} at {local_time(at, post.zone)}. "
                "Give them different times."
            )


async def preview_times(
    tx: Transaction, id: str, asked_in: str, times: Sequence[tuple[Post, datetime]]
) -> None:
    steps = [step_to(post, at, tx.now) for post, at in times]
    await _offer(tx, asked_in, Shift(id=id, steps=steps))


async def preview_way_back(tx: Transaction, id: str, asked_in: str, made: Shift) -> None:
    steps = []
    for step in made.steps:
        post = await tx.get(Post, step.post)
        if post.is_closed or post.at != step.after or not step.before or step.before <= tx.now:
            raise Refused(f"Post {post.number} cannot go back to where it was. Give me a new time.")
        zones = step.zones and step.zones[::-1]
        steps.append(step_to(post, step.before, tx.now).but(zones=zones))
    await _offer(tx, asked_in, Shift(id=id, steps=steps, launch=made.launch and made.launch[::-1]))


async def decide(tx: Transaction, id: str, by: Member, *, apply: bool) -> None:
    shift = await tx.get(Shift, id)
    if shift.applied_by or shift.dropped_by:
        raise Refused(f"That move was already {'made' if shift.applied_by else 'cancelled'}.")
    for step in shift.steps:
        post = await tx.get(Post, step.post)
        require_teammate(by, post.owner)
        if not apply:
            break
        if post.is_closed or not _still_holds(step, post, tx.now):
            raise Refused(f"Post {post.number} changed after this preview. Ask me again.")
        moved = changes.move(post, step.after, seen_version=post.version, by=by, now=tx.now)
        if step.zones:
            moved = moved.but(zone=step.zones[1])
        if shift.launch and not post.word_for_word:
            # The brief still gives the old day, which must no longer bear out a claim.
            old, new = map(launch_in_words, shift.launch)
            kept = [pair for pair in post.kit_marks.corrections if pair[0] != new]
            moved = moved.with_kit_marks(corrections=[*kept, (old, new)])
            moved = moved.but(brief=f"{post.brief}\n{new}", checks=None)
        await save_post(tx, moved)
        if shift.launch:
            await update_campaign(tx, post.thread, launch=shift.launch[1])
    tx.put(shift.but(**{"applied_by" if apply else "dropped_by": by.id}))
    await close_preview(tx, id)


def _still_holds(step: PostMove, post: Post, now: datetime) -> bool:
    """Whether the preview is still right.

    After "fix the date, and move it", a rewrite may come between, and after its undo, the earlier
    words. They may name other days than the preview showed, which matters only if the move would
    cost it an approval.
    """
    rewordings = [change.action for change in post.history if change.text_before]
    dated = words_outdated_by_move(post, step.after, now)
    return post.version == step.version or (
        rewordings[-1:] in (["rewritten"], ["restored"])
        and post.at == step.before
        and (not (post.approved_by and dated) or tuple(dated) == step.dated_words)
    )


async def day_moved_from(tx: Transaction, posts: Sequence[Post], move: Move) -> date:
    """The day that a new day takes the place of: the launch's, or else the first post's."""
    if move.of_launch and (launch := await _launch_day(tx, posts)):
        return launch
    movable = [post for post in posts if not (post.is_closed or post.delivery.publication)] or posts
    coming = [post for post in movable if not post.has_passed(tx.now)] or movable
    held = [post for post in movable if post.needs_a_new_time]
    return min(_local(post, tx.now, move.zone).date() for post in (*held, *coming))


async def _launch_day(tx: Transaction, posts: Sequence[Post]) -> date | None:
    """None once it has passed. Teasers may come before it."""
    launch = (await tx.get(Campaign, posts[0].thread)).launch
    return (
        launch if launch and launch >= tx.now.astimezone(ZoneInfo(posts[0].zone)).date() else None
    )


def _local(post: Post, now: datetime, zone: str | None = None) -> datetime:
    return (post.at or now).astimezone(ZoneInfo(zone or post.zone))


def _step(post: Post, days: timedelta, move: Move, now: datetime) -> PostMove:
    local = _local(post, now, move.zone)
    at: time = local.time() if move.to_time is None else move.to_time
    after = instant(_day_after(local.date(), days, move), at, move.zone or post.zone)
    step = step_to(post, after + timedelta(minutes=move.minutes), now)
    is_elsewhere = move.to_time is not None and move.zone not in (None, post.zone)
    return step.but(zones=(post.zone, move.zone)) if is_elsewhere else step


def _day_after(day: date, days: timedelta, move: Move) -> date:
    return after_business_days(day + days, move.business_days)


def step_to(post: Post, after: datetime, now: datetime) -> PostMove:
    dated = words_outdated_by_move(post, after, now)
    return PostMove(
        post=post.id, version=post.version, before=post.at, after=after, dated_words=dated
    )
