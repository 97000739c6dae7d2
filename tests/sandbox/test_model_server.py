"""The model server, as the real OpenAI and LangChain clients see it."""

import asyncio
import time

import aiohttp
import openai
import pytest
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from sandbox.model.chat import ApiError, Finished, Piece
from sandbox.model.faults import Disconnect, Hold, HttpError, Refusal, Reply
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer

USUAL = "Stay hydrated,\n  friends! 多喝水 💧"
HELLO = [{"role": "user", "content": "Hello, in JSON"}]


class Post(BaseModel):
    text: str
    tags: list[str]


@pytest.fixture
async def server():
    server = ModelServer(PacedBackend(lambda request: USUAL), api_key="key")
    await server.start()
    yield server
    await server.stop()


@pytest.fixture
async def http():
    # There is no TLS here, and loading certificates would take longer than the test.
    async with openai.DefaultAsyncHttpxClient(verify=False) as http:
        yield http


@pytest.fixture
def client(server, http):
    return openai.AsyncOpenAI(base_url=server.url, api_key="key", max_retries=0, http_client=http)


@pytest.fixture
def model(server, http):
    return ChatOpenAI(
        model="any",
        base_url=server.url,
        api_key="key",
        max_retries=0,
        stream_usage=True,
        http_async_client=http,
    )


async def ask(client, **options):
    return await client.chat.completions.create(**{"model": "any", "messages": HELLO, **options})


async def read_into(pieces, client):
    async with await ask(client, stream=True) as stream:
        async for chunk in stream:
            pieces.append(chunk.choices[0].delta.content or "")


def strict(schema):
    return {"type": "json_schema", "json_schema": {"name": "s", "strict": True, "schema": schema}}


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


async def test_streamed_and_whole_replies_agree(model):
    whole = await model.ainvoke("Hello")
    chunks = [chunk async for chunk in model.astream("Hello")]
    streamed = sum(chunks[1:], chunks[0])
    assert len(chunks) > 8
    assert whole.text == streamed.text == USUAL
    assert whole.usage_metadata["total_tokens"] == streamed.usage_metadata["total_tokens"] > 8
    assert streamed.response_metadata["finish_reason"] == "stop"


async def test_the_back_end_sees_the_schema_and_plain_text(server, model):
    server.script(Reply('{"text": "Hi", "tags": []}'))
    parts = [{"type": "text", "text": "One"}, {"type": "text", "text": "Two"}]
    post = await model.with_structured_output(Post).ainvoke([("user", parts)])
    assert post == Post(text="Hi", tags=[])
    [request] = server.requests
    assert request.messages == [{"role": "user", "content": "One\nTwo"}]
    assert (request.schema_name, request.schema["required"]) == ("Post", ["text", "tags"])


@pytest.mark.parametrize("limit", ["max_tokens", "max_completion_tokens"])
async def test_a_token_limit_cuts_the_reply(client, limit):
    reply = await ask(client, **{limit: 2})
    assert reply.choices[0].message.content == "Stay hydrat"
    assert (reply.choices[0].finish_reason, reply.usage.completion_tokens) == ("length", 2)


async def test_a_paced_reply_takes_its_time(server, client):
    server.backend = PacedBackend(lambda request: "a b c d e f", 0.05, tokens_per_second=100)
    started = time.monotonic()
    await ask(client)
    assert time.monotonic() - started >= 0.095


async def test_a_slow_whole_reply_outlasts_the_read_timeout(server, client):
    server.backend = PacedBackend(lambda request: "a" + " a" * 69, tokens_per_second=100)
    reply = await ask(client, timeout=0.5)
    assert reply.usage.completion_tokens == 70


async def test_models_are_listed_only_with_the_key(client):
    assert [model.id async for model in client.models.list()] == ["stand-in"]
    with pytest.raises(openai.AuthenticationError, match="Incorrect API key"):
        await client.with_options(api_key="wrong").models.list()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"messages": []}, "Invalid 'messages'"),
        ({"messages": [{"role": "boss", "content": "Hi"}]}, "messages.0.role"),
        ({"max_tokens": 0}, "Invalid 'max_tokens'"),
        ({"tools": [{"type": "function", "function": {"name": "f g"}}]}, "function.name"),
        ({"stream_options": {"include_usage": True}}, "needs 'stream'"),
        ({"response_format": {"type": "json_schema"}}, "Missing"),
        ({"response_format": strict({"type": "array"})}, "root must"),
        ({"response_format": strict(closed(a={"type": "string"}) | {"required": []})}, "lacks 'a'"),
        ({"response_format": strict(closed(a={"items": {}, "type": "array"}))}, "a/items"),
        ({"response_format": strict(closed(a={"anyOf": [{"type": "object"}]}))}, "additionalProp"),
        ({"response_format": strict(closed() | {"$defs": {"A": {"allOf": []}}})}, "'allOf'"),
        ({"response_format": strict(closed() | {"properties": 3})}, "malformed"),
        (
            {
                "response_format": {"type": "json_object"},
                "messages": [{"role": "user", "content": "Hi"}],
            },
            "the word 'json'",
        ),
    ],
)
async def test_a_bad_request_is_refused_with_the_reason(client, options, complaint):
    with pytest.raises(openai.BadRequestError) as refused:
        await ask(client, **options)
    assert complaint in refused.value.body["message"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [("chat/completions", b"{", 400), ("chat/completions", b"[]", 400), ("responses", b"{}", 404)],
)
async def test_nonsense_gets_an_error_in_the_usual_shape(server, path, body, status):
    async with (
        aiohttp.ClientSession(headers={"authorization": "Bearer key"}) as http,
        http.post(f"{server.url}/{path}", data=body) as response,
    ):
        assert response.status == status
        assert (await response.json())["error"]["type"] == "invalid_request_error"


