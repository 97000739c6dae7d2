"""Tool calls and images, as the real OpenAI and LangChain clients see them."""

import base64
import json
import struct
import sys
import zlib
from types import SimpleNamespace

import openai
import pytest
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from sandbox.model.chat import ToolCall
from sandbox.model.faults import Calls, HttpError
from sandbox.model.local import LocalBackend
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer

ASK = {"role": "user", "content": "What does it cost?"}
CALL = {"id": "a", "type": "function", "function": {"name": "Search", "arguments": "{}"}}
CALLED = {"role": "assistant", "tool_calls": [CALL]}
RESULT = {"role": "tool", "tool_call_id": "a", "content": "$49"}


class Search(BaseModel):
    """Search the notes."""

    query: str


def search_then_answer(request):
    if results := [m["content"] for m in request.messages if m["role"] == "tool"]:
        return " and ".join(results)
    return [ToolCall(request.tools[0].name, json.dumps({"query": q})) for q in ("price", "水")]


@pytest.fixture
async def server():
    server = ModelServer(PacedBackend(search_then_answer))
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
    return openai.AsyncOpenAI(base_url=server.url, api_key="any", max_retries=0, http_client=http)


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def model(server, http, request):
    options = {"api_key": "any", "http_async_client": http, "streaming": request.param}
    return ChatOpenAI(model="any", base_url=server.url, **options).bind_tools([Search])


async def test_calls_are_made_and_their_results_used(model):
    question = HumanMessage("What does it cost?")
    reply = await model.ainvoke([question])
    assert reply.response_metadata["finish_reason"] == "tool_calls"
    assert [(call["name"], call["args"]["query"]) for call in reply.tool_calls] == [
        ("Search", "price"),
        ("Search", "水"),
    ]
    results = [ToolMessage(c["args"]["query"], tool_call_id=c["id"]) for c in reply.tool_calls]
    assert (await model.ainvoke([question, reply, *results])).content == "price and 水"


async def test_a_scripted_call_may_have_bad_arguments(server, model):
    server.script(Calls(ToolCall("Search", "query=price")))
    reply = await model.ainvoke("Hi")
    assert [call["args"] for call in reply.invalid_tool_calls] == ["query=price"]


async def test_a_server_without_tools_refuses_them(server, model):
    server.tools = False
    with pytest.raises(openai.BadRequestError, match="does not support tools"):
        await model.ainvoke("Hi")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"messages": [ASK, CALLED]}, "did not have response messages: a"),
        ({"messages": [ASK, CALLED, ASK, RESULT]}, "did not have response messages: a"),
        ({"messages": [ASK, RESULT]}, "must be a response"),
        ({"messages": [ASK, CALLED, RESULT, RESULT]}, "must be a response"),
        ({"messages": [ASK, CALLED | {"tool_calls": []}]}, "messages.1.tool_calls"),
        ({"tool_choice": "required"}, "only allowed when 'tools'"),
        (
            {
                "tools": [openai.pydantic_function_tool(Search)],
                "tool_choice": {"type": "function", "function": {"name": "other"}},
            },
            "No function named 'other'",
        ),
    ],
)
async def test_a_broken_exchange_is_refused(client, options, complaint):
    with pytest.raises(openai.BadRequestError, match=complaint):
        await client.chat.completions.create(**{"model": "any", "messages": [ASK], **options})


async def test_a_real_model_reads_plain_turns_and_its_call_is_parsed(server, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", SimpleNamespace(ChatCompletionRequest=dict))
    prompts = []

    def send(request):
        prompts.append(request["messages"])
        parts = [
            "<",
            'tool_call>[{"name": "Search", "arguments": {"query": "}]"}',
            "}]</tool_call>",
        ]
        for text, reason in zip(parts, [None, None, "stop"], strict=True):
            choice = SimpleNamespace(delta=SimpleNamespace(content=text), finish_reason=reason)
            usage = SimpleNamespace(prompt_tokens=1, completion_tokens=1)
            yield SimpleNamespace(choices=[choice], usage=usage)

    server.backend = LocalBackend(
        lambda: SimpleNamespace(
            tokenize_text=lambda *_: [],
            max_sequence_length=lambda: 8192,
            send_chat_completion_request=send,
        )
    )
    rules = {"role": "system", "content": "Be brief."}
    reply = await model.ainvoke([rules, ASK, CALLED | {"content": ""}, RESULT])
    assert (reply.content, reply.tool_calls[0]["args"]) == ("", {"query": "}]"})
    system, _, called, result = prompts[-1]
    assert system["content"].startswith("Be brief.\n\nYou have these tools:\n- Search(query): ")
    assert '"name": "Search"' in called["content"]
    assert result == {"role": "user", "content": "Result of Search:\n$49"}


async def test_an_image_is_a_png_of_the_size_asked_that_depends_on_the_prompt(server, client):
    async def draw(prompt):
        reply = await client.images.generate(model="any", prompt=prompt, size="1536x1024")
        return base64.b64decode(reply.data[0].b64_json)

    png = await draw("A bottle")
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (1536, 1024)
    assert len(zlib.decompressobj().decompress(png.partition(b"IDAT")[2])) == 1537 * 1024
    assert len(png) < 10_000
    assert png == await draw("A bottle") != await draw("A cup")
    assert [r.prompt for r in server.image_requests] == ["A bottle", "A bottle", "A cup"]


@pytest.mark.parametrize("bad", [{"response_format": "b64_json"}, {"size": "256x256"}, {"n": 11}])
async def test_a_bad_image_request_is_refused(client, bad):
    with pytest.raises(openai.BadRequestError) as refused:
        await client.images.generate(model="any", prompt="A bottle", **bad)
    assert refused.value.param in bad


async def test_images_fail_as_often_as_asked(server, client):
    server.fail_images(HttpError(400, "moderation_blocked"))
    with pytest.raises(openai.BadRequestError) as refused:
        await client.images.generate(model="any", prompt="A bottle")
    assert refused.value.code == "moderation_blocked"
    assert len((await client.images.generate(model="any", prompt="A bottle", n=2)).data) == 2
