"""The preview of a move."""

from collections.abc import Container, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    line,
    note,
    rows,
    section,
    words,
)
from bot.views.dated_words import day_warning
from bot.views.requests import outdated_card
from copydesk.calendar.slots import day_name, local_time
from copydesk.posts.post import Post
from copydesk.text.wording import counted
from scheduler.moves.shifts import PostMove, Shift
from scheduler.moves.spacing import Spacing


def shift_card(
    shift: Shift, posts: Sequence[Post], colliding: Container[str], why_outdated: str = ""
) -> Message:
    heading = f"{'Moved' if shift.applied_by else 'Move'} {counted(len(posts), 'post')}"
    if shift.dropped_by:
        return Message(heading, [note(heading, f"Cancelled by <@{shift.dropped_by}>.")])
    if why_outdated:
        return outdated_card(heading, why_outdated)
    launch = f"  ·  launch on {day_name(shift.launch[1])}" if shift.launch else ""
    lines = [
        _row(post, step, post.id in colliding)
        for post, step in zip(posts, shift.steps, strict=True)
    ]
    blocks = [section(f"*{heading}*{launch}"), *rows(lines)]
    if any(step.dated_words for step in shift.steps):
        blocks.append(note("A post that names a day needs approval again. The others keep theirs."))
    if shift.applied_by:
        blocks.append(note(f"✅ Moved by <@{shift.applied_by}>."))
    else:
        blocks.append(
            actions(
                button("Apply", Press(verb="apply_move", subject=shift.id), "primary"),
                button("Cancel", Press(verb="drop_move", subject=shift.id)),
            )
        )
    return Message(heading, blocks)


def outdated_spacing_card(spacing: Spacing, why: str) -> Message:
    heading = f"Nothing was moved. {escape(why)}"
    again = button("Show new times", Press(verb="space_out", subject=spacing.backlog), "primary")
    return Message(heading, [section(heading), actions(again)])


def _row(post: Post, step: PostMove, collides: bool) -> Block:
    old, new = step.zones or (post.zone, post.zone)
    before = local_time(step.before, old) if step.before else "No set time"
    change = f"{before.removesuffix(f' ({new})')} → {local_time(step.after, new)}"
    if step.dated_words:
        change += f"\n{day_warning(step.dated_words)}"
    if step.before and _is_weekend(step.after, new) and not _is_weekend(step.before, old):
        change += "\n⚠️ It moves to a weekend"
    if collides:
        change += "\n⚠️ It collides with another campaign's post"
    return line(words(f"{post.name}  ", "bold"), words(change))


def _is_weekend(at: datetime, zone: str) -> bool:
    return at.astimezone(ZoneInfo(zone)).isoweekday() > 5