async def test_each_response_format_can_be_switched_off(server, client):
    server.json_schema = False
    with pytest.raises(openai.BadRequestError, match="json_schema"):
        await ask(client, response_format=strict(closed()))
    await ask(client, response_format={"type": "json_object"})
    server.json_object = False
    with pytest.raises(openai.BadRequestError, match="json_object"):
        await ask(client, response_format={"type": "json_object"})


async def test_faults_play_in_order_for_the_requests_they_match(server, model):
    server.script(Reply("picked"), times=None, when=lambda r: r.messages[0]["content"] == "pick")
    server.script(Reply("twice"), times=2)
    replies = [(await model.ainvoke(text)).text for text in ("a", "pick", "b", "c", "pick")]
    assert replies == ["twice", "picked", "twice", USUAL, "picked"]
    server.clear_script()
    assert (await model.ainvoke("pick")).text == USUAL


async def test_a_refusal_is_not_content(server, client):
    server.script(Refusal("I cannot help."), times=2)
    message = (await ask(client)).choices[0].message
    assert (message.content, message.refusal) == (None, "I cannot help.")
    chunks = [chunk async for chunk in await ask(client, stream=True)]
    assert "".join(chunk.choices[0].delta.refusal or "" for chunk in chunks) == "I cannot help."


async def test_an_http_error_has_its_code_and_retry_time(server, client):
    server.script(HttpError(429, "insufficient_quota", retry_after=7))
    with pytest.raises(openai.RateLimitError) as refused:
        await ask(client, stream=True)
    assert refused.value.code == refused.value.type == "insufficient_quota"
    assert refused.value.response.headers["retry-after"] == "7"


@pytest.mark.parametrize(("after_chunks", "seen"), [(0, ""), (2, "Stay hydrat"), (99, USUAL)])
async def test_a_disconnect_breaks_the_stream(server, client, after_chunks, seen):
    server.script(Disconnect(after_chunks))
    pieces = []
    with pytest.raises(openai.APIConnectionError):
        await read_into(pieces, client)
    assert "".join(pieces) == seen


@pytest.mark.parametrize(("after_chunks", "seen"), [(0, ""), (2, "Stay hydrat"), (99, USUAL)])
async def test_a_hold_keeps_several_replies_until_released(server, client, after_chunks, seen):
    hold = Hold(after_chunks)
    server.script(hold, times=None)
    first, second = [], []
    both = asyncio.gather(read_into(first, client), read_into(second, client))
    await hold.reached(2)
    await server.until(lambda: "".join(first) == "".join(second) == seen)
    assert (hold.count, server.in_flight) == (2, 2)
    hold.release()
    await both
    assert "".join(first) == "".join(second) == USUAL
    assert (server.in_flight, server.peak_in_flight) == (0, 2)


@pytest.mark.parametrize("stream", [True, False])
async def test_a_client_that_leaves_ends_its_generation(server, client, stream):
    hold = Hold()
    server.script(hold)
    asking = asyncio.create_task(ask(client, stream=stream))
    await hold.reached()
    assert server.in_flight == 1
    asking.cancel()
    await server.until(lambda: server.in_flight == 0)


async def test_stopping_does_not_wait_for_a_held_reply(server, client):
    hold = Hold()
    server.script(hold)
    asking = asyncio.create_task(ask(client))
    await hold.reached()
    await asyncio.wait_for(server.stop(), 2)
    with pytest.raises(openai.APIConnectionError):
        await asking


class Dawdler:
    """Keeps the client waiting, then ends as it is told to."""

    def __init__(self, error=None):
        self.error = error

    async def generate(self, request):
        yield Piece("")
        if self.error:
            raise self.error
        yield Piece("Done")
        yield Finished("stop", 1, 1)


async def test_signs_of_life_leave_the_reply_unchanged(server, model):
    server.backend = Dawdler()
    assert (await model.ainvoke("Hello")).text == "Done"
    assert "".join([chunk.text async for chunk in model.astream("Hello")]) == "Done"


async def test_a_failure_after_the_headers_is_still_a_failure(server, client):
    server.backend = Dawdler(ApiError("Out of memory", status=500))
    with pytest.raises(openai.APIError, match="Out of memory"):
        await read_into([], client)
    with pytest.raises(openai.APIConnectionError):
        await ask(client)


async def test_a_broken_back_end_is_a_server_error(server, client):
    server.backend = PacedBackend(lambda request: request.body["absent"])
    with pytest.raises(openai.InternalServerError, match="absent"):
        await ask(client)
