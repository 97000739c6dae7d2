"""The one way to call a model: limited, budgeted, retried and checked."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Self, TypeVar, get_args

import openai
import structlog
from langchain_core.messages.tool import ToolCallChunk

from copydesk.backoff import backoff
from copydesk.campaigns.campaign import Campaign, spend
from copydesk.settings import CoreSettings
from copydesk.store import Store
from copydesk.telemetry.metrics import MODEL_CALLS, TOKENS, measured
from copydesk.telemetry.tracing import captured, note_retry, run_with_spans, span
from graph.model.contracts import Contract
from graph.model.failures import ModelFailure, UnusableReply, explain
from graph.model.schemas import schema_of
from graph.model.server import THINKING_TOKENS, Call, Format, Reply, Server

__all__ = ["Call", "Model"]

C = TypeVar("C", bound=Contract)
T = TypeVar("T")

REQUEST_ATTEMPTS = 4
REPLY_ATTEMPTS = 3
MAX_WAIT_SECONDS = 60
_FORMATS: tuple[Format, ...] = get_args(Format)

log = structlog.get_logger()


class Model:
    def __init__(
        self,
        settings: CoreSettings,
        store: Store,
        backoff_seconds: float = 1,
        *,
        has_a_budget: bool = True,
    ) -> None:
        self._has_a_budget = has_a_budget
        self._settings = settings
        self._store = store
        self._backoff_seconds = backoff_seconds
        self._server = Server(settings)
        self._slots = asyncio.Semaphore(settings.copydesk_model_concurrency)
        self._formats: dict[str, int] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._server.close()

    async def check_access(self) -> None:
        """Warn at start of a wrong key or address. Not fatal: reminders need no model."""
        try:
            await self._server.api.models.list(timeout=10)
        except (openai.AuthenticationError, openai.APIConnectionError) as error:
            log.warning(str(explain(error, self._settings.strong_model)))
        except Exception:
            log.debug("the model server does not list its models")

    async def ask(
        self, call: Call, contract: type[C], check: Callable[[C], None] = lambda _: None
    ) -> C:
        """`check` raises `UnusableReply` to have the model try again."""

        def read(text: str) -> C:
            check(reply := contract.read(text))
            return reply

        schema = call.schema or schema_of(contract, strict=call.is_strict)
        return await self._usable(replace(call, schema=schema), read)

    async def write(self, call: Call, accept: Callable[[str], str]) -> str:
        """`accept` tidies the words, or raises `UnusableReply` to have them written again."""
        return await self._usable(call, accept)

    async def choose_tools(self, call: Call) -> list[ToolCallChunk]:
        """None when the model wants none, or its server has no tools."""
        try:
            return (await self._chat(call)).tool_calls
        except ModelFailure as failure:
            if _is_a_refused_request(failure):
                log.warning("the model refused tools; going on without", role=call.prompt.role)
                return []
            raise

    async def draw(self, thread: str, description: str) -> bytes | None:
        model = self._settings.copydesk_image_model
        if not model:
            return None
        with span("model", "picture", description) as this:
            this.model = model
            return await self._retried(thread, partial(self._server.draw, model, description))

    async def _usable(self, call: Call, read: Callable[[str], T]) -> T:
        prompt = call.prompt
        for attempt in count(1):
            reply = await self._chat(call)
            try:
                if reply.finish == "length":
                    more = call.max_tokens if reply.text.strip() else THINKING_TOKENS
                    call = replace(call, max_tokens=call.max_tokens + more)
                    raise UnusableReply("ran too long and was cut off")
                if reply.finish in ("refusal", "content_filter"):
                    raise UnusableReply("was a refusal")
                return read(reply.text)
            except UnusableReply as unusable:
                log.info("unusable model reply", prompt=prompt.name, fault=unusable.fault)
                if attempt == REPLY_ATTEMPTS:
                    raise
                note_retry("reply", str(unusable))
                call = replace(call, prompt=prompt.after(unusable.fault))
        raise AssertionError("unreachable")

    async def _chat(self, call: Call) -> Reply:
        """Step down from json_schema until the server accepts, and remember what it took."""
        model = self._settings.model_for(call.prompt.role)
        level = self._formats.get(model, 0)
        while True:
            try:
                reply = await self._retried(call.thread, partial(self._paid, call, _FORMATS[level]))
            except ModelFailure as failure:
                level += 1
                if not (call.schema and _is_a_refused_request(failure) and level < len(_FORMATS)):
                    raise
                note_retry("format", f"Stepping down to {_FORMATS[level]}.")
            else:
                self._formats[model] = max(level, self._formats.get(model, 0))
                return reply

    async def _paid(self, call: Call, form: Format) -> Reply:
        with span("model", call.prompt.name, call.prompt.user) as this:
            this.model = self._settings.model_for(call.prompt.role)
            this.prompt_version = call.prompt.version
            try:
                with measured(MODEL_CALLS, call.prompt.role):
                    reply = await self._server.chat(call, form)
            except ModelFailure as failure:
                this.note = str(failure)
                raise
            this.tokens, this.output = reply.tokens, captured(reply.tool_calls or reply.text)
        TOKENS.labels(call.prompt.role).inc(max(reply.tokens, 0))
        if call.on_spent:
            call.on_spent(reply.tokens)
        else:
            charge = partial(spend, thread=call.thread, tokens=reply.tokens)
            await run_with_spans(self._store, charge)
        if not reply.finish:
            raise ModelFailure("The model's reply broke off.", transient=True)
        return reply

    async def _retried(self, thread: str, request: Callable[[], Awaitable[T]]) -> T:
        for attempt in count(1):
            try:
                async with self._slots:
                    await self._require_budget(thread)
                    return await request()
            except ModelFailure as failure:
                log.warning(str(failure), thread=thread, cause=type(failure.__cause__).__name__)
                if not failure.transient or attempt == REQUEST_ATTEMPTS:
                    raise
                first = self._backoff_seconds * random.uniform(0.75, 1.25)
                wait = backoff(attempt - 1, first=first, longest=MAX_WAIT_SECONDS)
                wait = max(wait, min(failure.retry_after, MAX_WAIT_SECONDS))
                note_retry("request", f"{failure} Try {attempt + 1} follows in {wait:.1f}s.")
                await asyncio.sleep(wait)
        raise AssertionError("unreachable")

    async def _require_budget(self, thread: str) -> None:
        budget = self._settings.copydesk_token_budget
        if self._has_a_budget and (await self._store.get(Campaign, thread)).tokens >= budget:
            raise ModelFailure(
                f"This campaign has used its budget of {budget:,} tokens. "
                "Start a new thread, or raise COPYDESK_TOKEN_BUDGET."
            )


def _is_a_refused_request(failure: ModelFailure) -> bool:
    return getattr(failure.__cause__, "status_code", None) in (400, 404, 422, 501)
