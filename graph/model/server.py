"""One request to a model's server."""

import asyncio
import json
from base64 import b64decode
from dataclasses import replace
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx2
import openai
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from pydantic import SecretStr

from copydesk.settings import CoreSettings
from copydesk.telemetry.redaction import Redactor
from copydesk.text.wording import shortened, well_formed
from graph.model.calls import Call, Format, Reply
from graph.model.failures import ModelFailure, explain, words_of
from graph.model.providers import OPENAI_URL, provider_of
from graph.model.streams import Arriving, Chat
from graph.model.terms import Request, Terms
from graph.model.thoughts import holds_thought, starts_mid_thought

__all__ = ["Call", "Format", "Reply", "Server"]

# Prose in any language has fewer.
_MOST_CHARACTERS_A_TOKEN = 6
_CUT_SHORT = (
    "Ollama cut the prompt short. Start it with a larger OLLAMA_CONTEXT_LENGTH, "
    "or lower COPYDESK_PROMPT_TOKENS."
)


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
        self._redactor = Redactor(settings)
        self.provider = provider_of(settings)
        # Reading a stream through aiohttp costs far less than through the SDK's default.
        self._http = openai.DefaultAioHttpClient(verify=_trust())
        self._chat = Chat(
            model=settings.strong_model,
            api_key=settings.openai_api_key or SecretStr("none"),
            base_url=settings.openai_base_url or OPENAI_URL,
            timeout=settings.copydesk_model_timeout,
            stream_chunk_timeout=None,
            max_retries=0,
            stream_usage=True,
            use_responses_api=self.provider.uses_responses,
            # The Responses API keeps what it is sent, unless it is told not to.
            store=False if self.provider.uses_responses else None,
            http_async_client=self._http,
            http_client=_unused_client(),
        )
        self.api: openai.AsyncOpenAI = self._chat.root_async_client
        self.terms: dict[str, Terms] = {}
        self._thinkers: set[str] = set()
        # Models whose reasoning has no opening tag, so that it looks like an answer until it ends.
        self._start_mid_thought: set[str] = set()

    async def close(self) -> None:
        await self._http.aclose()

    async def chat(self, call: Call, form: Format) -> Reply:
        model = self._settings.model_for(call.prompt.role)
        provider, terms = self.provider.serving(model), self.terms.get(model, Terms())
        request = Request(call, form, self._settings, provider, terms, model in self._thinkers)
        while True:
            try:
                reply = await self._stream(request, model)
                break
            except ModelFailure:
                raise
            # The HTTP library's own errors pass through the SDK when a stream breaks.
            except Exception as error:
                is_refused = getattr(error, "status_code", None) in (400, 422)
                if not (is_refused and (plainer := request.after(words_of(error)))):
                    raise self.explained(error, model) from error
                request = plainer
        # Having no room at all says more about this prompt than about the model.
        learnt = replace(request.terms, most_room=request.terms.most_room or terms.most_room)
        if learnt != terms:
            self.terms[model] = learnt
        return reply

    async def draw(self, model: str, description: str) -> bytes:
        try:
            drawn = await self.api.images.generate(model=model, prompt=description)
        except openai.APIError as error:
            raise self.explained(error, model) from error
        return b64decode(drawn.data[0].b64_json or "") if drawn.data else b""

    def explained(self, error: Exception, model: str) -> ModelFailure:
        failure = explain(error, model)
        # Redacted before it is cut, so that no half of a secret is left.
        failure.detail = shortened(well_formed(self._redactor.text(words_of(error))), 500)
        return failure

    async def _stream(self, request: Request, model: str) -> Reply:
        call, messages = request.call, _messages(request)
        reply = Arriving(keeps_the_turn=bool(call.tools))
        chat = self._chat.model_copy(update={"model_name": model, "on_delta": reply.add_delta})
        tools: dict[str, Any] = {"tools": list(call.tools)} if call.tools else {}
        async for chunk in chat.astream(messages, _named(call), extra_body=request.body(), **tools):
            if reply.add(chunk) and (
                model not in self._start_mid_thought or starts_mid_thought(reply.text)
            ):
                call.on_text(reply.text)
            # Chunks that arrived together are otherwise all read before anything else has a turn.
            await asyncio.sleep(0)
        text, given = well_formed(reply.text), "".join(message.text for message in messages)
        if reply.has_thought or holds_thought(text):
            self._thinkers.add(model)
        if starts_mid_thought(text):
            self._start_mid_thought.add(model)
        was_cut = 1000 < reply.prompt_tokens < len(given) / _MOST_CHARACTERS_A_TOKEN
        if was_cut and self.provider.name == "ollama":
            raise ModelFailure(_CUT_SHORT)
        # Some servers report no usage. Three bytes a token errs on the side of the budget.
        tokens = reply.tokens or len((given + text).encode()) // 3
        whole = reply.whole()
        return Reply(text, reply.finish, tokens, whole.tool_call_chunks, reply.turn(whole))


def _messages(request: Request) -> list[BaseMessage]:
    call, system = request.call, request.call.prompt.system
    if request.spells_out_the_schema:
        system += f"\nReply with one JSON object that fits this schema: {json.dumps(call.schema)}"
    messages: list[BaseMessage] = [SystemMessage(system)]
    for given, reply in call.prompt.examples:
        messages += [HumanMessage(given), AIMessage(reply)]
    return [*messages, HumanMessage(call.prompt.user), *call.history]
