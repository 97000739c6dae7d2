"""Many campaigns at once."""

import asyncio
import os
import time
from pathlib import Path

from benchmarks.speed import work
from benchmarks.speed.report import Row, percentile, repeated
from benchmarks.speed.rig import CHANNELS, open_rig
from benchmarks.speed.scheduled import delivery_delays, schedule
from copydesk.outbox.views import View

POSTS = 3
EVENTS_A_SECOND = 50
BUSY, OTHERS = CHANNELS[:10], CHANNELS[10:]


async def start_together(rig, count):
    threads = [await rig.mention(work.brief(POSTS), BUSY[n % len(BUSY)]) for n in range(count)]
    for thread in threads:
        await rig.plan(thread)
    # The model waits, or the first campaigns could end before the last began.
    async with rig.model.gate:
        for thread in threads:
            await rig.approve(thread)
    return threads


async def count_finished(rig, threads):
    """Finished means done, with every draft's card in Slack."""
    done = [thread for thread in threads if (await rig.ended(thread)).state == "done"]
    for thread in done:

        async def has_cards(thread=thread):
            return len(thread.posts()) == POSTS

        await rig.until(has_cards)
    return len(done)


@repeated
async def crowd(options):
    count, events = options.scaled(50), options.scaled(1000)
    async with open_rig() as rig, rig.serving(reads_pages=True):
        threads = await start_together(rig, count)
        due = await schedule(rig, BUSY, options.scaled(30), seconds=count * 2)
        before, began = len(rig.slack.ack_seconds), time.time()
        for n in range(events):
            await asyncio.sleep(began + n / EVENTS_A_SECOND - time.time())
            await rig.mention("help", OTHERS[n % len(OTHERS)])
        await rig.slack.until(lambda: not rig.slack.unacked, timeout=400)
        ack = percentile(rig.slack.ack_seconds[before:], 99) * 1000
        if (finished := await count_finished(rig, threads)) < count:
            raise RuntimeError(f"Only {finished} of {count} campaigns finished.")
        delays = await delivery_delays(rig, due)
        refused = sum(call.error == "ratelimited" for call in rig.slack.calls)
    name = f"Ack of an event, p99, at {EVENTS_A_SECOND} a second while {count} campaigns run"
    yield Row(name, [ack], "{:.0f} ms", "under", 100)
    yield Row(f"429s from Slack, with {count} campaigns", [refused], "{}", "at most", 0)
    name = f"… the slowest of {len(due)} reminders meanwhile, from its time to Slack"
    yield Row(name, [max(delays)], "{:.2f} s", "under", 2)


@repeated
async def flood(options):
    count = options.scaled(200)
    async with open_rig() as rig, rig.serving(reads_pages=True):
        for task in Path(f"/proc/{rig.bot.pid}/task").iterdir():  # noqa: ASYNC240
            os.sched_setaffinity(int(task.name), sorted(os.sched_getaffinity(0))[:2])
        began = time.time()
        finished = await count_finished(rig, await start_together(rig, count))
        seconds, peak = time.time() - began, rig.megabytes("VmHWM")
        waiting = await rig.store.count(View, "changed")
    name = f"{count} campaigns at once on 2 cores: finished"
    yield Row(name, [finished], "{}", "at least", count)
    yield Row("… peak memory", [peak], "{:.0f} MB", "under", 500)
    yield Row("… from the first mention to the last card", [seconds], "{:.0f} s")
    yield Row("… messages still waiting for Slack's limits then", [waiting], "{}")
