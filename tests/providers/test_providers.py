"""The model client against each provider's loopback server."""

import re
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from copydesk.settings import CoreSettings
from graph.model.client import Call, Model
from graph.model.failures import ModelFailure
from graph.model.prose import plain_words
from graph.model.providers import provider_of
from graph.model.server import Server
from graph.probes import try_a_schema, try_a_tool
from graph.prompts import Prompt
from sandbox.model import standin
from tests.conftest import ROOT
from tests.providers import servers
from tests.providers.servers import EVERY, Refuse

WRITE = Call("", Prompt("translator", "You are the translator of a team.", "Post: 你好"), 80)
WORDS = "The stand-in cannot translate. A real model puts the meaning here."
each_provider = pytest.mark.parametrize("kind", EVERY)
# Those that other stories change.
DEFAULTS = {
    name: CoreSettings.model_fields[name].default for name in ("copydesk_drafts", "copydesk_verify")
}


def role_of(body):
    return standin.role_of(SimpleNamespace(messages=body.get("messages") or body["input"]))


def settings_for(server, **more):
    return CoreSettings(_env_file=None, **server.settings | more)


@asynccontextmanager
async def talking_to(kind, **settings):
    async with (
        kind().serving() as server,
        Model(settings_for(server, **settings), None, 0) as model,
    ):
        yield server, model


@each_provider
async def test_words_schemas_and_tools_work_at_the_first_try(kind):
    async with talking_to(kind) as (server, model):
        assert await model.write(WRITE, plain_words) == WORDS
        for role in ("intake", "analyzer"):
            assert "Warning" not in await try_a_schema(settings_for(server), role)
        assert await try_a_tool(settings_for(server), "analyzer") == (
            "It called a tool, and took the result."
        )
    assert server.results == ["12 are in stock."] * 2
    assert (server.refusals, server.cut_off, len(server.requests)) == ([], 0, 5)


@pytest.mark.parametrize(
    "kind", [*EVERY[:2], *(pytest.param(kind, marks=pytest.mark.slow) for kind in EVERY[2:])]
)
async def test_a_campaign_with_research_has_no_request_refused_or_cut_off(idle_team, kind):
    team = idle_team
    team.web.add_page("study", "Water study", "Most office workers drink little water.")
    async with kind().serving() as server:
        search = {"copydesk_search": "searxng", "searxng_url": team.web.url}
        await team.start(**server.settings, **search, **DEFAULTS)
        thread = await team.drafted()
    asked = Counter(map(role_of, server.requests))
    assert (asked["drafter"], asked["chooser"], asked["verifier"]) == (4, 1, 3)
    creator = str(next(body for body in server.requests if role_of(body) == "creator"))
    assert "Writer 4: «The stand-in makes no" in creator
    assert "notes: «The stand-in cannot choose" in creator
    assert len(thread.posts()) == 3
    assert thread.posts()[0].copy.startswith("Say hello")
    assert (server.refusals, server.cut_off) == ([], 0)


@each_provider
async def test_a_bad_key_is_named_at_once_and_the_log_has_the_servers_words_redacted(kind):
    async with talking_to(kind, openai_api_key="sk-the-wrong-key") as (server, model):
        with capture_logs() as log, pytest.raises(ModelFailure, match="Check OPENAI_API_KEY"):
            await model.write(WRITE, plain_words)
        with pytest.raises(ModelFailure, match="Check OPENAI_API_KEY"):
            await try_a_tool(settings_for(server, openai_api_key="wrong"), "analyzer")
    assert len(server.requests) == 2
    assert "API key" in log[-1]["server_said"]
    assert "the-wrong-key" not in str(log)


@pytest.mark.parametrize(
    ("kind", "effort", "sent"),
    [
        (servers.OpenAI, "low", {"reasoning": {"effort": "low"}, "store": False}),
        (servers.OpenRouter, "low", {"reasoning": {"effort": "low"}}),
        (servers.Gemini, "High", {"reasoning_effort": "high"}),
        (servers.DeepSeek, "none", {"thinking": {"type": "disabled"}}),
        (servers.Ollama, "none", {"reasoning_effort": "none"}),
    ],
)
async def test_effort_is_sent_in_each_providers_words(kind, effort, sent):
    efforts = {"copydesk_reasoning_effort": effort, "copydesk_role_efforts": "reviewer=max"}
    async with talking_to(kind, **efforts) as (server, model):
        await model.write(WRITE, plain_words)
        await model.write(replace(WRITE, prompt=replace(WRITE.prompt, name="reviewer")), str)
    first, second = server.requests
    assert sent.items() <= first.items()
    assert "'max'" in str(second)


async def test_a_parameter_that_a_model_refuses_is_dropped_once_and_told():
    async with talking_to(servers.OpenAI, copydesk_reasoning_effort="none") as (server, model):
        for _ in range(2):
            assert await model.write(replace(WRITE, temperature=0), plain_words) == WORDS
    assert (len(server.refusals), len(server.requests)) == (2, 4)
    assert re.search("no temperature.*reasoning effort", " ".join(model.limits))


