"""The far sides of the bot's sockets, each of which misbehaves at random."""

import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack, suppress
from itertools import cycle, islice

from bot.manifest import EVENTS, FEATURES, SCOPES
from sandbox.model import standin
from sandbox.model.faults import Disconnect, HttpError, Reply
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer
from sandbox.slack import CHANNEL, AppDidNotRespond, LocalSlack
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.team import Card

SLACK_METHODS = (
    "chat.postMessage", "chat.update", "chat.delete", "conversations.replies", "users.info",
)  # fmt: skip
SLACK_FAULTS = {"ratelimited": 0.01, "drop_response": 0.04, "drop_request": 0.02, "http_500": 0.02}
# The 401 is not retried, so a person has to click Retry.
MODEL_FAULTS = (HttpError(500), HttpError(429, retry_after=0.2), HttpError(401), Disconnect(3))
PUBLISHER_FAULTS = ("drop", 502, None, "500", None, "garble", 422, None)


class Slack(LocalSlack):
    """Holds back and repeats what it delivers, and notes which mentions were acknowledged."""

    def __init__(self, world):
        super().__init__(scopes=SCOPES, bot_events=EVENTS, features=FEATURES)
        self.acknowledged = set()
        self._world, self._cards = world, {}
        self._send, self._site.sockets.send = self._site.sockets.send, self._deliver

    def cards(self, ts):
        """What a thread shows. `thread` would copy every message at every look."""
        messages = [m for m in self._workspace.thread(CHANNEL, ts) if m.get("bot_id")]
        for message in messages:
            if message["ts"] not in self._cards or self._cards[message["ts"]].message != message:
                self._cards[message["ts"]] = Card(None, message)
        return [self._cards[message["ts"]] for message in messages]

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
        self.slack = Slack(self)
        self.model = ModelServer(PacedBackend(standin.reply, first_token_seconds=0.05))
        kinds = (BlueskyServer, MastodonServer, PostizServer, WebhookServer)
        self.publishers = [kind(clock) for kind in kinds]

    async def __aenter__(self):
        for server in (self.slack, self.model):
            await server.start()
            self.push_async_callback(server.stop)
        for publisher in self.publishers:
            await self.enter_async_context(publisher)
        self.callback(lambda: [task.cancel() for task in self._tasks])
        self._plant_faults()
        return self

    @property
    def environment(self):
        return {
            **{name: value for p in self.publishers for name, value in p.settings.items()},
            "POSTIZ_NETWORKS": "x",
            "COPYDESK_WEBHOOK_NETWORKS": "facebook",
            "SLACK_BOT_TOKEN": self.slack.bot_token,
            "SLACK_APP_TOKEN": self.slack.app_token,
            "SLACK_API_URL": self.slack.api_url,
            "OPENAI_BASE_URL": self.model.url,
            "COPYDESK_MODEL": "test-model",
            "COPYDESK_SEARCH": "off",
            "COPYDESK_CAMPAIGNS_PER_HOUR": "0",
        }

    @property
    def published(self):
        return [live for publisher in self.publishers for live in publisher.published]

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

    def _plant_faults(self):
        def sometimes(probability, figure):
            return lambda _: self.chance(probability, figure)

        # However short the run, one card and each publisher's first post lose their answers.
        self.slack.fail("chat.postMessage", "drop_response", 1, lambda a: "Post 1" in a["text"])
        for method in SLACK_METHODS:
            for how, probability in SLACK_FAULTS.items():
                figure = "Slack 429s" if how == "ratelimited" else "Slack calls lost or failed"
                self.slack.fail(method, how, sys.maxsize, sometimes(probability, figure))
        for fault in MODEL_FAULTS:
            self.model.script(fault, None, sometimes(0.015, "Model faults"))
        garbles = sometimes(0.03, "Model faults")
        self.model.script(Reply('{"cut": '), None, lambda r: r.schema and garbles(r))
        for publisher in self.publishers:
            for fault in islice(cycle(PUBLISHER_FAULTS), 1000):
                if fault is None:
                    publisher.let_pass()
                elif isinstance(fault, int):
                    publisher.refuse(fault)
                else:
                    publisher.apply_then(fault)
