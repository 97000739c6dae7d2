"""New times for posts that were held back."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from copydesk.members import Member, require_teammate
from copydesk.slots import USUAL_TIME, WAKING_HOURS, instant
from copydesk.store import Transaction
from scheduler.backlog import still_held
from scheduler.shifts import MAX_MOVED, preview_times

FIRST_AFTER = timedelta(minutes=5)
SPACING = timedelta(hours=2)


async def space_out(
    tx: Transaction, id: str, asked_in: str, backlog_id: str, by: Member
) -> list[str]:
    """Shows a preview. Returns what the person should also be told."""
    held = await still_held(tx, backlog_id)
    times, at = [], tx.now + FIRST_AFTER
    for post in held[:MAX_MOVED]:
        require_teammate(by, post.owner)
        at = by_day(at, post.zone)
        times.append((post, at))
        at += SPACING
    await preview_times(tx, id, asked_in, times)
    if len(held) > MAX_MOVED:
        return [f"The preview has the first {MAX_MOVED} posts. Move or skip the rest after those."]
    return []


def by_day(at: datetime, zone: str) -> datetime:
    """A time at night waits for the morning."""
    local = at.astimezone(ZoneInfo(zone))
    if local.hour in WAKING_HOURS:
        return at
    day = local.date() + timedelta(days=local.hour >= WAKING_HOURS.stop)
    return instant(day, USUAL_TIME, zone)
