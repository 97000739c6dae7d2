"""The buttons of a report, and of a lesson that is offered."""

from bot.inbox.arrivals import Arrival, admit
from bot.slack.verbs import Click, button
from bot.views.blocks import escape
from copydesk.access.members import require_full_member
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import load_brand
from copydesk.brands.managing import require_manager
from copydesk.conversations.places import channel_of, top_of
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, refresh, tell
from copydesk.requests import Reading
from copydesk.results.lessons import answer_offer
from scheduler.reports.records import Report
from scheduler.reports.weekly import turn_off, turn_on


@button("report_off")
@button("report_on")
async def switch(click: Click) -> None:
    report = await click.tx.get(Report, click.press.subject)
    brand = await load_brand(click.tx, report.brand)
    await require_manager(click.tx, brand, click.by, "turn its weekly report on or off")
    if click.press.verb == "report_off":
        await turn_off(click.tx, brand.id, click.by.id, report.place)
    else:
        await turn_on(click.tx, brand.id, report.place)


@button("start_suggestion")
async def start_suggestion(click: Click) -> None:
    """In a thread of its own, as if the person had asked. It comes already read."""
    tx, position = click.tx, click.press.version
    report = await tx.get(Report, click.press.subject)
    require_full_member(click.by, "start a plan from a report")
    channel = channel_of(report.place)
    if not report.content or await brand_id_of(tx, top_of(channel)) != report.brand:
        raise Refused("This channel has changed brand since that report, so I started nothing.")
    suggestions = list(report.content.suggestions)
    if (chosen := suggestions[position]).started_by:
        raise Refused("Someone has already started that plan.")
    suggestions[position] = chosen.but(started_by=click.by.id)
    tx.put(report.but(content=report.content.but(suggestions=suggestions)))
    await refresh(tx, report.id)
    arrival = Arrival(
        id=f"{click.id}:suggestion",
        thread=top_of(channel),
        or_else_in=channel,
        brand=report.brand,
        user=click.by.id,
        at=tx.now,
        text=escape(chosen.brief),
        quoted=chosen.quoted,
        reading=Reading(requests=[chosen.request]),
    )
    words = f"{click.by.name} took up a suggestion. {chosen.reason}"
    await tell(tx, arrival.thread, Notice(id=arrival.quote, text=words, about=report.id))
    await admit(tx, arrival)


@button("keep_lesson")
@button("decline_lesson")
async def answer_lesson(click: Click) -> None:
    keep = click.press.verb == "keep_lesson"
    await answer_offer(click.tx, click.press.subject, click.by, keep=keep)
