"""Requests about results over time. A loop works out the report, outside this transaction."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from bot.actions.asked import Asked
from bot.actions.handlers import handler
from copydesk.access.members import require_full_member
from copydesk.brands.belonging import brand_id_of, brand_of
from copydesk.brands.managing import require_manager
from copydesk.calendar.slots import day_name
from copydesk.conversations.places import channel_of, is_in_a_dm, top_of
from copydesk.errors import Question, Refused
from copydesk.requests import WeeklyReport, WhatWorked
from scheduler.reports.records import Report, weekly_choice
from scheduler.reports.weekly import SENT_AT, turn_off, turn_on

_DAY = timedelta(days=1)
_USUAL_DAYS = 30
_MOST_DAYS = 366
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@handler
async def what_worked(asked: Asked, request: WhatWorked) -> None:
    require_full_member(asked.by, "see the brand's results")
    first, last = days_meant(request, asked.today)
    report = Report(
        id=asked.id,
        place=asked.thread,
        brand=await brand_id_of(asked.tx, asked.thread),
        first=first,
        last=last,
        zone=asked.by.zone,
        networks=request.networks,
    )
    asked.tx.put(report)


@handler
async def weekly_report(asked: Asked, request: WeeklyReport) -> None:
    tx, brand = asked.tx, await brand_of(asked.tx, asked.thread)
    await require_manager(tx, brand, asked.by, "turn its weekly report on or off")
    top = top_of(channel_of(asked.thread))
    if not request.on:
        comes_here = top in (await weekly_choice(tx, brand.id)).goes_to
        goes_on = await turn_off(tx, brand.id, asked.by.id, top if comes_here else "")
        where = "in this channel, and still on elsewhere" if goes_on else "in every channel"
        await asked.say(
            f"The weekly report for {brand.title} is off {where}. "
            "To have it again, say “weekly report on”."
        )
        return
    is_here = not is_in_a_dm(top) and await brand_id_of(tx, top) == brand.id
    await turn_on(tx, brand.id, top if is_here else "")
    await asked.say(
        f"The weekly report for {brand.title} comes to {'this' if is_here else 'its'} channel on "
        f"Mondays at {SENT_AT:%H:%M}, after any week in which a post was planned."
    )


def days_meant(request: WhatWorked, today: date) -> tuple[date, date]:
    """The first and the last."""
    if request.start or request.end:
        first = request.start.last_on(today) if request.start else None
        since = first if first and request.end and request.end.comes_round else today
        last = request.end.on(since, is_an_end=True) if request.end else today
        first = first or min(last, today) - (_USUAL_DAYS - 1) * _DAY
    elif request.period == "week":
        first = today - timedelta(days=today.weekday(), weeks=request.ago)
        last = first + 6 * _DAY
    elif request.period:
        months = _MONTHS[request.period]
        back = (today.month - 1) % months + months * request.ago
        first = today.replace(day=1) - relativedelta(months=back)
        last = first + relativedelta(months=months) - _DAY
    else:
        first, last = today - ((request.last_days or _USUAL_DAYS) - 1) * _DAY, today
    if first > today:
        raise Question(f"{day_name(first)} is still to come. Which days do you mean?")
    if last < first:
        raise Question(f"{day_name(last)} is before {day_name(first)}. Which days do you mean?")
    if (min(last, today) - first).days >= _MOST_DAYS:
        raise Refused("I report on up to a year at a time. Ask for fewer days.")
    return first, min(last, today)
