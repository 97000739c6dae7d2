"""New times for posts that were held back."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from copydesk.access.members import Member, require_teammate
from copydesk.calendar.slots import USUAL_TIME, WAKING_HOURS, instant
from copydesk.store import Record, Transaction
from scheduler.moves.shifts import MAX_MOVED, preview_times
from scheduler.pauses.backlog import still_held

FIRST_AFTER = timedelta(minutes=5)
SPACING = timedelta(hours=2)


class Spacing(Record):
    """Where a preview came from, so that it can offer new times. It has the preview's id."""

    table = "spacing"
    backlog: str


async def space_out(
    tx: Transaction, id: str, asked_in: str, backlog_id: str, by: Member
) -> list[str]:
    """Shows a preview. Returns what the person should also be told."""
    held = await still_held(tx, backlog_id)
    times, at = [], tx.now + FIRST_AFTER
    for post in held[:MAX_MOVED]:
        require_teammate(by, post.owner)
        at = in_daytime(at, post.zone)
        times.append((post, at))
        at += SPACING
    await preview_times(tx, id, asked_in, times)
    tx.put(Spacing(id=id, backlog=backlog_id))
    if len(held) > MAX_MOVED:
        return [f"The preview has the first {MAX_MOVED} posts. Move or skip the rest after those."]
    return []


def in_daytime(at: datetime, zone: str) -> datetime:
    """A time at night waits for the morning."""
    local = at.astimezone(ZoneInfo(zone))
    if local.hour in WAKING_HOURS:
        return at
    day = local.date() + timedelta(days=local.hour >= WAKING_HOURS.stop)
    return instant(day, USUAL_TIME, zone)
