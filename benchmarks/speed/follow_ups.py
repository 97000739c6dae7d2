"""A follow-up message, from being sent to its effect in Slack, less the reader's call."""

import asyncio

from benchmarks.speed import work
from benchmarks.speed.report import Row
from benchmarks.speed.rig import open_rig
from copydesk.campaigns.plans import Plan

# Slack allows 50 updates a minute, and each follow-up needs a few.
REST_SECONDS = 5
# After the click. The reader then answers during the research, and while the drafts stream.
SENT_AT = (1, 5.5)


async def beyond_the_reader(rig, thread, number):
    """Holds a post. Returns the milliseconds until the reply shows, and until its card changes."""
    text, card = f"hold post {number}", thread.posts()[number - 1]
    before = len(rig.slack.timed_calls)
    sent = float(await thread.say(text))
    await card.shows("On hold")
    await thread.card(f"I am holding post {number}")

    def first_with(words):
        return next(at for at, call in rig.slack.timed_calls[before:] if words in str(call.args))

    start = sent + rig.model.reading_of(text, since=sent).seconds
    return [(first_with(words) - start) * 1000 for words in ("I am holding", "On hold")]


async def one_thread():
    async with open_rig() as rig, rig.serving(reads_pages=True):
        thread = await rig.mention(work.brief(2 * len(SENT_AT)))
        await rig.approve(thread)
        await rig.ended(thread)
        await rig.quiet()
        idle, busy = [], []
        for number in range(1, len(SENT_AT) + 1):
            await asyncio.sleep(REST_SECONDS)
            idle.append(await beyond_the_reader(rig, thread, number))
        await thread.say("add 10 posts on LinkedIn")
        plan = await thread.plan()
        await asyncio.sleep(REST_SECONDS)
        await plan.click("Approve plan")

        async def later(seconds, number):
            await asyncio.sleep(seconds)
            if (await rig.store.get(Plan, f"{thread.id}:p2")).state != "running":
                raise RuntimeError("The campaign is not running.")
            busy.append(await beyond_the_reader(rig, thread, number))

        await asyncio.gather(*(later(s, n) for n, s in enumerate(SENT_AT, len(SENT_AT) + 1)))
    return idle, busy


async def follow_up(options):
    idle, busy = zip(*[await one_thread() for _ in range(options.runs)], strict=True)
    for name, runs in (
        ("A follow-up to its reply and its changed card, over the reader's call, idle", idle),
        ("… while that thread's campaign of ten posts runs", busy),
    ):
        both = [max(times) for run in runs for times in run]
        yield Row(name, both, "{:.0f} ms", "under", 150)
