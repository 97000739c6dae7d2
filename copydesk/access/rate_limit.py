"""How many campaigns one person may start in any hour, and how many messages may be read."""

import math
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from copydesk.access.members import Member
from copydesk.errors import Refused
from copydesk.store import Record, Transaction
from copydesk.text.wording import counted

WINDOW = timedelta(hours=1)


class CampaignLimit(Record):
    """The setting as it was at the last start, so that every process holds people to the same."""

    table = "campaign_limit"
    id: str = "limit"
    per_hour: int


class Starts(Record):
    """One record for a person, so that two processes cannot both take the last place."""

    table = "starts"
    times: tuple[datetime, ...] = ()


async def set_campaign_limit(tx: Transaction, per_hour: int) -> None:
    if await tx.find(CampaignLimit, "limit") != (limit := CampaignLimit(per_hour=per_hour)):
        tx.put(limit)


async def count_campaign(tx: Transaction, by: Member) -> None:
    if limit := await tx.find(CampaignLimit, "limit"):
        advice = "Until then, you can go on in any campaign's thread."
        await _count(tx, by.id, by, limit.per_hour, "new campaign", advice)


async def count_reading(tx: Transaction, by: Member, per_hour: int) -> None:
    advice = "Until then, buttons work, and so does “pause everything”."
    await _count(tx, f"{by.id}:messages", by, per_hour, "message", advice)


async def _count(
    tx: Transaction, id: str, by: Member, per_hour: int, what: str, advice: str
) -> None:
    if not per_hour:
        return
    starts = await tx.find(Starts, id) or Starts(id=id)
    recent = sorted(at for at in starts.times if at > tx.now - WINDOW)
    if len(recent) >= per_hour:
        free = (recent[-per_hour] + WINDOW).timestamp()
        minutes = math.ceil((free - tx.now.timestamp()) / 60)
        at = datetime.fromtimestamp(math.ceil(free / 60) * 60, ZoneInfo(by.zone))
        raise Refused(
            f"You have reached the limit of {counted(per_hour, what)} an hour. "
            f"Ask again in {counted(minutes, 'minute')}, at {at:%H:%M} ({by.zone}). {advice}"
        )
    tx.put(starts.but(times=[*recent, tx.now]))
