"""One way to call the model: streamed, limited, budgeted, retried and checked."""

import asyncio
import json
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

import openai
import structlog
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from copydesk.campaigns import Campaign, spend
from copydesk.settings import Settings
from copydesk.store import Store
from copydesk.wording import well_formed
from graph.model.contracts import Contract
from graph.model.failures import ModelFailure, UnusableReply, explain
from graph.prompts import Prompt

C = TypeVar("C", bound=Contract)
T = TypeVar("T")

REQUEST_ATTEMPTS = 4
REPLY_ATTEMPTS = 3
MAX_WAIT_SECONDS = 60
# Reasoning models spend their output allowance on thought before the first word.
THINKING_TOKENS = 4000
_FORMATS = ("json_schema", "json_object", "prompt only")

log = structlog.get_logger()


@dataclass(frozen=True)
class Call:
    thread: str
    prompt: Prompt
    max_tokens: int
    strong: bool = False
    # Given the whole reply so far, each time it grows.
    on_text: Callable[[str], None] = lambda _: None


class _Reply(NamedTuple):
    text: str
    finish: str


class Model:
    def __init__(self, settings: Settings, store: Store, backoff_seconds: float = 1) -> None:
        self._settings = settings
        self._store = store
        self._backoff_seconds = backoff_seconds
        self._slots = asyncio.Semaphore(settings.copydesk_model_concurrency)
        host = urlsplit(settings.openai_base_url or "https://api.openai.com").hostname or ""
        self._is_openai = host.endswith((".openai.com", ".azure.com"))
        self._formats: dict[str, int] = {}
        self._http = openai.DefaultAsyncHttpxClient()
        self._chat = ChatOpenAI(
            model=settings.worker_model,
            api_key=settings.openai_api_key or SecretStr("none"),
            base_url=settings.openai_base_url or "https://api.openai.com/v1",
            timeout=settings.copydesk_model_timeout,
            stream_chunk_timeout=None,
            max_retries=0,
            stream_usage=True,
            use_responses_api=False,
            http_async_client=self._http,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def check_access(self) -> None:
        """Warn at start of a wrong key or address. Not fatal: reminders need no model."""
        try:
            await self._chat.root_async_client.models.list(timeout=10)
        except (openai.AuthenticationError, openai.APIConnectionError) as error:
            log.warning(str(explain(error, self._settings.strong_model)))
        except (openai.APIError, ValueError):
            log.debug("the model server does not list its models")

    async def ask(self, call: Call, contract: type[C]) -> C:
        return await self._usable(call, contract.read, contract.strict_schema())

    async def write(self, call: Call, accept: Callable[[str], str]) -> str:
        """`accept` tidies the words, or raises `UnusableReply` to have them written again."""
        return await self._usable(call, accept, None)

    async def _usable(
        self, call: Call, read: Callable[[str], T], schema: dict[str, Any] | None
    ) -> T:
        prompt = call.prompt
        for attempt in range(1, REPLY_ATTEMPTS + 1):
            reply = await self._in_a_format_that_works(call, schema)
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
                call = replace(call, prompt=prompt.after(unusable.fault))
        raise AssertionError("unreachable")

    async def _in_a_format_that_works(self, call: Call, schema: dict[str, Any] | None) -> _Reply:
        """Step down from json_schema until the server accepts, and remember what it took."""
        model = self._settings.strong_model if call.strong else self._settings.worker_model
        level = self._formats.get(model, 0)
        while True:
            try:
                reply = await self._retried(call, model, schema, _FORMATS[level])
            except ModelFailure as failure:
                status = getattr(failure.__cause__, "status_code", None)
                if not schema or status not in (400, 404, 422, 501) or level + 1 == len(_FORMATS):
                    raise
                level += 1
            else:
                self._formats[model] = max(level, self._formats.get(model, 0))
                return reply

    async def _retried(
        self, call: Call, model: str, schema: dict[str, Any] | None, form: str
    ) -> _Reply:
        for attempt in range(1, REQUEST_ATTEMPTS + 1):
            try:
                async with self._slots:
                    await self._require_budget(call.thread)
                    return await self._stream(call, model, schema, form)
            except ModelFailure as failure:
                cause = type(failure.__cause__).__name__
                log.warning(str(failure), thread=call.thread, prompt=call.prompt.name, cause=cause)
                if not failure.transient or attempt == REQUEST_ATTEMPTS:
                    raise
                backoff = self._backoff_seconds * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
                await asyncio.sleep(min(max(backoff, failure.retry_after), MAX_WAIT_SECONDS))
        raise AssertionError("unreachable")

    async def _stream(
        self, call: Call, model: str, schema: dict[str, Any] | None, form: str
    ) -> _Reply:
        system = call.prompt.system
        # Sent as extra_body: the SDK's own parser raises on the replies that we mean to repair.
        body: dict[str, Any] = (
            {"max_completion_tokens": call.max_tokens + THINKING_TOKENS}
            if self._is_openai
            else {"max_tokens": call.max_tokens}
        )
        if schema and form == "json_schema":
            described = {"name": schema["title"], "strict": True, "schema": schema}
            body["response_format"] = {"type": form, form: described}
        elif schema:
            system += f"\nReply with one JSON object that fits this schema: {json.dumps(schema)}"
            body |= {"response_format": {"type": form}} if form == "json_object" else {}
        messages = [("system", system), ("user", call.prompt.user)]
        text, finish, tokens = "", "", 0
        try:
            async for chunk in self._chat.astream(messages, model=model, extra_body=body):
                if chunk.text:
                    text += chunk.text
                    call.on_text(text)
                info = chunk.response_metadata
                refused = info.get("normalized_finish_reason") == "refusal"
                finish = "refusal" if refused else info.get("finish_reason") or finish
                tokens = chunk.usage_metadata["total_tokens"] if chunk.usage_metadata else tokens
        except Exception as error:
            # The HTTP library's own errors pass through the SDK when a stream breaks.
            raise explain(error, model) from error
        # Some servers report no usage. Three bytes a token errs on the side of the budget.
        tokens = tokens or len(well_formed(system + call.prompt.user + text).encode()) // 3
        await self._store.run(spend, call.thread, tokens)
        if not finish:
            raise ModelFailure("The model's reply broke off.", transient=True)
        return _Reply(well_formed(text), finish)

    async def _require_budget(self, thread: str) -> None:
        budget = self._settings.copydesk_token_budget
        if (await self._store.get(Campaign, thread)).tokens >= budget:
            raise ModelFailure(
                f"This campaign has used its budget of {budget:,} tokens. "
                "Start a new thread, or raise COPYDESK_TOKEN_BUDGET."
            )
