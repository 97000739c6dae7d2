"""What a test can make the server do in place of its usual reply."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from http.client import responses

from sandbox.model.chat import ApiError, Backend, ChatRequest, Finished, Generation, Piece, ToolCall
from sandbox.model.paced import prompt_tokens, split_reply, split_tokens


@dataclass(frozen=True)
class Reply:
    """Exactly this text, whatever the request's schema or token limit."""

    content: str
    finish_reason: str = "stop"

    def play(self, request: ChatRequest, backend: Backend) -> Generation:
        return _recite(request, self.content, self.finish_reason, refusal=False)


class Calls:
    """Exactly these tool calls, whatever tools the request offers."""

    def __init__(self, *tool_calls: ToolCall) -> None:
        self.tool_calls = tool_calls

    async def play(self, request: ChatRequest, backend: Backend) -> Generation:
        pieces = split_reply(self.tool_calls)
        for piece in pieces:
            yield piece
        yield Finished("tool_calls", prompt_tokens(request), len(pieces))


@dataclass(frozen=True)
class Refusal:
    text: str

    def play(self, request: ChatRequest, backend: Backend) -> Generation:
        return _recite(request, self.text, "stop", refusal=True)


@dataclass(frozen=True)
class HttpError:
    status: int
    code: str | None = None
    message: str = ""
    retry_after: float | None = None

    def play(self, request: ChatRequest, backend: Backend) -> Generation:
        raise self.as_error()

    def as_error(self) -> ApiError:
        message = self.message or responses.get(self.status, "Error")
        return ApiError(message, status=self.status, code=self.code, retry_after=self.retry_after)


@dataclass(frozen=True)
class Disconnect:
    """Some of the usual reply, and never its end, then a dropped connection."""

    after_chunks: int = 0

    async def play(self, request: ChatRequest, backend: Backend) -> Generation:
        async with aclosing(backend.generate(request)) as events:
            for _ in range(self.after_chunks):
                event = await anext(events)
                if isinstance(event, Finished):
                    break
                yield event
        raise ConnectionAbortedError


class Hold:
    """Some of the usual reply, and never its end, then silence until `release`."""

    def __init__(self, after_chunks: int = 0) -> None:
        self.after_chunks = after_chunks
        self.count = 0  # how many requests have come to wait here
        self._arrival = asyncio.Condition()
        self._released = asyncio.Event()

    async def reached(self, count: int = 1, timeout: float = 10) -> None:  # noqa: ASYNC109
        async with asyncio.timeout(timeout), self._arrival:
            await self._arrival.wait_for(lambda: self.count >= count)

    def release(self) -> None:
        self._released.set()

    async def play(self, request: ChatRequest, backend: Backend) -> Generation:
        async with aclosing(backend.generate(request)) as events:
            sent = 0
            async for event in events:
                ends_early = isinstance(event, Finished) and sent < self.after_chunks
                if sent == self.after_chunks or ends_early:
                    await self._wait()
                yield event
                sent += 1

    async def _wait(self) -> None:
        async with self._arrival:
            self.count += 1
            self._arrival.notify_all()
        await self._released.wait()


Fault = Reply | Calls | Refusal | HttpError | Disconnect | Hold


async def _recite(request: ChatRequest, text: str, reason: str, *, refusal: bool) -> Generation:
    tokens = split_tokens(text)
    for token in tokens:
        yield Piece(token, refusal)
    yield Finished(reason, prompt_tokens(request), len(tokens))
