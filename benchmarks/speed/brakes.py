"""A large calendar under strain: brakes beside many campaigns, and a start after downtime."""

import asyncio
import time
from datetime import date

from benchmarks.speed.load import start_together
from benchmarks.speed.report import Row, percentile, repeated
from benchmarks.speed.rig import CHANNELS, open_rig
from benchmarks.speed.scheduled import DAY, put, scheduled_post
from copydesk.brands.brand import WORKSPACE
from copydesk.campaigns.campaign import Campaign
from copydesk.kit.entries import Entry
from copydesk.kit.mentions import index_mentions
from copydesk.kit.records import Kit
from copydesk.posts.post import Post
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from sandbox.slack import LEAD
from scheduler.pauses.pausing import current_pause
from scheduler.pauses.pending_brakes import PendingBrake
from tests.team import Thread


def fact(n):
    return f"Model {n} costs ${100 + n}."


async def seed(rig, count, facts, first_at, quoted=None):
    """Campaigns of ten approved posts, each of which rests on a fact.

    `quoted` gives the number of the fact for each post. Without it, they take the facts in turn.
    """
    pairs, others = [], []
    for n in range(count):
        channel = CHANNELS[n // 10 % len(CHANNELS)]
        if n % 10 == 0:
            root = rig.slack.said_earlier(channel)
            card = rig.slack.said_earlier(channel, thread_ts=root)
            others.append(Campaign(id=f"{channel}:{root}", asker=LEAD, briefed_on=date(2027, 1, 1)))
        post, view = scheduled_post(others[-1].id, n % 10 + 1, first_at + n, card)
        said = fact(quoted[n] if quoted else n % facts)
        checks = post.checks.but(rests_on=[said])
        pairs.append((post.but(text=f"Cold drinks to go. {said}", checks=checks), view))
    entries = [Entry("fact", fact(n), number=n + 1) for n in range(facts)]
    others.append(Kit(id=WORKSPACE, entries=entries, last_number=facts))

    async def put_all(tx):
        await put(tx, [(await index_mentions(tx, post, None), view) for post, view in pairs])
        for record in others:
            tx.put(record)

    async with open_sqlite(rig.folder) as backend:
        await Store(backend).run(put_all)
    return [post for post, _ in pairs]


async def timed_pause(rig):
    async def is_resumed():
        return not await current_pause(rig.store)

    began = time.time()
    await rig.slack.command(LEAD, CHANNELS[0], "/copydesk pause")
    await rig.until(lambda: current_pause(rig.store), every=0.01)
    seconds = time.time() - began
    await rig.slack.command(LEAD, CHANNELS[0], "/copydesk resume")
    await rig.until(is_resumed)
    return seconds


async def timed_hold(rig, post):
    """Seconds until Slack has its ack, until the hold is stored, and in the reader's call."""
    thread, text = Thread(rig.slack, *post.thread.split(":")), f"hold post {post.number}"

    async def is_held():
        return (await rig.store.get(Post, post.id)).hold

    async def is_waiting_or_held():
        return await rig.store.find(PendingBrake, f"{thread.channel}:{ts}") or await is_held()

    ts = await thread.say(text)
    await rig.until(is_waiting_or_held, every=0.01)
    stopped = time.time() - float(ts)
    await rig.until(is_held, every=0.01)
    return stopped, time.time() - float(ts), rig.model.reading_of(text, float(ts)).seconds


@repeated
async def pause(options):
    count, campaigns = options.scaled(10_000), options.scaled(50)
    async with open_rig() as rig:
        posts = await seed(rig, count, 10, time.time() + 30 * DAY)
        async with rig.serving(reads_pages=True):
            threads = await start_together(rig, campaigns)
            ending = asyncio.gather(*map(rig.ended, threads))
            pauses, holds = [], []
            # Each in another thread, and with another number than the few before it.
            for post in posts[::11]:
                holds.append(asyncio.create_task(timed_hold(rig, post)))
                pauses.append(await timed_pause(rig))
                if (await asyncio.wait([ending], timeout=0.6))[0]:
                    break
            await ending
            stopped, held, read = zip(*await asyncio.gather(*holds), strict=True)
    size = f"with {campaigns} campaigns running and {count:,} open posts"
    beyond = [whole - call for whole, call in zip(held, read, strict=True)]
    for name, values, *target in (
        (f"A pause applied, p99 of {len(pauses)}, {size}", pauses, "under", 1),
        (f"A hold applied meanwhile, p99 of {len(held)}", held, "under", 1),
        ("… less the reader's call", beyond),
        ("… until its posts wait for that reading", stopped),
    ):
        yield Row(name, [percentile(values, 99)], "{:.2f} s", *target)


@repeated
async def overdue(options):
    few, many, peaks = 20, max(40, options.scaled(2000)), []
    for count in (few, many):
        async with open_rig() as rig:
            await seed(rig, count, 10, time.time() - DAY)
            async with rig.serving():

                async def needs_a_new_time(count=count):
                    return await rig.store.count(Post, "missed") == count

                await rig.until(needs_a_new_time)
                await asyncio.sleep(15)
                peaks.append(rig.megabytes("VmHWM"))
    name = f"Peak memory on a start with {many:,} overdue posts, over {few} ({peaks[0]:.0f} MB)"
    yield Row(name, [peaks[1] / peaks[0]], "{:.2f}", "at most", 1.2)
