"""One request to an OpenAI-compatible server."""

import json
from base64 import b64decode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from ssl import SSLContext
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

import httpx2
import openai
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    HumanMessage,
    SystemMessage,
)
from langchain_core.messages.tool import ToolCallChunk
from langchain_core.runnables import RunnableConfig
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from copydesk.settings import CoreSettings
from copydesk.text.wording import well_formed
from graph.model.failures import explain
from graph.model.thoughts import starts_mid_thought
from graph.prompts import Prompt

Format = Literal["json_schema", "json_object", "prompt only"]

# Reasoning models spend their output allowance on thought before the first word.
THINKING_TOKENS = 4000


@dataclass(frozen=True)
class Call:
    thread: str
    prompt: Prompt
    max_tokens: int
    # Given the whole reply so far, each time it grows.
    on_text: Callable[[str], None] = lambda _: None
    schema: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    # Earlier tool calls and their results.
    history: Sequence[BaseMessage] = ()
    # Whether the schema asks for every field, as providers' strict modes require.
    is_strict: bool = True
    temperature: float | None = None
    # Given the tokens of each reply, when it is not yet known which campaign pays for them.
    on_spent: Callable[[int], None] | None = None


class Reply(NamedTuple):
    text: str
    # Empty when the stream broke off.
    finish: str
    tokens: int
    tool_calls: list[ToolCallChunk]


@cache
def _trust() -> SSLContext:
    """Reading the certificates takes a tenth of a second."""
    return httpx2.create_ssl_context()


@cache
def _unused_client() -> httpx2.Client:
    """ChatOpenAI would build a blocking client too, and read the certificates again."""
    return openai.DefaultHttpxClient(verify=_trust())


def _named(call: Call) -> RunnableConfig:
    """How the call shows in an exported trace, such as `creator` or `creator/translator`."""
    role, name = call.prompt.role, call.prompt.name
    return RunnableConfig(
        run_name=role if name == role else f"{role}/{name}",
        metadata={"role": role, "prompt_version": call.prompt.version, "thread_id": call.thread},
    )


class Server:
    def __init__(self, settings: CoreSettings) -> None:
        self._settings = settings
        base_url = settings.openai_base_url or "https://api.openai.com/v1"
        self._is_openai = (urlsplit(base_url).hostname or "").endswith(
            (".openai.com", ".azure.com")
        )
        # Reading a stream through aiohttp costs far less than through the SDK's default.
        self._http = openai.DefaultAioHttpClient(verify=_trust())
        self._chat = ChatOpenAI(
            model=settings.strong_model,
            api_key=settings.openai_api_key or SecretStr("none"),
            base_url=base_url,
            timeout=settings.copydesk_model_timeout,
            stream_chunk_timeout=None,
            max_retries=0,
            stream_usage=True,
            use_responses_api=False,
            http_async_client=self._http,
            http_client=_unused_client(),
        )
        self.api: openai.AsyncOpenAI = self._chat.root_async_client
        self._tools_without_thought: set[str] = set()
        # Models whose reasoning has no opening tag, so that it looks like an answer until it ends.
        self._start_mid_thought: set[str] = set()

    async def close(self) -> None:
        await self._http.aclose()

    async def chat(self, call: Call, form: Format) -> Reply:
        model = self._settings.model_for(call.prompt.role)
        system = call.prompt.system
        if call.schema and form != "json_schema":
            system += (
                f"\nReply with one JSON object that fits this schema: {json.dumps(call.schema)}"
            )
        messages: list[BaseMessage] = [SystemMessage(system)]
        for given, reply in call.prompt.examples:
            messages += [HumanMessage(given), AIMessage(reply)]
        messages += [HumanMessage(call.prompt.user), *call.history]
        body = self._body(call, form)
        if thoughtless := call.tools and model in self._tools_without_thought:
            body["reasoning_effort"] = "none"
        text, finish, tokens, calls = "", "", 0, AIMessageChunk(content="")
        try:
            stream = self._chat.astream(messages, _named(call), model=model, extra_body=body)
            async for chunk in stream:
                if chunk.text:
                    text += chunk.text
                    if model not in self._start_mid_thought or starts_mid_thought(text):
                        call.on_text(text)
                if chunk.tool_call_chunks:
                    calls += chunk
                info = chunk.response_metadata
                refused = info.get("normalized_finish_reason") == "refusal"
                finish = "refusal" if refused else info.get("finish_reason") or finish
                tokens = chunk.usage_metadata["total_tokens"] if chunk.usage_metadata else tokens
        except Exception as error:
            # OpenAI's newer models take tools at this endpoint only when told not to reason.
            if call.tools and not thoughtless and getattr(error, "param", "") == "reasoning_effort":
                self._tools_without_thought.add(model)
                return await self.chat(call, form)
            # The HTTP library's own errors pass through the SDK when a stream breaks.
            raise explain(error, model) from error
        text = well_formed(text)
        if starts_mid_thought(text):
            self._start_mid_thought.add(model)
        # Some servers report no usage. Three bytes a token errs on the side of the budget.
        tokens = tokens or len("".join([*(m.text for m in messages), text]).encode()) // 3
        return Reply(text, finish, tokens, calls.tool_call_chunks)

    async def draw(self, model: str, description: str) -> bytes:
        try:
            drawn = await self.api.images.generate(model=model, prompt=description)
        except openai.APIError as error:
            raise explain(error, model) from error
        return b64decode(drawn.data[0].b64_json or "") if drawn.data else b""

    def _body(self, call: Call, form: Format) -> dict[str, Any]:
        """Sent as extra_body: the SDK's own parser raises on the replies that we mean to repair."""
        body: dict[str, Any] = (
            {"max_completion_tokens": call.max_tokens + THINKING_TOKENS}
            if self._is_openai
            else {"max_tokens": call.max_tokens}
        )
        if call.schema and form == "json_schema":
            described = {
                "name": call.schema["title"],
                "strict": call.is_strict,
                "schema": call.schema,
            }
            body["response_format"] = {"type": form, form: described}
        elif call.schema and form == "json_object":
            body["response_format"] = {"type": form}
        if call.tools:
            body["tools"] = list(call.tools)
        heat = self._settings.copydesk_role_temperatures.get(call.prompt.role, call.temperature)
        if heat is not None:
            body["temperature"] = heat
        return body
