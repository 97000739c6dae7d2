import gc
import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

from bot.slack.verbs import VERBS
from tests.redis_server import MODULES, PROGRAM, RedisServer
from tests.team import open_team

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")

# Payloads that the local Slack refuses only when the product has built them wrongly.
OUR_MISTAKES = ("invalid_", "msg_", "missing_", "no_text", "unknown_")
SERVICES = (
    "SLACK_", "OPENAI_", "COPYDESK_", "LANGSMITH_", "TAVILY_", "SEARXNG_",
    "BLUESKY_", "MASTODON_", "POSTIZ_", "LANGCHAIN_", "OTEL_", "BUFFER_", "X_",
)  # fmt: skip
A_VERB = re.compile(r"""["']value["']: ?["'](\w+)\|[^|"']*\|""")
ROOT = Path(__file__).parents[1]
SAMPLES = ROOT.parent / "shared" / "data"


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    for name in list(os.environ):
        if name.startswith(SERVICES) or name in ("PORT", "REDIS_URL"):
            monkeypatch.delenv(name)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever starts a Redis server is `slow`, so that `make test` stays quick."""
    for item in items:
        store = item.callspec.params.get("redis") if hasattr(item, "callspec") else None
        if store in ("plain", "modules") and not item.get_closest_marker("long"):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    # Otherwise each full collection walks all that was imported.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and "samples" not in item.fixturenames:
        report.outcome = "failed"
        report.longrepr = f"CI must provide what this test needs: {report.longrepr}"
    return report


@pytest.fixture
def samples():
    """Third-party test data, which is not part of this repository."""
    if not SAMPLES.is_dir():
        pytest.skip("no sample data beside the checkout")
    return SAMPLES


@pytest.fixture
async def redis(request):
    """None for SQLite, which is the default. See `on_every_store`."""
    kind = getattr(request, "param", "sqlite")
    if kind == "sqlite":
        yield None
        return
    if not PROGRAM or (kind == "modules" and not MODULES):
        pytest.skip(f"no {kind} Redis was found")
    async with RedisServer(modules=kind == "modules") as server:
        yield server


on_every_store = pytest.mark.parametrize("redis", ["sqlite", "plain", "modules"], indirect=True)
on_redis = pytest.mark.parametrize("redis", ["plain"], indirect=True)


@pytest.fixture
async def idle_team(tmp_path, redis):
    async with open_team(tmp_path, redis and redis.url) as team:
        yield team


@pytest.fixture
async def team(idle_team):
    await idle_team.start()
    yield idle_team
    refused = [c for c in idle_team.slack.calls if (c.error or "").startswith(OUR_MISTAKES)]
    assert not refused
    drawn = {verb for call in idle_team.slack.calls for verb in A_VERB.findall(str(call.args))}
    # The button under an app's mention has a listener of its own.
    assert drawn <= {*VERBS, "take_up"}, "a button was drawn whose verb is not declared"
