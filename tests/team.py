"""A team in the local Slack, with the real bot and the stand-in model behind real sockets."""

import asyncio
import json
import re
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta

from bot.app import run_bot
from bot.inbox.arrivals import Arrival
from bot.sending.budget import Pace, Rate
from bot.settings import Settings
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from copydesk.campaigns.campaign import Turn
from copydesk.conversations.request_records import WANTS_FIGURES, Listing
from copydesk.kit.history import KitChange
from copydesk.kit.proposals import Proposal
from copydesk.outbox.views import View
from copydesk.posts.post import Post
from copydesk.results.fetches import Fetch
from copydesk.series.records import Instalment, Series
from graph.learning import NextStudy
from sandbox.model import standin
from sandbox.model.faults import Reply
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer
from sandbox.slack import CHANNEL, LEAD, LocalSlack, dm_channel
from scheduler.pauses.pausing import Pause
from scheduler.publishing.publications import Publication
from scheduler.reports.records import NextLook, Report
from tests.web import LocalWeb

BRIEF = (
    "Launch our smart bottle: 3 posts on X and LinkedIn, Tue and Thu at 9am. "
    "It keeps drinks cold for 24 hours."
)
# A Friday, two days before the clocks go forward in London.
START = datetime(2027, 3, 26, 12, tzinfo=UTC)
UNLIMITED = Rate(per_second=1000, burst=1000)
QUICK = Pace(
    UNLIMITED,
    UNLIMITED,
    UNLIMITED,
    0.02,
    settle_seconds=0.02,
    retry_seconds=0.01,
    sweep_seconds=0.1,
)
PATIENCE = 60
LOOK_EVERY = 0.1


def asked_of(role, containing=""):
    """Picks out model requests."""
    return lambda r: standin.role_of(r) == role and containing in r.messages[-1]["content"]


def objects(kind, quote, reason):
    """A reviewer's reply."""
    objection = {"kind": kind, "quote": quote, "reason": reason}
    return Reply(json.dumps({"verdict": "revise", "objections": [objection]}))


def texts_in(node):
    if isinstance(node, list):
        for item in node:
            yield from texts_in(item)
    elif isinstance(node, dict) and node.get("type") != "actions":
        if isinstance(node.get("text"), str):
            yield node["text"]
        yield from texts_in(list(node.values()))


class Clock:
    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now


class Card:
    """A message as it was when it was read. Clicking an old one is a stale click."""

    def __init__(self, thread, message):
        self.thread, self.message, self.ts = thread, message, message["ts"]
        self.text = "\n".join(texts_in(message["blocks"]))
        self.elements = [
            e for b in message["blocks"] if b["type"] == "actions" for e in b["elements"]
        ]
        self.buttons = [e["text"]["text"] for e in self.elements if e["type"] == "button"]
        self.copy = "".join(
            text
            for block in message["blocks"]
            if block["type"] == "rich_text"
            for part in block["elements"]
            if part["type"] in ("rich_text_quote", "rich_text_preformatted")
            for text in texts_in(part)
        )

    @property
    def marked(self):
        return re.findall(
            r'"text": "([^"]*)", "style": {"bold": true, "code"',
            json.dumps(self.message, ensure_ascii=False),
        )

    @property
    def pictures(self):
        images = [block for block in self.message["blocks"] if block["type"] == "image"]
        return [
            (self.thread.slack.file_content(i["slack_file"]["id"]), i["alt_text"]) for i in images
        ]

    def __repr__(self):
        return f"{self.text!r} {self.buttons}"

    async def click(self, label, by=LEAD, near=None):
        return await self.thread.slack.click(by, self.message, label, near=near)

    async def fill(self, label, by=LEAD, near=None, **values):
        """Returns the form's errors."""
        await self.click(label, by, near)
        await self.thread.until(lambda: self.thread.slack.modal(by))
        return await self.thread.slack.submit(by, values)

    async def refusal(self, label, by=LEAD, near=None):
        slack = self.thread.slack
        before = len(slack.ephemerals(by))
        await self.click(label, by, near)
        (told,) = await self.thread.until(lambda: slack.ephemerals(by)[before:])
        return Card(self.thread, told).text

    async def shows(self, words):
        def current():
            return next(
                (c for c in self.thread.cards() if c.ts == self.ts and words in c.text), None
            )

        return await self.thread.until(current)


