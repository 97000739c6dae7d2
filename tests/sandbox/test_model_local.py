"""The real-model back end: its queue on a pretend engine, and its replies on the 135M model."""

import asyncio
import io
import sys
import threading
from types import SimpleNamespace
from typing import Literal

import openai
import pytest
import pytest_asyncio
from langchain_openai import ChatOpenAI
from pydantic import BaseModel
from rich.console import Console

from sandbox.model.launch import launch
from sandbox.model.local import LocalBackend
from sandbox.model.server import ModelServer

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Engine:
    """Notes each prompt, and answers once it is let go."""

    def __init__(self):
        self.prompts = []
        self.go = threading.Event()

    def tokenize_text(self, text, *options):
        return text.split()

    def max_sequence_length(self):
        return 8192

    def send_chat_completion_request(self, request):
        self.prompts.append(request["messages"][-1]["content"])
        self.go.wait(10)
        choice = SimpleNamespace(delta=SimpleNamespace(content="Done"), finish_reason="stop")
        usage = SimpleNamespace(prompt_tokens=1, completion_tokens=1)
        yield SimpleNamespace(choices=[choice], usage=usage)


async def ask(client, text, **options):
    messages = [{"role": "user", "content": text}]
    return await client.chat.completions.create(model="local", messages=messages, **options)


async def test_an_engine_that_has_filled_its_memory_is_replaced(monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", SimpleNamespace(ChatCompletionRequest=dict))
    engines = []

    def load():
        engines.append(Engine())
        engines[-1].go.set()
        return engines[-1]

    server = ModelServer(LocalBackend(load, cache_tokens=1000))
    await server.start()
    async with openai.AsyncOpenAI(base_url=server.url, api_key="any") as client:
        for text in "abcde":
            await ask(client, text)
    await server.stop()
    assert [engine.prompts for engine in engines] == [["a", "b"], ["c", "d"], ["e"]]


async def test_waiting_requests_stay_alive_and_abandoned_ones_go_no_further(monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", SimpleNamespace(ChatCompletionRequest=dict))
    engine = Engine()
    server = ModelServer(LocalBackend(lambda: engine, heartbeat_seconds=0.01))
    await server.start()
    async with openai.AsyncOpenAI(base_url=server.url, api_key="any") as client:
        reading = await ask(client, "long " * 1000, stream=True)
        await server.until(lambda: engine.prompts)
        queued = await ask(client, "abandoned", stream=True)
        patient = await ask(client, "patient", stream=True)
        assert [(await anext(patient)).choices[0].delta.content for _ in range(3)] == ["", "", ""]

        await reading.close()
        await queued.close()
        await server.until(lambda: server.in_flight == 1)
        engine.go.set()
        assert "".join([chunk.choices[0].delta.content or "" async for chunk in patient]) == "Done"
    await server.stop()
    assert engine.prompts == ["long " * 120, "patient"]


def only(text):
    schema = {"type": "object", "properties": {"a": {"const": text}}, "required": ["a"]}
    schema["additionalProperties"] = False
    return {"type": "json_schema", "json_schema": {"name": "only", "schema": schema}}


@pytest.mark.long
@pytest.mark.asyncio(loop_scope="class")
class TestSmallModel:
    @pytest_asyncio.fixture(scope="class", loop_scope="class")
    @classmethod
    async def url(cls):
        console = Console(file=io.StringIO())
        async with launch("local", source=SMALL_MODEL, fall_back=False, console=console) as running:
            yield running.url

    @pytest_asyncio.fixture(loop_scope="class")
    async def client(self, url):
        async with openai.AsyncOpenAI(base_url=url, api_key="any", max_retries=0) as client:
            yield client

    async def test_concurrent_replies_keep_to_their_schema(self, url):
        class Choice(BaseModel):
            network: Literal["x", "linkedin"]
            urgent: bool

        async with openai.DefaultAsyncHttpxClient() as http:
            model = ChatOpenAI(model="local", base_url=url, api_key="any", http_async_client=http)
            replies = await model.with_structured_output(Choice).abatch(["Tweet!", "Hire us."])
        assert [type(reply) for reply in replies] == [Choice, Choice]

    async def test_characters_of_several_tokens_arrive_whole(self, client):
        stream = await ask(client, "Hi", response_format=only("多喝水💧"), stream=True)
        choices = [chunk.choices[0] async for chunk in stream]
        assert "".join(choice.delta.content or "" for choice in choices) == '{"a": "多喝水💧"}'
        assert choices[-1].finish_reason == "stop"

    async def test_a_limit_inside_a_character_leaves_no_debris(self, client):
        for limit in (6, 7):
            reply = await ask(client, "Hi", response_format=only("💧💧💧"), max_tokens=limit)
            assert '{"a": "💧💧💧'.startswith(reply.choices[0].message.content)
            assert reply.choices[0].finish_reason == "length"
            assert reply.usage.completion_tokens == limit

    async def test_prompts_that_begin_alike_get_their_own_answers(self, client):
        opening = "Answer straightforwardly, understandably and professionally. " * 15
        for country, capital in [("France", "Paris"), ("Japan", "Tokyo"), ("Japan", "Tokyo")]:
            question = f"{opening}What is the capital of {country}?"
            reply = await ask(client, question, temperature=0, max_tokens=10)
            assert capital in reply.choices[0].message.content

    async def test_a_reply_is_one_call_or_an_answer(self, client):
        class Weather(BaseModel):
            """Get a city's weather."""

            city: Literal["Paris"]

        options = {"tools": [openai.pydantic_function_tool(Weather)], "temperature": 0}
        reply = await ask(client, "Is it raining?", tool_choice="required", **options)
        (call,) = reply.choices[0].message.tool_calls
        assert (call.function.name, call.function.arguments) == ("Weather", '{"city": "Paris"}')

        # Which of the two it picks is up to the model.
        reply = await ask(
            client,
            'Use no tool. Repeat this JSON: {"a": "Hello"}',
            response_format=only("Hi"),
            **options,
        )
        message = reply.choices[0].message
        assert message.tool_calls or message.content == '{"a": "Hi"}'
        reply = await ask(client, "Say hello.", max_tokens=30, **options)
        message = reply.choices[0].message
        assert bool(message.tool_calls) != bool(message.content)

    async def test_leaving_frees_the_model(self, client):
        async with await ask(client, "Hi", response_format=only("💧" * 400), stream=True) as stream:
            while not (await anext(stream)).choices[0].delta.content:
                pass
        async with asyncio.timeout(15):  # the abandoned reply would take twice as long
            reply = await ask(client, "Hi", max_tokens=1)
        assert reply.usage.completion_tokens == 1

    async def test_a_prompt_beyond_the_context_is_refused(self, client):
        with pytest.raises(openai.BadRequestError) as refused:
            await ask(client, "word " * 9000)
        assert refused.value.code == "context_length_exceeded"
