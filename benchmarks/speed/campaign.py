"""One campaign: its time beside the peers', its prompt tokens, and the age of its live text."""

import asyncio
import json
import time
from collections import Counter
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.speed import caching, timeline, work
from benchmarks.speed.report import Row, percentile, repeated
from benchmarks.speed.rig import KEPT, ROOT, open_rig
from copydesk.posts.post import Post
from tests.team import texts_in

DEFAULTS = {"COPYDESK_DRAFTS": "4", "COPYDESK_VERIFY": "true"}
PEERS_PYTHON = KEPT / "peers" / "bin" / "python"
QUIET = {
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
    # Otherwise it traces its first run, whatever the line above says.
    "CREWAI_TESTING": "true",
    "OTEL_SDK_DISABLED": "true",
    "LANGSMITH_TRACING": "false",
    "PYTHON_DOTENV_DISABLED": "true",
}


@dataclass
class Run:
    began: float
    seconds: float
    calls: list
    # With those that read the brief and made the plan.
    every_call: list = ()
    live_age: float = 0

    @property
    def tokens(self):
        return sum(call.prompt_tokens for call in self.calls)


def require_fixed_work(calls, posts):
    made = Counter(call.role for call in calls)
    fixed = Counter(task.role for task in work.tasks_in(work.stages(posts)))
    if made != fixed:
        raise RuntimeError(f"The calls were {dict(made)}, but the fixed work is {dict(fixed)}.")


async def ours(posts, haste=1, **settings):
    async with open_rig(haste) as rig, rig.serving(reads_pages=True, **settings):
        thread = await rig.mention(work.brief(posts))
        await thread.plan()
        plan, planning = await rig.plan(thread), len(rig.model.calls)
        began = await rig.approve(thread)

        async def all_stored():
            return await rig.store.count(Post, f"calendar:{plan.id}") == posts

        await rig.until(all_stored, every=0.01, patience=120)
        seconds = time.time() - began
        await rig.ended(thread)
        calls = rig.model.calls[planning:]
        if settings:
            return Run(began, seconds, calls, rig.model.calls)
        require_fixed_work(calls, posts)
        ages = live_ages(calls, rig.slack.timed_calls, began) if haste == 1 else [0]
        return Run(began, seconds, calls, rig.model.calls, percentile(ages, 95))


def live_ages(calls, slack_calls, began):
    """The age of the newest word on show, at each token of a reply that is meant to be shown."""
    live = [call for call in calls if call.role != "reviewer"]
    shown = [(began, began)]
    for at, call in slack_calls:
        if call.error or not call.args.get("text", "").startswith("Working"):
            continue
        texts = list(texts_in(call.args["blocks"]))
        tails = [
            after.strip().splitlines()[-1][-40:]
            for label, after in pairwise(texts)
            if label.endswith("is writing")
        ]
        written = [when for tail in tails for c in live if (when := c.time_of(tail)) and when <= at]
        shown.append((at, max(written) if tails else at))
    if all(at == written for at, written in shown):
        raise RuntimeError("No live text was found in Slack.")
    # Twenty samples a second, however many replies are being written.
    moments = {round(sent * 20) / 20 for call in live for sent in call.sent}
    return [now - max(s for s in shown if s[0] <= now)[1] for now in moments]


async def peer(name, posts):
    async with open_rig() as rig:
        (rig.folder / "stages.json").write_text(json.dumps(work.stages(posts), default=asdict))
        command = (PEERS_PYTHON, "-P", Path(__file__).with_name("peers.py"), name, rig.model_url)
        async with rig.process(*command, str(work.AT_ONCE), **QUIET) as process:
            await asyncio.wait_for(process.wait(), 300)
            require_fixed_work(calls := rig.model.calls[1:], posts)
        began = float((rig.folder / "began").read_text())
        reviewed = max(call.sent[-1] for call in calls if call.role != "set reviewer")
        return Run(began, reviewed - began, calls)


def middle_of(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def token_rows(name, runs):
    calls = [run.every_call for run in runs]
    yield Row(name, [sum(map(caching.tokens_in, each)) for each in calls], "{:,.0f}")
    for words, waits in (
        ("… the share that a provider can cache", False),
        ("… if a prompt is cached only once its reply has begun", True),
    ):
        yield Row(words, [caching.cached_share(each, waits=waits) for each in calls], "{:.0%}")


async def defaults(options):
    """More work than the peers do: rough drafts before each post, and the verifier."""
    posts = options.scaled(10)
    runs = [await ours(posts, **DEFAULTS) for _ in range(options.runs)]
    name = f"{posts} posts with rough drafts and the verifier, to the last draft stored"
    yield Row(name, [run.seconds for run in runs], "{:.2f} s")
    for row in token_rows(f"… prompt tokens, in {len(runs[0].every_call)} calls", runs):
        yield row


async def campaign(options):
    posts = options.scaled(10)
    runs = [await ours(posts) for _ in range(options.runs)]
    seconds = [run.seconds for run in runs]
    stages = work.stages(posts)[:-1]
    path = work.critical_path(stages)
    yield Row(f"{posts} posts, from approval to the last draft stored", seconds, "{:.2f} s")
    ratios = [s / path for s in seconds]
    yield Row(f"… over its critical path of {path:.2f} s", ratios, "{:.3f}", "at most", 1.1)
    yield Row("Age of the live text, p95", [run.live_age for run in runs], "{:.2f} s", "under", 3)
    for row in token_rows("Prompt tokens, from the brief to the set's review", runs):
        yield row
    if options.no_peers:
        return

    # The peers that make one call at a time take over a minute, and hardly vary, so they run once.
    loop = await peer("loop", posts)
    ceiling = sum(work.seconds_of(task.role) for task in work.tasks_in(stages)) / path
    name = f"Speed beside the LangGraph loop ({loop.seconds:.1f} s; the ceiling is {ceiling:.2f}×)"
    yield Row(name, [loop.seconds / s for s in seconds], "{:.2f}×", "at least", 0.9 * ceiling)
    middle = middle_of(runs)
    name = f"Prompt tokens ({middle.tokens:,}) over the loop's ({loop.tokens:,})"
    yield Row(name, [run.tokens / loop.tokens for run in runs], "{:.2f}", "at most", 0.5)
    folder = ROOT / "docs" / "images" if options.scale == 1 else KEPT
    timeline.draw(folder / "timeline.svg", {"Copydesk": middle, "Plain LangGraph loop": loop})

    for kind, times in (("sequential", 1), ("parallel", options.runs)):
        theirs = [(await peer(f"crew_{kind}", posts)).seconds for _ in range(times)]
        name = f"Speed beside CrewAI, {kind} ({median(theirs):.2f} s)"
        yield Row(name, [s / median(seconds) for s in theirs], "{:.3f}×", "over", 1)


@repeated
async def tokens(options):
    """The count does not depend on the pace, so the model hurries."""
    few, many = 5, max(6, options.scaled(50))
    each = {posts: (await ours(posts, haste=20)).tokens / posts for posts in (few, many)}
    name = (
        f"Prompt tokens a post, at {many} posts ({each[many]:,.0f}) over {few} ({each[few]:,.0f})"
    )
    yield Row(name, [each[many] / each[few]], "{:.2f}", "at most", 1.1)
