"""The one way to call a model: limited, budgeted, retried and checked."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Self, TypeVar

import openai
import structlog

from copydesk.backoff import backoff
from copydesk.campaigns.campaign import Campaign, charge_tokens
from copydesk.settings import CoreSettings
from copydesk.store import Store
from copydesk.telemetry.metrics import MODEL_CALLS, TOKENS, measured
from copydesk.telemetry.tracing import captured, commit_with_spans, note_retry, span
from graph.model.calls import Call, Format, Reply
from graph.model.contracts import Contract
from graph.model.failures import ModelFailure, UnusableReply
from graph.model.schemas import schema_of
from graph.model.server import Server
from graph.model.terms import Terms
from graph.model.thoughts import without_thoughts

__all__ = ["Call", "Model"]

C = TypeVar("C", bound=Contract)
T = TypeVar("T")

REQUEST_ATTEMPTS = 4
REPLY_ATTEMPTS = 3
MAX_WAIT_SECONDS = 60

log = structlog.get_logger()


class Model:
    def __init__(
        self,
        settings: CoreSettings,
        store: Store | None,
        backoff_seconds: float = 1,
        *,
        has_a_budget: bool = True,
    ) -> None:
        """With no store, no campaign is charged."""
        self._has_a_budget = has_a_budget
        self._settings = settings
        self._store = store
        self._backoff_seconds = backoff_seconds
        self._server = Server(settings)
        self._slots = asyncio.Semaphore(settings.copydesk_model_concurrency)
        # By model and schema, since a server can refuse one schema and take the next.
        self._formats: dict[tuple[str, str], Format] = {}
        # What a model has turned out not to take, as sentences.
        self.limits: list[str] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._server.close()

    async def check_access(self) -> None:
        """Warn at start of a wrong key or address. Not fatal: reminders need no model."""
        try:
            await self._server.api.models.list(timeout=10)
        except (openai.AuthenticationError, openai.APIConnectionError) as error:
            failure = self._server.explained(error, self._settings.strong_model)
            log.warning(str(failure), server_said=failure.detail)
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

    async def choose_tools(self, call: Call) -> Reply | None:
        """None when the server will not take this request. A worker can do without tools."""
        try:
            reply = await self._chat(call)
            # It may have spent a small cap on thought. From now on it has room for that.
            if reply.finish == "length" and not (reply.tool_calls or without_thoughts(reply.text)):
                return await self._chat(call)
            return reply
        except ModelFailure as failure:
            # What a tool returned can make the prompt too long, or trip a content filter.
            is_about_a_result = call.history and getattr(failure.__cause__, "status_code", 0) == 400
            if not (failure.is_about_the_request or is_about_a_result):
                raise
            what = "a tool's result" if call.history else "tools"
            self._note(call, f"refused {what}, so workers go on without", failure.detail)
            return None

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
                    call = replace(call, max_tokens=call.max_tokens * 2)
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
        key = (model, call.schema["title"] if call.schema else "")
        forms: tuple[Format, ...] = ("prompt only",)
        if call.schema:
            forms = self._server.provider.serving(model).formats_for(call.schema)
        if (known := self._formats.get(key)) and known in forms:
            forms = forms[forms.index(known) :]
        refusal = None
        for form in forms:
            if refusal:
                note_retry("format", f"Stepping down to {form}.")
            try:
                request = partial(self._call_and_count_tokens, call, form)
                reply = await self._retried(call.thread, request, call.stops_at_budget)
                break
            except ModelFailure as failure:
                if not failure.is_about_the_request or form == forms[-1]:
                    raise
                refusal = refusal or failure
        if refusal:
            self._formats[key] = form
            self._note(call, "refused a schema, so it reads it in the prompt", refusal.detail)
        for limit in self._server.terms.get(model, Terms()).given_up:
            self._note(call, limit)
        return reply

    def _note(self, call: Call, limit: str, detail: str = "") -> None:
        words = f"{self._settings.model_for(call.prompt.role)} {limit}."
        if not any(known.startswith(words) for known in self.limits):
            self.limits.append(f"{words} The server said: {detail}" if detail else words)
            log.warning(self.limits[-1])

    async def _call_and_count_tokens(self, call: Call, form: Format) -> Reply:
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
        elif self._store:
            charge = partial(charge_tokens, thread=call.thread, tokens=reply.tokens)
            await commit_with_spans(self._store, charge)
        if not reply.finish:
            raise ModelFailure("The model's reply broke off.", transient=True)
        return reply

    async def _retried(
        self, thread: str, request: Callable[[], Awaitable[T]], stops_at_budget: bool = True
    ) -> T:
        for attempt in count(1):
            try:
                async with self._slots:
                    if stops_at_budget:
                        await self._require_budget(thread)
                    return await request()
            except ModelFailure as failure:
                log.warning(str(failure), thread=thread, server_said=failure.detail)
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
        if not (self._store and self._has_a_budget):
            return
        if (await self._store.get(Campaign, thread)).tokens >= budget:
            raise ModelFailure(
                f"This campaign has used its budget of {budget:,} tokens. "
                "Start a new thread, or raise COPYDESK_TOKEN_BUDGET."
            )
