"""The far sides, which keep the time, and a Copydesk process between them."""

import asyncio
import gc
import os
import re
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from benchmarks.speed import work
from benchmarks.speed.model import FixedModel
from bot.inbox.arrivals import Arrival
from bot.sending.render import Renderer
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from copydesk.campaigns.campaign import Turn
from copydesk.campaigns.plans import Plan
from copydesk.kit.history import KitChange
from copydesk.kit.proposals import Proposal
from copydesk.outbox.views import View
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from sandbox.model.server import ModelServer
from sandbox.slack import LEAD, LocalSlack
from sandbox.slack.methods.chat import add_message
from tests.processes import COPYDESK
from tests.team import Thread
from tests.web import LocalWeb

ROOT = Path(__file__).parents[2]
# Beside the code, because a temporary folder may be in memory, where a commit costs nothing.
KEPT = ROOT / ".bench"
CHANNELS = [f"C0BENCH{number}" for number in range(60)]


class TimedSlack(LocalSlack):
    def __init__(self):
        manifest = {"scopes": SCOPES, "bot_events": EVENTS, "features": FEATURES}
        super().__init__(**manifest, rate_limits=True, more_channels=CHANNELS)
        self.timed_calls, self.ack_seconds = [], []
        record, send = self._api._record, self._site.sockets.send

        def timed_record(call):
            self.timed_calls.append((time.time(), call))
            record(call)

        async def timed_send(*args, **fields):
            began = time.time()
            try:
                return await send(*args, **fields)
            finally:
                self.ack_seconds.append(time.time() - began)

        self._api._record, self._site.sockets.send = timed_record, timed_send

    def said_earlier(self, channel, **fields):
        """A message of the bot's from before the run, which costs none of its rate limit."""
        return add_message(self._site, channel, {"text": "Earlier", **fields}).ts


class Rig:
    def __init__(self, folder, slack, model, model_url, web):
        self.folder, self.slack, self.web = folder, slack, web
        self.model, self.model_url = model, model_url

    @asynccontextmanager
    async def process(self, *command, **env):
        """It inherits no setting, so it can reach no real service."""
        log = self.folder / "log"
        with log.open("w") as errors:
            env |= {"HOME": str(self.folder)}
            process = await asyncio.create_subprocess_exec(
                *command, cwd=self.folder, env=env, stdin=DEVNULL, stdout=errors, stderr=errors
            )
        try:
            yield process
        except Exception as error:
            error.add_note(f"The end of its log:\n{log.read_text()[-3000:]}")
            raise
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()
        if "Traceback" in (said := log.read_text()):
            raise RuntimeError(said[said.index("Traceback") :][:5000])

    @asynccontextmanager
    async def serving(self, reads_pages=False, **more):
        command = [sys.executable, "-m", "benchmarks.speed.launcher"] if reads_pages else [COPYDESK]
        settings = {
            "PYTHONPATH": str(ROOT),
            "SLACK_BOT_TOKEN": self.slack.bot_token,
            "SLACK_APP_TOKEN": self.slack.app_token,
            "SLACK_API_URL": self.slack.api_url,
            "OPENAI_BASE_URL": self.model_url,
            "SEARXNG_URL": self.web.url,
            "COPYDESK_MODEL": "bench",
            # The peers have no such steps, and all must do the same work.
            "COPYDESK_VERIFY": "false",
            "COPYDESK_DRAFTS": "1",
            "COPYDESK_MODEL_CONCURRENCY": str(work.AT_ONCE),
            "COPYDESK_CAMPAIGNS_PER_HOUR": "0",
            "COPYDESK_MESSAGES_PER_HOUR": "0",
            # Hundreds of briefs at once wait longer than usual for the model's 16 places.
            "COPYDESK_READER_TIMEOUT": "300",
            "COPYDESK_DATA_DIR": str(self.folder),
        }
        began = time.time()
        async with self.process(*command, "serve", **settings | more) as self.bot:
            await self.slack.until(lambda: self.slack.connections, timeout=90)
            self.start_up_seconds = time.time() - began
            async with open_sqlite(self.folder) as backend:
                self.store = Store(backend)
                # The job worker is still starting when Slack connects.
                await asyncio.sleep(2)
                yield

    def megabytes(self, kind):
        status = Path(f"/proc/{self.bot.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) * 1024 / 1e6

    async def mention(self, text, channel=CHANNELS[0]):
        ts = await self.slack.say(LEAD, channel, f"@Copydesk {text}")
        return Thread(self.slack, channel, ts)

    async def until(self, condition, every=0.25, patience=900):
        async with asyncio.timeout(patience):
            while not (value := await condition()):
                if self.bot.returncode is not None:
                    raise RuntimeError("Copydesk ended early.")
                await asyncio.sleep(every)
        return value

    async def quiet(self):
        """Waits until Copydesk has nothing left to do, and has shown all of it."""
        queues = (Arrival, "open"), (Turn, "open"), (Proposal, "open"), (KitChange, "open")

        async def is_idle():
            if self.slack.unacked:
                return False
            # Twice, as work may pass from a later queue to an earlier one between two counts.
            return not any([await self.store.count(*q) for q in (*queues, (View, "changed")) * 2])

        await asyncio.sleep(0.25)
        await self.until(is_idle)

    def processor_seconds(self):
        fields = Path(f"/proc/{self.bot.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    async def plan(self, thread):
        return await self.until(lambda: self.store.find(Plan, f"{thread.id}:p1"))

    async def ended(self, thread):
        async def plan_if_over():
            plan = await self.plan(thread)
            return plan.state not in ("proposed", "approved", "running") and plan

        return await self.until(plan_if_over)

    async def approve(self, thread):
        return await self.click(thread, (await self.plan(thread)).card, "Approve plan")

    async def click(self, thread, view_id, label):
        """Clicks a card even if Slack's update limit holds it back. Returns the time."""

        async def card_with_the_button():
            view = await self.store.find(View, view_id)
            pages = view and await Renderer(self.store, "", None).pages(view)
            return next((page for page in pages or () if f"'{label}'" in str(page.blocks)), None)

        card = await self.until(card_with_the_button)
        blocks = [{"block_id": str(n)} | block for n, block in enumerate(card.blocks)]
        (reply, *_) = await self.slack.until(thread.cards, timeout=120)
        click = await self.slack.click(LEAD, reply.message | {"blocks": blocks}, label)
        return float(click["actions"][0]["action_ts"])


@asynccontextmanager
async def open_rig(haste=1):
    KEPT.mkdir(exist_ok=True)
    slack, model, web = TimedSlack(), FixedModel(haste), LocalWeb()
    server = ModelServer(model)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=KEPT)))
        for side in (slack, server, web):
            await side.start()
            stack.push_async_callback(side.stop)
        for number in range(3):
            web.add_page(f"page{number}", "Bottles", work.PAGE)
        # A pause of the harness would be counted as Copydesk's.
        gc.collect()
        gc.freeze()
        yield Rig(folder, slack, model, server.url, web)
