"""The real command, with a collector and a LangSmith on loopback."""

import os
from unittest.mock import patch

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from langgraph.graph import START
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from bot.runtime.trace_export import collector_fault, export_mode
from graph.drawing import as_mermaid
from sandbox.model.faults import HttpError
from tests.processes import serving
from tests.team import BRIEF, asked_of

KEY = "sk-never-in-a-trace"


class Receiver:
    def __init__(self):
        self.spans, self.services, self.headers, self.to_langsmith = [], set(), {}, []
        self.app = web.Application(client_max_size=2**26)
        self.app.router.add_post("/v1/traces", self._collect)
        self.app.router.add_route("*", "/langsmith/{path:.*}", self._langsmith)

    async def _collect(self, request):
        self.headers = request.headers
        for group in ExportTraceServiceRequest.FromString(await request.read()).resource_spans:
            self.services |= {a.value.string_value for a in group.resource.attributes}
            self.spans += [span for scope in group.scope_spans for span in scope.spans]
        return web.Response()

    async def _langsmith(self, request):
        self.to_langsmith.append(await request.text())
        return web.json_response({})

    def paths(self):
        """Each span's name, after those of the spans that it is in."""
        by_id = {span.span_id: span for span in self.spans}

        def path(span):
            return (*path(by_id.get(span.parent_span_id)), span.name) if span else ()

        return {path(span) for span in self.spans}


async def run_a_campaign(team, env_file):
    """The model's server quotes the key once. Stopping sends what has not gone yet."""
    receiver = Receiver()
    team.model.script(HttpError(500, message=f"Bad {KEY}"), when=asked_of("manager"))
    team.web.add_page("study", "Water study", "Most office workers drink little water.")
    async with Server(receiver.app) as server:
        lines = f"LANGSMITH_ENDPOINT=URL/langsmith\nLANGSMITH_API_KEY=ls-key\n{env_file}"
        url = str(server.make_url(""))
        (team.folder.parent / ".env").write_text(lines.replace("URL", url))
        env = {"OPENAI_API_KEY": KEY, "COPYDESK_SEARCH": "searxng", "SEARXNG_URL": team.web.url}
        async with serving(team, **env) as (process, _):
            await (await team.running(BRIEF)).card("*Calendar*")
            process.terminate()
            assert await process.wait() == 0
    return receiver


@pytest.mark.slow
async def test_a_collector_gets_each_role_by_name_and_no_secret(idle_team):
    env_file = "OTEL_EXPORTER_OTLP_ENDPOINT=URL\nOTEL_EXPORTER_OTLP_HEADERS=x-team=our%20token"
    got = await run_a_campaign(idle_team, env_file)
    paths = got.paths()
    assert {("intake/reader",), ("campaign", "manager", "manager")} <= paths
    in_workers = {path[2:] for path in paths if path[1:2] == ("coordinator",) and path[2:]}
    assert {path[0] for path in in_workers} == {"analyzer", "planner", "creator", "reviewer"}
    assert ("analyzer", "analyzer", "web", "web_search") in in_workers
    assert ("creator", "creator", "draft", "creator") in in_workers
    for role, _, node in {path[:3] for path in in_workers if path[2:] and path[2] != START}:
        assert f"{role}_{node}[{node}]" in as_mermaid(), "what ran is in the picture"
    assert "keeps drinks cold" in str(got.spans)
    assert "Bad [redacted]" in str(got.spans)
    assert KEY not in str(got.spans)
    assert "copydesk" in got.services
    assert got.headers["x-team"] == "our token"
    assert not got.to_langsmith


@pytest.mark.slow
@pytest.mark.parametrize("also", ["", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=URL/v1/traces"])
async def test_langsmith_gets_the_same_alone_or_beside_a_collector(idle_team, also):
    got = await run_a_campaign(idle_team, f"LANGSMITH_TRACING=true\n{also}")
    sent = "".join(got.to_langsmith)
    assert "intake/reader" in sent
    assert "Bad [redacted]" in sent
    assert KEY not in sent
    assert bool(got.spans) == bool(also)


@pytest.mark.slow
async def test_peoples_words_can_be_kept_out(idle_team):
    hidden = "LANGSMITH_HIDE_INPUTS=true\nLANGSMITH_HIDE_OUTPUTS=true"
    got = await run_a_campaign(idle_team, f"OTEL_EXPORTER_OTLP_ENDPOINT=URL\n{hidden}")
    assert ("intake/reader",) in got.paths()
    assert "bottle" not in str(got.spans)


@pytest.fixture
def mode_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def mode_with(*lines):
        (tmp_path / ".env").write_text("\n".join(lines))
        with patch.dict(os.environ):
            return export_mode() or collector_fault()

    return mode_with


def test_nothing_is_sent_unless_a_setting_asks(mode_with):
    collector = "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318"
    assert mode_with("LANGSMITH_API_KEY=key", "OTEL_EXPORTER_OTLP_ENDPOINT=") is None
    assert mode_with(collector) == "otel"
    assert mode_with(collector, "OTEL_SDK_DISABLED=true") is None
    assert mode_with(collector, "OTEL_TRACES_EXPORTER=none") is None
    assert "must be http/protobuf" in mode_with(collector, "OTEL_EXPORTER_OTLP_PROTOCOL=grpc")
