"""The far sides of the bot's sockets, each of which misbehaves at random."""

import asyncio
import sys
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, contextmanager, suppress
from datetime import timedelta
from itertools import cycle, islice

from benchmarks.chaos.launcher import SPEED
from benchmarks.chaos.log import PublisherCall, reminded_on
from benchmarks.chaos.model import Model
from benchmarks.chaos.places import PLACES
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from sandbox.model.faults import Disconnect, HttpError, Reply
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer
from sandbox.slack import CHANNEL, WRITER, AppDidNotRespond, LocalSlack
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.buffer import BufferServer, channel
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer
from tests.team import Card
from tests.web import LocalWeb

SLACK_METHODS = (
    "chat.postMessage", "chat.update", "chat.delete", "conversations.replies", "users.info",
)  # fmt: skip
SLACK_FAULTS = {"ratelimited": 0.01, "drop_response": 0.04, "drop_request": 0.02, "http_500": 0.02}
# The 401 is not retried, so a person has to click Retry.
MODEL_FAULTS = (HttpError(500), HttpError(429, retry_after=0.2), HttpError(401), Disconnect(3))
PUBLISHER_FAULTS = ("drop", 502, None, "500", None, "garble", 422, None)
# How `users.info` fails around a brake. None: no more than ever.
OUTAGES = ("http_500", "ratelimited", "drop_request", None)
LONGEST_OUTAGE = timedelta(seconds=20 * SPEED)


class Slack(LocalSlack):
    """Holds back and repeats what it delivers, and notes acknowledged mentions and reminders."""

    def __init__(self, world):
        super().__init__(scopes=SCOPES, bot_events=EVENTS, features=FEATURES)
        for place in PLACES:
            kind = "private_channel" if place.is_private else "public_channel"
            self.set_channel(place.channel, kind, place.members)
        self.acknowledged = set()
        # For each thread, when a call to post a reminder arrived, and for which network.
        self.reminders = defaultdict(list)
        self.delay("chat.postMessage", when=self._note_a_reminder)
        self._world, self._cards = world, {}
        self._send, self._site.sockets.send = self._site.sockets.send, self._deliver

    def cards(self, ts=None, channel=CHANNEL):
        """What a thread or a whole channel shows. `thread` would copy it all at every look."""
        if ts:
            messages = self._workspace.thread(channel, ts)
        else:
            entries = self._workspace.entries.values()
            messages = [e.message for e in entries if e.channel == channel and e.is_public]
        messages = [message for message in messages if message.get("bot_id")]
        for message in messages:
            if message["ts"] not in self._cards or self._cards[message["ts"]].message != message:
                card = self._cards[message["ts"]] = Card(None, message)
                card.channel = channel
        return [self._cards[message["ts"]] for message in messages]

    def cards_everywhere(self):
        return [card for place in PLACES for card in self.cards(channel=place.channel)]

    def _note_a_reminder(self, arguments):
        """It is asked before any hold or fault, and delays nothing."""
        if network := reminded_on(arguments):
            self.reminders[arguments.get("thread_ts")].append((self._world.clock(), network))

    async def _deliver(self, kind, payload, **fields):
        world = self._world
        if world.chance(0.15, "Events and clicks held back"):
            await asyncio.sleep(world.random.uniform(0, 1))
        answer = await self._send(kind, payload, **fields)
        self.acknowledged.add(payload.get("event", {}).get("ts"))
        # A form that was refused once could be taken the second time, unknown to its author.
        if not answer and world.chance(0.2, "Events and clicks repeated later"):
            world.later(8, lambda: self._send(kind, payload, **fields))
        return answer


