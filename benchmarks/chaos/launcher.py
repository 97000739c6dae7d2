"""One bot process: the product's own wiring, with a faster clock and pace."""

import asyncio
import gc
import multiprocessing
import os
from datetime import UTC, datetime, timedelta
from time import monotonic, time

from bot.app import run_bot
from bot.cli.processes import until_signalled
from bot.runtime.process import open_process, running
from bot.sending.budget import Pace, Rate
from bot.sending.slack_api import SlackApi
from bot.settings import load_settings
from copydesk.access import visibility
from copydesk.posts import changes
from scheduler.feeds import watching
from scheduler.pauses import pending_brakes
from scheduler.publishing.calls import Publishing
from tests.web import LocalWeb

SPEED = 20
LANDS_LATE_SECONDS = 5
FEEDS_EVERY = timedelta(minutes=2)
RATE = Rate(per_second=50, burst=10)
PACE = Pace(
    RATE,
    RATE,
    RATE,
    settle_seconds=0.1,
    lands_late_seconds=LANDS_LATE_SECONDS * SPEED,
    retry_seconds=0.05,
    sweep_seconds=0.3,
)
gc.freeze()


def fast_clock(since):
    return lambda: datetime.fromtimestamp(since + (time() - since) * SPEED, UTC)


def main(role, environment, folder, since, controls, signs):
    # Nothing may come from the caller's environment or .env: they can hold real accounts.
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    os.dup2(os.open(f"{role}.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    watching.EVERY = FEEDS_EVERY
    for control in controls:
        CONTROLS[control]()

    async def work(stopping):
        harness = multiprocessing.parent_process().sentinel
        asyncio.get_running_loop().add_reader(harness, os._exit, 1)
        settings, clock = load_settings(), fast_clock(since)
        # It reaches only this machine.
        fetcher = LocalWeb().fetcher()
        if role == "worker":
            async with (
                open_process(settings, clock, PACE, fetcher) as worker,
                running(worker.parts),
            ):
                _watch(worker.store, signs)
                await stopping.wait()
        else:
            await run_bot(
                settings, lambda store: _watch(store, signs), stopping, clock, PACE, fetcher
            )

    until_signalled(work)


def _switch_off_look_ups():
    async def finds_no_message(*_):
        return {}

    async def finds_no_post(*_):
        return None

    SlackApi.find, Publishing._look_up = finds_no_message, finds_no_post


def _switch_off_brakes():
    async def is_never_braked(*_):
        return False

    pending_brakes.is_braked = is_never_braked


def _switch_off_holds():
    changes.hold = lambda post, *_, **__: post


def _switch_off_walls():
    async def may_show(*_):
        return True

    # Its callers have imported it by name.
    visibility.may_show.__code__ = may_show.__code__


# Each takes a safeguard out of the product, so that a run can be seen to fail.
CONTROLS = {
    "no-look-up": _switch_off_look_ups,
    "no-brakes": _switch_off_brakes,
    "no-holds": _switch_off_holds,
    "no-walls": _switch_off_walls,
}


def _watch(store, signs):
    """Tells the harness when this process works and leads, so that it can aim."""
    commit = store.backend.commit

    async def watched(expected, writes):
        await commit(expected, writes)
        tables = {write.key.table for write in writes}
        if "pulse" in tables:
            signs.led_at = monotonic()
        elif tables - {"lease", "last_look"}:
            signs.worked_at = monotonic()
            signs.commits += 1

    store.backend.commit = watched
    signs.is_ready = True
