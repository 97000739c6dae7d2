"""A large calendar under strain: a pause beside a change to the kit, and a start after downtime."""

import asyncio
import time
from datetime import date

from benchmarks.speed.report import Row, repeated
from benchmarks.speed.rig import CHANNELS, open_rig
from benchmarks.speed.scheduled import DAY, put, scheduled_post
from copydesk.brands.brand import WORKSPACE
from copydesk.campaigns.campaign import Campaign
from copydesk.kit.entries import Entry
from copydesk.kit.history import KitChange, last_change
from copydesk.kit.mentions import index_mentions
from copydesk.kit.records import Kit
from copydesk.posts.post import Post
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from sandbox.slack import LEAD
from scheduler.pauses.pausing import current_pause

LESSONS = ("remember: our lid weighs 30 grams", "model 7 now costs $5")


def fact(n):
    return f"Model {n} costs ${100 + n}."


async def seed(rig, count, facts, first_at):
    """Campaigns of ten approved posts, each of which rests on a fact."""
    pairs, others = [], []
    for n in range(count):
        channel = CHANNELS[n // 10 % len(CHANNELS)]
        if n % 10 == 0:
            root = rig.slack.said_earlier(channel)
            card = rig.slack.said_earlier(channel, thread_ts=root)
            others.append(Campaign(id=f"{channel}:{root}", asker=LEAD, briefed_on=date(2027, 1, 1)))
        post, view = scheduled_post(others[-1].id, n % 10 + 1, first_at + n, card)
        said = fact(n % facts)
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


@repeated
async def pause(options):
    posts, facts = options.scaled(10_000), options.scaled(3000) - len(LESSONS)
    async with open_rig() as rig:
        await seed(rig, posts, facts, time.time() + 30 * DAY)
        async with rig.serving():
            waits, sweeps = [], []
            for lesson in LESSONS:
                # With this many approved posts, a lesson is previewed first.
                preview = await (await rig.mention(lesson)).card(button="Apply")
                began, before = time.time(), await last_change(rig.store)
                await preview.click("Apply")
                while True:
                    waits.append(await timed_pause(rig))
                    await asyncio.sleep(1)
                    is_applied = await last_change(rig.store) > before
                    if is_applied and not await rig.store.count(KitChange, "open"):
                        break
                sweeps.append(time.time() - began)
    size = f"{posts:,} open posts and {facts + len(LESSONS):,} facts"
    yield Row(
        f"A pause applied while the kit changes, worst, with {size}",
        [max(waits)],
        "{:.2f} s",
        "under",
        1,
    )
    yield Row("… the slowest ack meanwhile", [max(rig.slack.ack_seconds)], "{:.2f} s", "under", 3)
    yield Row("… every post rechecked after a new fact", sweeps[:1], "{:.0f} s")
    yield Row(
        "… the few that give a changed price, with the kit read for the first time",
        sweeps[1:],
        "{:.0f} s",
    )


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