class Thread:
    def __init__(self, slack, channel, ts):
        self.slack, self.channel, self.ts = slack, channel, ts
        self.id = f"{channel}:{ts}"

    def cards(self, words=""):
        thread = self.slack.thread(self.channel, self.ts)
        messages = [m for m in thread if m.get("user") == self.slack.bot_user_id]
        cards = [Card(self, m) for m in messages if "blocks" in m]  # A file has none.
        return [card for card in cards if words in card.text]

    def posts(self):
        cards = [card for card in self.cards() if card.text.startswith("*Post ")]
        return sorted(cards, key=lambda card: int(card.text.split()[1]))

    def reminders(self):
        in_channel = [c for c in self.cards() if c.message.get("subtype") == "thread_broadcast"]
        return [card for card in in_channel if re.search("time to post|Reminder for", card.text)]

    async def until(self, condition):
        try:
            return await self.slack.until(condition, timeout=PATIENCE)
        except TimeoutError:
            raise AssertionError("The thread has:\n" + "\n".join(map(repr, self.cards()))) from None

    async def card(self, words="", button=None):
        """The last message with these words, once there is one."""

        def found():
            return [c for c in self.cards(words) if button is None or button in c.buttons]

        return (await self.until(found))[-1]

    async def plan(self, words=""):
        return await self.card(words, "Approve plan")

    async def apply(self, words="", by=LEAD):
        """Accepts the preview with these words."""
        preview = await self.card(words, "Apply")
        await preview.click("Apply", by)
        return await preview.shows("Applied by")

    async def taught(self, by=LEAD):
        """The kit's reply, after a click if it asks for one."""
        await self.until(lambda: self.cards("*Remembered") or self.cards("*Change the brand kit?"))
        if not self.cards("*Remembered"):
            await self.apply("*Change the brand kit?", by)
        return await self.card("*Remembered")

    async def say(self, text, by=LEAD, files=()):
        return await self.slack.say(by, self.channel, f"@Copydesk {text}", self.ts, files)

    def approvals(self):
        return ["Approved by" in card.text for card in self.posts()]


class Team:
    def __init__(self, slack, model, web, folder, redis_url=None):
        self.redis_url = redis_url
        self.slack, self.model, self.web, self.folder = slack, model, web, folder
        self.clock = Clock()
        self.store = self._bot = self.has_a_page = None

    def environment(self):
        return {
            "SLACK_BOT_TOKEN": self.slack.bot_token,
            "SLACK_APP_TOKEN": self.slack.app_token,
            "SLACK_API_URL": self.slack.api_url,
            "OPENAI_BASE_URL": self.model.url,
            "COPYDESK_SEARCH": "off",
            # It would change a card a moment after it is shown. Its own stories turn it on.
            "COPYDESK_VERIFY": "false",
            # Stories script and count the creator's calls. Its own stories turn the drafters on.
            "COPYDESK_DRAFTS": "1",
            "COPYDESK_MODEL": "test-model",
            "COPYDESK_DATA_DIR": str(self.folder),
            **({"REDIS_URL": self.redis_url} if self.redis_url else {}),
        }

    async def start(self, pace=QUICK, **settings):
        """Starts the bot, or starts it again with other settings."""
        await self.stop()
        values = {name.lower(): value for name, value in self.environment().items()} | settings
        ready = asyncio.get_running_loop().create_future()
        self.stopping = asyncio.Event()
        bot = run_bot(
            Settings(_env_file=None, **values),
            ready.set_result,
            self.stopping,
            self.clock,
            pace,
            self.web.fetcher(),
        )
        self._bot = asyncio.create_task(bot)
        await asyncio.wait([ready, self._bot], return_when=asyncio.FIRST_COMPLETED)
        if not ready.done():
            await self.stop()
        self.store = ready.result()

    async def start_with_search(self, **settings):
        """With one page to find. Otherwise a plan for posts has no research."""
        if not self.has_a_page:
            self.has_a_page = self.web.add_page("habits", "Habits", "People like light bottles.")
        await self.start(copydesk_search="searxng", searxng_url=self.web.url, **settings)

    async def stop(self):
        bot, self._bot = self._bot, None
        if bot:
            bot.cancel()
            with suppress(asyncio.CancelledError):
                await bot

    async def drained(self):
        self.stopping.set()
        await self._bot

    def top_level(self, channel=CHANNEL, words=""):
        """What the bot said outside any thread."""
        said = [m for m in self.slack.messages(channel) if m.get("bot_id") and "thread_ts" not in m]
        return [c for m in said if words in (c := Card(Thread(self.slack, channel, None), m)).text]

    def direct(self, member, words=""):
        return self.top_level(dm_channel(member), words)

    async def pass_time(self, **span):
        self.advance(**span)
        await self.quiet()

    def reads(self, message, *requests, times=1, **reply):
        """Has the reader find these requests in a message that ends with these words."""
        words = json.dumps({"requests": requests, **reply})

        def is_it(request):
            asked = request.messages[-1]["content"]
            return standin.role_of(request) == "reader" and asked.endswith(message)

        self.model.script(Reply(words), times, is_it)
        return message

    def reads_in_steps(self, *replies):
        """Has a small model's reader give these replies, one for each step."""

        def is_a_step(request):
            return "Message: " in request.messages[-1]["content"] and not standin.role_of(request)

        for reply in replies:
            self.model.script(Reply(json.dumps(reply)), when=is_a_step)

    def requests(self, role, containing=""):
        return list(filter(asked_of(role, containing), self.model.requests))

    def advance(self, **span):
        self.clock.now += timedelta(**span)

    async def mention(self, text, by=LEAD, files=(), channel=CHANNEL):
        ts = await self.slack.say(by, channel, f"@Copydesk {text}", files=files)
        return Thread(self.slack, channel, ts)

    async def teach(self, text, **options):
        return await (await self.mention(text, **options)).taught(options.get("by", LEAD))

    async def written(self, request="one post on X about our smart bottle", **options):
        card = await (await self.mention(request, **options)).card("*Post 1")
        await self.quiet()
        return card

    async def running(self, brief=BRIEF, by=LEAD, **options):
        thread = await self.mention(brief, by, **options)
        await (await thread.plan()).click("Approve plan", by)
        return thread

    async def drafted(self, brief=BRIEF, **options):
        thread = await self.running(brief, **options)
        await thread.card("*Calendar*")
        await self.quiet()
        return thread

    async def scheduled(self, brief=BRIEF, **options):
        """A campaign with every post approved."""
        thread = await self.drafted(brief, **options)
        await (await thread.card("*Calendar*")).click("Approve all")
        await self.quiet()
        return thread

    async def reply_to(self, thread, text, *requests, by=LEAD, files=()):
        """The last message that it brings. With requests, the reader finds those in it."""
        before = {card.ts for card in thread.cards()}
        await thread.say(self.reads(text, *requests) if requests else text, by, files)
        await self.quiet()
        return [card for card in thread.cards() if card.ts not in before][-1]

    async def draft(self, words="Offline mode has landed!", when="on X in 5 minutes", **options):
        thread = await self.mention(f"post this {when}, word for word: {words}", **options)
        return await thread.card("*Post 1")

    async def approved(self, *args, **kwargs):
        card = await self.draft(*args, **kwargs)
        await card.click("Approve")
        return await card.shows("Approved by")

    async def quiet(self):
        """Waits until nothing is left to do, so that a test can assert that nothing happened."""
        await self.slack.until(lambda: not self.slack.unacked, timeout=PATIENCE)
        await settled(self.store)