async def test_a_gateway_to_openai_gets_its_cap_by_the_name_that_it_asks_for():
    class Gateway(servers.Provider):
        thought_tokens = 100

        def check(self, body):
            words = "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
            servers.refuse_if("max_tokens" in body, words)

        def cap(self, body):
            return body["max_completion_tokens"]

    async with talking_to(Gateway) as (_, model):
        assert await model.write(WRITE, plain_words) == WORDS


async def test_a_small_model_keeps_its_small_cap_until_it_is_seen_to_think(idle_team):
    small = {"copydesk_prompt_tokens": 4000}
    settings = CoreSettings(_env_file=None, openai_base_url=idle_team.model.url, **small)
    async with Model(settings, None) as model:
        await model.write(WRITE, plain_words)
    assert idle_team.model.requests[0].max_tokens == 80

    async with talking_to(servers.Ollama, **small) as (server, model):
        assert [await model.write(WRITE, plain_words) for _ in range(2)] == [WORDS] * 2
        assert server.cut_off == 1
        assert "took the result" in await try_a_tool(settings_for(server, **small), "analyzer")


async def test_room_to_think_gives_way_to_a_short_context():
    async with talking_to(servers.Vllm) as (server, model):
        server.context = 8192
        assert [await model.write(WRITE, plain_words) for _ in range(3)] == [WORDS] * 3
        assert len(server.refusals) == 1
        server.context = 20
        with pytest.raises(ModelFailure, match="too long for this model"):
            await model.write(WRITE, plain_words)
        server.context = 8192
        assert await model.write(WRITE, plain_words) == WORDS
        assert server.cut_off == 0


async def test_ollama_is_shown_the_schema_and_a_prompt_that_it_cut_is_not_trusted():
    async with servers.Ollama().serving() as server:
        server.context = 4096
        with pytest.raises(ModelFailure, match="OLLAMA_CONTEXT_LENGTH"):
            await try_a_schema(settings_for(server), "intake")
    assert '"$defs"' in server.requests[0]["messages"][0]["content"]


async def test_a_route_with_no_schema_or_no_tools_still_works_and_the_doctor_says_so():
    async with servers.OpenRouter().serving() as server:
        for probe, words in ((try_a_schema, "refused a schema"), (try_a_tool, "refused tools")):
            server.faults.append(Refuse("No endpoints found that can handle that.", 404))
            found = await probe(settings_for(server), "analyzer")
            assert re.search(f"Warning: .*{words}.*No endpoints found", found)


@pytest.mark.parametrize(
    ("refusal", "told", "wait"),
    [
        (Refuse("See error-code#token-limit", 429, code="insufficient_quota"), "overloaded", 20),
        (Refuse("You exceeded your current quota. Please retry in 37.5s.", 429), "overl", 37.5),
        (Refuse("You exceeded your quota.", 429, code="insufficient_quota"), "no quota", None),
        (Refuse("Your credit balance is too low."), "no quota", None),
        (Refuse("The prompt was filtered.", code="content_filter"), "content filter", None),
        (Refuse("prompt is too long: 210000 tokens"), "too long", None),
    ],
)
async def test_a_refusal_is_told_apart_by_what_it_says(refusal, told, wait):
    async with servers.Provider().serving() as provider:
        provider.faults.append(refusal)
        server = Server(settings_for(provider))
        with pytest.raises(ModelFailure, match=told) as caught:
            await server.chat(WRITE, "prompt only")
        await server.close()
    failure = caught.value
    assert (failure.retry_after if failure.transient else None) == wait
    assert not failure.is_about_the_request


async def test_a_reply_that_the_provider_could_not_finish_is_asked_for_again():
    async with talking_to(servers.DeepSeek) as (server, model):
        endings = iter(["insufficient_system_resource", "error", "stop"])
        server.ending = lambda _: next(endings)
        await model.write(WRITE, plain_words)
    assert len(server.requests) == 3


def test_each_set_up_in_the_manual_is_taken_for_its_provider():
    page = (ROOT / "docs" / "models.md").read_text("utf-8")
    set_ups = re.findall(r"^# (\w+)\n((?:\w+=.*\n)+)", page, re.M)
    found = {}
    for name, lines in set_ups:
        values = {k.lower(): v for k, v in (line.split("=") for line in lines.splitlines())}
        assert values.keys() <= CoreSettings.model_fields.keys()
        found[name.lower()] = provider_of(CoreSettings(_env_file=None, **values)).name
    assert found == {kind.name: kind.name for kind in EVERY[:-1]} | {"azure": "openai"}
    near = CoreSettings(_env_file=None, openai_base_url="https://notopenai.com/v1")
    assert provider_of(near).name == "other"