class World(AsyncExitStack):
    def __init__(self, random, clock):
        super().__init__()
        self.random, self.figures, self._tasks = random, Counter(), set()
        self.clock, self.publisher_calls, self._held = clock, [], {}
        self._outages, self._outage, self._outage_span = cycle(OUTAGES), None, (clock(), clock())
        self.kill_the_lead = None
        self.slack = Slack(self)
        # Where each campaign, series or feed belongs, by its name.
        self.place_of = {}
        self._writer, self.web = Model(self), LocalWeb()
        self.model = ModelServer(PacedBackend(self._writer.reply, first_token_seconds=0.05))
        self._buffer, self._x, postiz = BufferServer(clock), XServer(clock), PostizServer(clock)
        self._buffer.allowance, postiz.network = 100_000, "linkedin"
        self._buffer.channels.append(channel("zenith", "threads", "Zenith"))
        kinds = (BlueskyServer, MastodonServer, WebhookServer)
        self.publishers = [self._buffer, self._x, postiz, *(kind(clock) for kind in kinds)]

    async def __aenter__(self):
        for server in (self.slack, self.model, self.web):
            await server.start()
            self.push_async_callback(server.stop)
        for publisher in self.publishers:
            self._watch(publisher)
            await self.enter_async_context(publisher)
        self.callback(lambda: [task.cancel() for task in self._tasks])
        return self

    @property
    def environment(self):
        return {
            **{name: value for p in self.publishers for name, value in p.settings.items()},
            **{f"COPYDESK_KEYS__MAYA__{name}": value for name, value in self._x.settings.items()},
            "COPYDESK_KEYS__MAYA__X_ACCESS_TOKEN": "8-secret",
            "POSTIZ_NETWORKS": "linkedin",
            "COPYDESK_WEBHOOK_NETWORKS": "facebook",
            "SLACK_BOT_TOKEN": self.slack.bot_token,
            "SLACK_APP_TOKEN": self.slack.app_token,
            "SLACK_API_URL": self.slack.api_url,
            "OPENAI_BASE_URL": self.model.url,
            "COPYDESK_MODEL": "test-model",
            "COPYDESK_SEARCH": "off",
            "COPYDESK_CAMPAIGNS_PER_HOUR": "0",
            "COPYDESK_MESSAGES_PER_HOUR": "0",
        }

    @property
    def published(self):
        return [live for publisher in self.publishers for live in publisher.published]

    @property
    def published_by_account(self):
        for publisher in self.publishers:
            for live in publisher.published:
                if publisher is self._buffer:
                    yield live, publisher.posts[live.id.partition(".")[0]]["channelId"]
                else:
                    yield live, publisher.authors[live.id] if publisher is self._x else "acme"

    def chance(self, probability, figure):
        happens = self.random.random() < probability
        self.figures[figure] += happens
        return happens

    def later(self, within_seconds, action):
        async def act():
            await asyncio.sleep(self.random.uniform(0, within_seconds))
            with suppress(AppDidNotRespond):
                await action()

        self._tasks.add(task := asyncio.create_task(act()))
        task.add_done_callback(self._tasks.discard)

    def trouble_the_look_up_of_the_writer(self, past):
        """From now, so that the bot has forgotten who they are by the time they pull a brake."""
        if not (how := next(self._outages)):
            return
        now, (began, ends) = self.clock(), self._outage_span
        if now > ends:
            began, self._outage = now, how
            self.figures["Outages of users.info"] += 1
        wanted = past + timedelta(seconds=self.random.uniform(5, 10) * SPEED)
        self._outage_span = began, min(max(ends, wanted), began + LONGEST_OUTAGE)

    async def after_a_brake(self):
        if self.kill_the_lead and self.chance(0.3, "Kills just after a brake"):
            await self.kill_the_lead()

    @contextmanager
    def holding_calls(self, network, campaign_name):
        released = self._held[network, campaign_name] = asyncio.Event()
        try:
            yield
        finally:
            released.set()

    def _watch(self, publisher):
        suffer = publisher._suffer

        async def watched(fault, request, handler):
            call = PublisherCall(publisher.network, await request.text(), self.clock())
            self.publisher_calls.append(call)
            for post, released in list(self._held.items()):
                if call.is_for(*post):
                    await released.wait()
            call.taken_up = self.clock()
            return await suffer(fault, request, handler)

        publisher._suffer = watched

    def plant_faults(self):
        self._writer.misreads = True

        def is_out(how):
            def holds(arguments):
                is_on = self._outage == how and self.clock() < self._outage_span[1]
                hits = is_on and arguments["user"] == WRITER
                self.figures["Calls to users.info that met an outage"] += hits
                return hits

            return holds

        def sometimes(probability, figure):
            return lambda _: self.chance(probability, figure)

        # However short the run, one card and each publisher's first post lose their answers.
        self.slack.fail("chat.postMessage", "drop_response", 1, lambda a: "Post 1" in a["text"])
        for how in filter(None, OUTAGES):
            self.slack.fail("users.info", how, sys.maxsize, is_out(how))
        for method in SLACK_METHODS:
            for how, probability in SLACK_FAULTS.items():
                figure = "Slack 429s" if how == "ratelimited" else "Slack calls lost or failed"
                self.slack.fail(method, how, sys.maxsize, sometimes(probability, figure))
        for fault in MODEL_FAULTS:
            self.model.script(fault, None, sometimes(0.015, "Model faults"))
        garbles = sometimes(0.03, "Model faults")
        self.model.script(Reply('{"cut": '), None, lambda r: r.schema and garbles(r))
        for publisher in self.publishers:
            for fault in islice(cycle(PUBLISHER_FAULTS), 10_000):
                if fault is None:
                    publisher.let_pass()
                elif isinstance(fault, int):
                    publisher.refuse(fault)
                else:
                    publisher.apply_then(fault)
