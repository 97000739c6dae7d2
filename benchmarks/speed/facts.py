"""What a change to the kit costs beside a large calendar, and what it holds up meanwhile."""

import asyncio
import time
from itertools import count as counting
from typing import NamedTuple

from benchmarks.speed.brakes import seed, timed_pause
from benchmarks.speed.report import Row, repeated
from benchmarks.speed.rig import CHANNELS, open_rig
from benchmarks.speed.scheduled import DAY
from copydesk.kit.history import KitChange, last_change
from copydesk.posts.post import Post

# The facts that are changed, by number. The first only has the kit read for the first time.
FIRST, FEW, MANY = 7, 8, 9
EVENTS_A_SECOND = 10


class Cost(NamedTuple):
    seconds: float
    unapproved: int
    ack: float
    pause: float


async def keep_asking(rig):
    """A message that is stored before its ack, and whose answer needs no model."""
    for n in counting():
        await rig.mention("help", CHANNELS[1 + n % (len(CHANNELS) - 1)])
        await asyncio.sleep(1 / EVENTS_A_SECOND)


async def change(rig, lesson, *, with_pauses):
    """The acks count from the message, and the seconds from the click on its preview."""
    await asyncio.sleep(3)
    pauses, first_ack = [], len(rig.slack.ack_seconds)
    drafts, before = await rig.store.count(Post, "draft"), await last_change(rig.store)

    async def is_through():
        is_applied = await last_change(rig.store) > before
        return is_applied and not await rig.store.count(KitChange, "open") and time.time()

    asking = asyncio.create_task(keep_asking(rig))
    thread = await rig.mention(lesson)
    began = await rig.click(thread, thread.id, "Apply")
    through = asyncio.create_task(rig.until(is_through, every=0.02))
    while with_pauses and not through.done():
        pauses.append(await timed_pause(rig))
        await asyncio.wait([through], timeout=1)
    seconds = await through - began
    asking.cancel()
    await rig.slack.until(lambda: not rig.slack.unacked, timeout=60)
    unapproved = await rig.store.count(Post, "draft") - drafts
    return Cost(seconds, unapproved, max(rig.slack.ack_seconds[first_ack:]), max(pauses, default=0))


async def costs(posts, facts, affected, *lessons):
    """`affected` says how many posts quote each fact that is changed."""
    quoted = [number for number, count in affected.items() for _ in range(count)]
    quoted += [MANY + 1 + n % (facts - MANY - 1) for n in range(posts - len(quoted))]
    async with open_rig() as rig:
        await seed(rig, posts, facts, time.time() + 30 * DAY, quoted)
        async with rig.serving():
            found = [
                await change(rig, f"model {n} now costs ${n + 10}", with_pauses=n == FIRST)
                for n in affected
            ]
            if [cost.unapproved for cost in found] != list(affected.values()):
                raise RuntimeError(f"The changes unapproved the wrong posts: {found}")
            return found + [await change(rig, lesson, with_pauses=True) for lesson in lessons]


@repeated
async def facts(options):
    posts, count, many = options.scaled(10_000), options.scaled(3000), options.scaled(50)
    affected = {FIRST: 10, FEW: 10, MANY: many}
    every = await costs(posts, count - 1, affected, "remember: our lid weighs 30 grams")
    first, few, more, new = every
    _, in_a_tenth = await costs(posts // 10, count - 1, {FIRST: 10, FEW: 10})
    name = f"A changed fact that 10 posts quote, with {posts:,} open posts and {count:,} facts"
    yield Row(name, [few.seconds], "{:.1f} s")
    yield Row(f"… with {posts // 10:,} open posts", [in_a_tenth.seconds], "{:.1f} s")
    yield Row(f"… that {many} posts quote", [more.seconds], "{:.1f} s")
    yield Row("… the first after a start, which reads the whole kit", [first.seconds], "{:.1f} s")
    yield Row("… a new fact, which could bear on any post", [new.seconds], "{:.1f} s")
    ack, pause = max(cost.ack for cost in every), max(cost.pause for cost in every)
    yield Row("… the slowest ack during all four", [ack * 1000], "{:.0f} ms", "under", 100)
    yield Row("… the slowest pause during the last two", [pause], "{:.2f} s", "under", 1)
