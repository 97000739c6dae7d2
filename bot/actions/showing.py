"""Requests to see or hand over the calendar. They change no post."""

from datetime import time, timedelta

from bot.actions.asked import Asked
from bot.actions.handlers import handler
from copydesk.access.members import Member, require_full_member, require_teammate
from copydesk.access.visible_posts import channel_posts
from copydesk.calendar.slots import instant
from copydesk.campaigns.campaign import Campaign
from copydesk.conversations.request_records import Listing
from copydesk.outbox.views import refresh, show
from copydesk.posts.saving import thread_posts
from copydesk.posts.selection import selected
from copydesk.requests import Export, ImportCalendar, ListPosts
from copydesk.store import Transaction
from scheduler.files import imports
from scheduler.files.export.sharing import send_export


@handler
async def list_posts(asked: Asked, request: ListPosts) -> None:
    campaign = await asked.tx.find(Campaign, asked.thread)
    launch, zone = campaign.launch if campaign else None, asked.by.zone
    first = last = None
    looks_back = request.only == "posted"
    if start := request.start:
        first = (start.last_on if looks_back else start.on)(asked.today, launch)
    if end := request.end:
        since = first if first and looks_back and end.comes_round else asked.today
        last = end.on(since, launch, is_an_end=True)
    if first and last and last < first and request.end:
        last = max(first, request.end.on(first, launch, is_an_end=True))
    listing = Listing(
        id=asked.id,
        thread=asked.thread,
        by=asked.by,
        request=request,
        since=first and instant(first, time(), zone),
        until=last and instant(last + timedelta(days=1), time(), zone),
        wants_figures=looks_back,
    )
    asked.tx.put(listing)
    await show(asked.tx, asked.id, asked.thread, "list", asked.id)


async def turn_to(tx: Transaction, listing_id: str, page: int, by: Member) -> None:
    listing = await tx.get(Listing, listing_id)
    require_teammate(by, listing.by.id)
    tx.put(listing.but(page=page, wants_figures=listing.request.only == "posted"))
    await refresh(tx, listing_id)


@handler
async def export(asked: Asked, request: Export) -> None:
    require_full_member(asked.by, "export the calendar")
    posts, source = await thread_posts(asked.tx, asked.thread), "this thread"
    if not posts:
        posts = await channel_posts(asked.tx, asked.thread)
        source = "this channel"
    comment = f"The calendar of {source}."
    chosen = selected(posts, request)
    await send_export(asked.tx, f"{asked.id}:file", asked.thread, chosen, request.format, comment)


@handler
async def import_calendar(asked: Asked, _: ImportCalendar) -> None:
    for position, calendar in enumerate(asked.calendars):
        file = calendar.but(id=f"{asked.id}:import{position}", thread=asked.thread)
        await imports.offer(asked.tx, file, asked.by)
    if not asked.calendars:
        await imports.adopt(asked.tx, asked.id, asked.thread, asked.by)
