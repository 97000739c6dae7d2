"""A full calendar: start-up, idle memory and reminders."""

import asyncio
import shutil
import time
from datetime import UTC, datetime
from statistics import median

from benchmarks.speed import work
from benchmarks.speed.report import Row, percentile, repeated
from benchmarks.speed.rig import CHANNELS, KEPT, open_rig
from copydesk.outbox.views import Page, View
from copydesk.posts.post import Post
from copydesk.posts.saving import reminder_id
from copydesk.posts.values import Approval, Checks
from copydesk.store import Store
from copydesk.store.sqlite import FILE_NAME, open_sqlite
from sandbox.slack import LEAD

DAY = 86_400
# Longer than the sweep by which Copydesk notices another writer's posts.
NOTICE_SECONDS = 5


def scheduled_post(thread, number, at, card_ts):
    """An approved post, and its card as already sent."""
    id = f"{thread}:{number}"
    post = Post(
        id=id, card=id, thread=thread, number=number, owner=LEAD, approval=Approval(by=LEAD),
        network="linkedin", zone="Europe/London", at=datetime.fromtimestamp(at, UTC),
        text=work.PAGE[:400], state="scheduled", checks=Checks(limit=3000),
    )  # fmt: skip
    sent = {"sent_revision": 1, "pages": [Page(ts=card_ts, digest="")]}
    return post, View(id=id, thread=thread, shows="post", subject=id, order=0, **sent)


async def put(tx, pairs):
    for post, card in pairs:
        tx.put(post)
        tx.put(card)


async def seed(folder, count):
    """A year of posts that begins in 30 days, so the file serves for four weeks."""
    kept, now = KEPT / f"posts-{count}.sqlite3", time.time()
    if kept.exists() and now - kept.stat().st_mtime < 28 * DAY:
        shutil.copy(kept, folder / FILE_NAME)
        return
    async with open_sqlite(folder) as backend:
        for start in range(0, count, 5000):
            pairs = []
            for n in range(start, min(start + 5000, count)):
                thread = f"{CHANNELS[n // 10 % len(CHANNELS)]}:{n // 10}.0"
                at = now + (30 + 365 * n / count) * DAY
                pairs.append(scheduled_post(thread, n % 10 + 1, at, card_ts="0"))
            await Store(backend).run(put, pairs)
    shutil.copy(folder / FILE_NAME, folder / "whole").replace(kept)


async def schedule(rig, channels, count, seconds):
    """Posts that fall due evenly over these seconds, each in a thread of its own."""
    pairs, first = [], time.time() + NOTICE_SECONDS
    for n in range(count):
        channel = channels[n % len(channels)]
        root = rig.slack.said_earlier(channel)
        card = rig.slack.said_earlier(channel, thread_ts=root)
        pairs.append(scheduled_post(f"{channel}:{root}", 1, first + seconds * n / count, card))
    await rig.store.run(put, pairs)
    return [post for post, _ in pairs]


async def delivery_delays(rig, posts):
    async def delays():
        arrived = {
            f"{call.args['channel']}:{call.args['thread_ts']}": at
            for at, call in rig.slack.timed_calls
            if call.args.get("reply_broadcast") and not call.error
        }
        all_here = all(post.thread in arrived for post in posts)
        return all_here and [arrived[post.thread] - post.at.timestamp() for post in posts]

    return await rig.until(delays)


@repeated
async def reminders(options):
    stored, due, channels = options.scaled(100_000), options.scaled(1000), options.scaled(50)
    async with open_rig() as rig:
        await seed(rig.folder, stored)
        async with rig.serving():
            posts = await schedule(rig, CHANNELS[:channels], due, seconds=due / channels)
            delays = await delivery_delays(rig, posts)
            views = [await rig.store.get(View, reminder_id(post)) for post in posts]
    # A view's order is the time of the transaction that queued it.
    queued = [view.order - post.at.timestamp() for view, post in zip(views, posts, strict=True)]
    name = f"Reminder queued after its time, p99, with {stored:,} scheduled and {due:,} due"
    yield Row(name, [percentile(queued, 99)], "{:.3f} s", "under", 1)
    name = f"… in Slack after its time, p99, with one due a second in each of {channels} channels"
    yield Row(name, [percentile(delays, 99)], "{:.2f} s")
    last = max(p.at.timestamp() + d for p, d in zip(posts, delays, strict=True))
    rate = due / channels / (last - posts[0].at.timestamp())
    yield Row("… delivered a second in each channel, where Slack allows 1", [rate], "{:.2f}")


async def startup(options):
    few, many = 100, max(200, options.scaled(100_000))
    seconds, memory = {few: [], many: []}, {few: [], many: []}
    for count in (few, many) * options.runs:
        async with open_rig() as rig:
            await seed(rig.folder, count)
            async with rig.serving():
                await asyncio.sleep(1)
                seconds[count].append(rig.start_up_seconds)
                memory[count].append(rig.megabytes("VmRSS"))
    for name, values, unit in (("Start-up time", seconds, "s"), ("Idle memory", memory, "MB")):
        base = median(values[few])
        name += f", at {many:,} posts over {few} ({base:.1f} {unit})"
        yield Row(name, [value / base for value in values[many]], "{:.2f}", "at most", 1.2)
