"""Which instalments nobody has answered, and what a series has spent this month."""

from datetime import datetime, time
from typing import Literal

from copydesk.calendar.slots import instant
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.posts.saving import thread_posts
from copydesk.series.records import Instalment, Series, SeriesBudget
from copydesk.store import StoreReader, Transaction

Answer = Literal["waiting", "lapsed", "answered"]


async def unanswered(tx: Transaction, series: Series, *, afresh: bool = False) -> list[Instalment]:
    """Those that wait, oldest first. The others are marked, so that they are not read again.

    One whose time has passed counts until someone answers a later one, or starts `afresh`.
    """
    left = []
    for instalment in reversed(await tx.scan(Instalment, f"unsettled:{series.id}")):
        answer = await _answer_to(tx, instalment)
        afresh |= answer == "answered"
        if answer == "waiting" or not afresh:
            left.append(instalment)
        else:
            tx.put(instalment.but(is_settled=True))
    return left[::-1]


async def _answer_to(tx: Transaction, instalment: Instalment) -> Answer:
    if not instalment.thread:
        return "waiting"
    if not (posts := await thread_posts(tx, instalment.thread)):
        state = (await tx.get(Turn, instalment.turn)).state
        return "waiting" if state == "open" else "lapsed" if state == "failed" else "answered"
    if any(post.state == "draft" and not post.has_passed(tx.now) for post in posts):
        return "waiting"
    return "answered" if any(post.approved_by or post.is_closed for post in posts) else "lapsed"


async def spending(reader: StoreReader, series: Series, now: datetime) -> tuple[int, int]:
    """The tokens of this month's instalments, with their rewrites, and the budget for them."""
    timing = series.plan.timing
    since = instant(timing.day_of(now).replace(day=1), time(), timing.zone).timestamp()
    threads = [
        each.thread for each in await reader.scan(Instalment, f"of:{series.id}", since=since)
    ]
    used = sum([(await reader.get(Campaign, thread)).tokens for thread in threads if thread])
    return used, (await reader.find(SeriesBudget, "budget") or SeriesBudget()).tokens
