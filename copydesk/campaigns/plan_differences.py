"""How a changed plan differs from the one before, as lines for its card."""

from copydesk.calendar.slots import day_name
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.text.wording import listed

_CHANGES_SHOWN = 12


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
    if before.searches != after.searches:
        lines.append("Searches: " + ("as listed below" if after.searches else "none"))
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
        (old.where, new.where),
        (before.when(old), after.when(new)),
    ]
    notes = {
        "a new angle": old.angle != new.angle,
        f"in {new.language}": old.language != new.language,
        "a thread" if new.is_thread else "not a thread": old.is_thread != new.is_thread,
        new.with_what or "only its text": old.with_what != new.with_what,
        "a picture" if new.needs_picture else "no picture": old.needs_picture != new.needs_picture,
    }
    return listed(
        [
            *(f"{a} → {b}" for a, b in pairs if a != b),
            *(note for note, holds in notes.items() if holds),
        ]
    )
