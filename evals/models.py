"""Sends the reader's prompts to the model under test, and all others to the stand-in."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal
from unittest.mock import patch

from copydesk.settings import CoreSettings
from evals.recordings import Recorder
from graph.model.server import Call, Format, Reply, Server
from sandbox.model import standin
from sandbox.model.chat import Backend
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer

Writing = Literal["stand-in", "model"]


@dataclass
class Tally:
    """What one case asked of the model under test."""

    answered: int = 0
    # Those that failed, or that the bot gave up waiting for.
    unanswered: int = 0
    # The prompts of the latest message whose last try was one of those.
    failing: set[str] = field(default_factory=set)


_tally: ContextVar[Tally] = ContextVar("tally")


def new_tally() -> Tally:
    """Counts for a bot that this task goes on to start."""
    _tally.set(tally := Tally())
    return tally


@asynccontextmanager
async def serving(backend: Backend) -> AsyncIterator[str]:
    server = ModelServer(backend)
    await server.start()
    try:
        yield server.url
    finally:
        await server.stop()


@asynccontextmanager
async def routed(writing: Writing, recorder: Recorder | None = None) -> AsyncIterator[None]:
    """Not a proxy, because the client shapes each request for the address that it calls."""
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(serving(PacedBackend(standin.reply)))
        stand_in = Server(CoreSettings.model_construct(openai_base_url=url))
        stack.push_async_callback(stand_in.close)

        class SplitServer(Server):
            async def chat(self, call: Call, form: Format) -> Reply:
                name, tally = call.prompt.name, _tally.get()
                if writing == "stand-in" and not name.startswith("reader"):
                    return await stand_in.chat(call, form)
                try:
                    reply = await super().chat(call, form)
                except BaseException:
                    tally.unanswered += 1
                    tally.failing.add(name)
                    raise
                tally.answered += 1
                tally.failing.discard(name)
                return recorder.keep(call, reply) if recorder else reply

        stack.enter_context(patch("graph.model.client.Server", SplitServer))
        yield
