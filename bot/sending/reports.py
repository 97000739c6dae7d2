"""Loads what a report shows, and gives Slack its chart."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from bot.sending.links import Links
from bot.sending.uploads import Upload
from bot.views.blocks import Message
from bot.views.chart import chart
from bot.views.report import report_message
from copydesk.pictures.files import file_name
from copydesk.posts.post import Picture, Post
from copydesk.store import Store
from scheduler.reports.records import Report, weekly_choice


async def load_report(
    store: Store,
    links: Links,
    picture_ids: Callable[[Sequence[Picture]], Awaitable[dict[str, str]]],
    id: str,
) -> Message | None:
    report = await store.get(Report, id)
    if not (content := report.content):
        return None
    named = (*content.best, *content.worst, *content.unranked)
    posts = [await store.get(Post, each.post) for each in named]
    listed = {item.post.id: item for item in await links.listed(posts)}
    chart_id = None
    if content.bars and content.planned:
        own = sum(bar.last >= report.first for bar in content.bars)
        picture = await asyncio.to_thread(chart, content.bars, own)
        if not await store.find(Upload, file := file_name(picture)):
            await store.backend.write_file(file, picture)
        chart_id = (await picture_ids([Picture(file=file, alt="")])).get(file)
    choice = await weekly_choice(store, report.brand)
    return report_message(report, content, listed, chart_id, choice)
