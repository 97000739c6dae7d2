"""The back end that runs a real model, in mistral.rs."""

import asyncio
import json
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from sandbox.model.chat import ApiError, ChatRequest, Finished, Generation, Piece, Step
from sandbox.model.prompting import (
    CALL_MARK,
    Messages,
    endless_grammar,
    grammar,
    plain_turns,
    read_call,
)

SAMPLING = {"temperature": 0.5, "top_p": 0.9, "repetition_penalty": 1.1}
MAX_TOKENS = 1024  # ends a reply that loops, when the request sets no limit
PROMPT_STEP = 600  # characters: about four seconds of reading on two cores
WORTH_KEEPING = 200  # characters of a prompt that the cache does not hold yet
CACHE_BLOCK = 512  # tokens: the engine sets memory aside for this many at a time


class LocalBackend:
    """Takes requests in turn: on a CPU a batch saves a tenth, but doubles the first wait."""

    def __init__(
        self, load: Callable[[], Any], cache_tokens: float = math.inf, heartbeat_seconds: float = 2
    ) -> None:
        self._load = load
        self._runner = load()
        self._cache_tokens = cache_tokens
        self._heartbeat_seconds = heartbeat_seconds
        self._queue = ThreadPoolExecutor(max_workers=1)
        self._cached: list[str] = []
        self._tokens_cached = 0

    async def generate(self, request: ChatRequest) -> Generation:
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[Step | BaseException] = asyncio.Queue()
        abandoned = threading.Event()

        def work() -> None:
            try:
                steps = self._steps(request)
                while not abandoned.is_set() and (event := next(steps, None)):
                    loop.call_soon_threadsafe(events.put_nowait, event)
            except BaseException as error:  # a Rust panic is not an Exception
                loop.call_soon_threadsafe(events.put_nowait, _explain(error))

        self._queue.submit(work)
        try:
            while True:
                try:
                    async with asyncio.timeout(self._heartbeat_seconds):
                        event = await events.get()
                except TimeoutError:
                    event = Piece("")
                if isinstance(event, BaseException):
                    raise event
                yield event
                if isinstance(event, Finished):
                    return
        finally:
            abandoned.set()

    def _steps(self, request: ChatRequest) -> Iterator[Step]:
        """Blocks. Dropping this drops the engine's stream, which is what stops the engine."""
        if self._tokens_cached > self._cache_tokens:
            # On a CPU the engine keeps every prompt for ever. Only a new one frees that memory.
            self._runner = None
            self._runner = self._load()
            self._cached, self._tokens_cached = [], 0
        messages = plain_turns(request)
        prompt = _joined(messages)
        if self._tokens_in(prompt) >= self._context_length():
            raise ValueError("Prompt sequence length is greater than the context")
        # The engine cannot be interrupted while it reads a prompt. So it reads a long one in
        # steps, each of which the prefix cache hands on to the next. Steps start after what the
        # cache has already, since a prompt that it holds in full is read again from the top.
        known = max((_common_start(prompt, old) for old in self._cached), default=0)
        for opening in _openings(messages, after=known):
            list(self._send(opening, max_tokens=1))
            yield Piece("")

        if request.schema and not request.tools and len(prompt) - known < WORTH_KEEPING:
            yield from self._reply_not_kept(messages, request)
            return
        reply = self._reply(messages, request, grammar(request))
        yield from _with_calls(reply) if request.tools else reply

    def _reply_not_kept(self, messages: Messages, request: ChatRequest) -> Iterator[Step]:
        """The engine caches only what it finishes, so this is left as soon as its JSON is whole."""
        written = ""
        for step in self._reply(messages, request, endless_grammar(request)):
            yield step
            written += step.text if isinstance(step, Piece) else ""
            if isinstance(step, Piece) and _is_json(written):
                yield Finished("stop", self._tokens_in(_joined(messages)), self._tokens_in(written))
                return

    def _reply(
        self, messages: Messages, request: ChatRequest, shape: dict[str, str]
    ) -> Iterator[Piece | Finished]:
        for chunk in self._send(messages, **_sampling(request), **shape):
            choice = chunk.choices[0]
            text = choice.delta.content or ""
            if choice.finish_reason == "length":
                text = text.rstrip("\N{REPLACEMENT CHARACTER}")  # cut inside a character
            if text:
                yield Piece(text)
            if choice.finish_reason in ("stop", "length"):
                usage = chunk.usage
                yield Finished(choice.finish_reason, usage.prompt_tokens, usage.completion_tokens)
                return
        raise RuntimeError("the reply ended early")

    def _tokens_in(self, text: str) -> int:
        return len(self._runner.tokenize_text(text, False, None))

    def _context_length(self) -> float:
        return self._runner.max_sequence_length() or float("inf")

    def _send(self, messages: Messages, **options: Any) -> Iterator[Any]:
        from mistralrs import ChatCompletionRequest

        request = ChatCompletionRequest(
            model="default", messages=messages, stream=True, enable_thinking=False, **options
        )
        for chunk in self._runner.send_chat_completion_request(request):
            if chunk.choices[0].finish_reason:
                tokens = chunk.usage.prompt_tokens + chunk.usage.completion_tokens
                self._cached.append(_joined(messages))
                self._tokens_cached += math.ceil(tokens / CACHE_BLOCK) * CACHE_BLOCK
            yield chunk


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _joined(messages: Messages) -> str:
    return "".join(message["content"] for message in messages)


def _common_start(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)


def _openings(messages: Messages, after: int) -> Iterator[Messages]:
    """Ever longer beginnings of a conversation, short of the whole."""
    lengths = [len(message["content"]) for message in messages]
    for cut in range(after + PROMPT_STEP, sum(lengths) - PROMPT_STEP // 2, PROMPT_STEP):
        index = 0
        while cut > lengths[index]:
            cut -= lengths[index]
            index += 1
        last = messages[index]
        yield [*messages[:index], {**last, "content": last["content"][:cut]}]


def _sampling(request: ChatRequest) -> dict[str, Any]:
    options: dict[str, Any] = {**SAMPLING, "max_tokens": request.max_tokens or MAX_TOKENS}
    for name in ("temperature", "top_p", "frequency_penalty", "presence_penalty"):
        if request.body.get(name) is not None:
            options[name] = request.body[name]
    if options["temperature"] == 0:
        # Whoever wants the likeliest reply often wants words of the prompt copied.
        del options["repetition_penalty"]
    if stop := request.body.get("stop"):
        options["stop_seqs"] = [stop] if isinstance(stop, str) else stop
    return options


def _with_calls(reply: Iterator[Piece | Finished]) -> Iterator[Step]:
    """Let an answer through as it comes, but gather a call and hand it on whole."""
    written = ""
    for step in reply:
        if isinstance(step, Piece):
            written += step.text
            yield Piece("") if written.startswith(CALL_MARK) else step
        elif call := read_call(written):
            yield call
            yield replace(step, reason="tool_calls") if step.reason == "stop" else step
        else:
            yield step


def _explain(error: BaseException) -> ApiError:
    if str(error).startswith("Prompt sequence length is greater"):
        message = "The messages are longer than this model's maximum context length."
        return ApiError(message, code="context_length_exceeded", param="messages")
    if str(error).startswith("Invalid grammar"):
        return ApiError(
            f"Invalid schema for response_format or a tool: {error}", param="response_format"
        )
    return ApiError(f"The model failed: {error}", status=500)