@asynccontextmanager
async def open_team(folder, redis_url=None, **slack_options):
    """The far sides of the sockets, with no bot yet."""
    manifest = {"scopes": SCOPES, "bot_events": EVENTS, "features": FEATURES}
    slack = LocalSlack(model_label="stand-in", **(manifest | slack_options))
    sides = slack, ModelServer(PacedBackend(standin.reply), joins_tokens=True), LocalWeb()
    team = Team(*sides, folder / "data", redis_url)
    async with AsyncExitStack() as stack:
        for side in sides:
            await side.start()
            stack.push_async_callback(side.stop)
        stack.push_async_callback(team.stop)
        yield team


async def settled(store):
    async def work_left(tx):
        return (
            await tx.scan(Arrival, "open")
            or await tx.scan(Turn, "open")
            or await tx.scan(Proposal, "open")
            or await tx.scan(KitChange, "open")
            or await tx.scan(Pause, "to announce")
            or await tx.scan(Post, "alarm", up_to=tx.now.timestamp())
            or await tx.scan(Post, "to verify", up_to=tx.now.timestamp())
            or await tx.scan(Publication, "open", up_to=tx.now.timestamp())
            or await tx.scan(Series, "alarm", up_to=tx.now.timestamp())
            or [i for i in await tx.scan(Instalment, "opening") if (await tx.get(View, i.id)).pages]
            or await tx.scan(NextLook, "due", up_to=tx.now.timestamp())
            or await tx.scan(NextStudy, "due", up_to=tx.now.timestamp())
            or await tx.scan(Report, "to make")
            or await tx.scan(Listing, WANTS_FIGURES)
            or await tx.scan(Fetch, "due", up_to=tx.now.timestamp())
            or await tx.scan(View, "changed")
        )

    async with asyncio.timeout(PATIENCE):
        async for _ in store.changes(View, every=LOOK_EVERY):
            if not await store.run(work_left):
                return
