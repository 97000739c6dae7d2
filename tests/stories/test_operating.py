"""What whoever hosts the bot can see, and the limit that protects their bill."""

import hashlib
import json
import re
from typing import get_args

import pytest

from bot.cli.doctor import examine
from bot.cli.runs import report
from bot.cli.samples import Samples
from bot.settings import Settings
from copydesk.campaigns.campaign import Campaign
from copydesk.errors import Refused
from copydesk.outbox.views import Shows
from copydesk.store.sqlite import SqliteBackend
from copydesk.telemetry.tracing.records import Run, SpanBatch
from sandbox.model.chat import ToolCall
from sandbox.model.faults import Calls, Hold, HttpError, Reply
from sandbox.slack import GUEST, LEAD, WRITER
from tests.conftest import ROOT
from tests.publishers.mastodon import MastodonServer
from tests.team import asked_of

pytestmark = pytest.mark.slow

KEY = 'sk-very"secret'


async def runs(team, id=None, **options):
    settings = Settings(_env_file=None, copydesk_data_dir=team.folder)
    text = await report(settings, id, sandbox=False, **options)
    return json.loads(text) if options.get("as_json") else text


async def test_a_timeline_has_tasks_calls_and_retries_but_nobodys_words(team):
    await team.start_with_search()
    team.model.script(HttpError(503), when=asked_of("analyzer"))
    team.model.script(Reply("{}"), when=asked_of("creator"))
    thread = await team.drafted()

    listed = {run["kind"]: run for run in await runs(team, as_json=True)}
    spent = (await team.store.get(Campaign, thread.id)).tokens
    spans = (await runs(team, listed["message"]["id"], as_json=True))["spans"]
    assert any(span["tokens"] for span in spans if span["name"] == "reader")
    assert sum(run["tokens"] for run in listed.values()) == spent
    shown = await runs(team, listed["decision"]["id"])
    version = hashlib.sha256((ROOT / "graph/prompts/creator.md").read_bytes()).hexdigest()[:8]
    assert re.search(rf"model creator@{version}  test-model  [\d,]+ tokens", shown)
    assert re.search(r"model analyzer.*HTTP 503.*\n.*retry request", shown)
    assert shown.count("task creator") == 3
    assert "retry reply" in shown
    assert "tool web_search" in shown
    assert "bottle" not in str(await team.store.scan(SpanBatch, "expires"))
    assert len(await runs(team, as_json=True, limit=1)) == 1
    with pytest.raises(Refused, match="No run has the id"):
        await runs(team, "nonsense")


async def test_debug_adds_inputs_and_outputs_redacted_capped_and_harmless(team):
    await team.start(copydesk_trace_debug=True, openai_api_key=KEY)
    await team.written(f"one post on X about our bottle \x1b[2J {KEY} " + "and more " * 600)
    (run,) = await team.store.scan(Run, "expires")
    shown = await runs(team, run.id)
    assert r"in: one post on X about our bottle \x1b[2J [redacted]" in shown
    assert 'out: {"goto": "one_post"' in shown
    assert "sk-very" not in shown
    spans = (await runs(team, run.id, as_json=True))["spans"]
    assert max(len(span["input"]) for span in spans) == 4001


async def test_a_store_that_refuses_traces_fails_no_run(team, monkeypatch):
    commit = SqliteBackend.commit

    async def refusing(self, expected, writes):
        if any(write.key.table in (Run.table, SpanBatch.table) for write in writes):
            raise OSError
        await commit(self, expected, writes)

    monkeypatch.setattr(SqliteBackend, "commit", refusing)
    card = await team.written()
    assert (await team.store.get(Campaign, card.thread.id)).tokens


async def test_an_unexpected_error_names_the_run_to_look_for(team, monkeypatch):
    async def broken(*_):
        raise RuntimeError

    monkeypatch.setattr("graph.shortcuts.single_post.create", broken)
    thread = await team.mention("one post on X about our bottle")
    failure = await thread.card("Something went wrong", "Retry")
    (id,) = re.findall(r"look for run (\w+) in the log", failure.text)
    assert (await runs(team, id, as_json=True))["outcome"] == "failed"


async def test_new_campaigns_are_limited_for_each_person_in_a_sliding_hour(team):
    await team.start(copydesk_campaigns_per_hour=2)
    request = "post this on X tomorrow at 9am, word for word: Hello!"
    first = await team.mention(request)
    await first.card("*Post 1")
    team.advance(minutes=40)
    await (await team.mention(request)).card("*Post 1")
    refused = await team.mention(request)
    await refused.card("Ask again in 20 minutes, at 13:00 (Europe/London)")
    await first.say(request)
    await first.card("*Post 2")
    await (await team.mention(request, by=WRITER)).card("*Post 1")
    team.advance(minutes=20)
    await refused.say(request)
    await refused.card("*Post 1")
    await (await team.mention(request)).card("Ask again in 40 minutes")


@pytest.fixture
def doctor(idle_team, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    async def doctor(seconds=20, **env):
        for name, value in (idle_team.environment() | env).items():
            monkeypatch.setenv(name, value)
        text, is_well = await examine(seconds)
        lines = [re.split(r"  +", line, maxsplit=2) for line in text.splitlines()]
        return {name: f"{mark} {words}" for mark, name, words in lines}, is_well

    return doctor


async def test_the_doctor_passes_beside_the_bot_and_posts_nothing(team, doctor):
    team.slack.share()
    looks = Calls(ToolCall("stock", '{"product": "bottle"}'))
    team.model.script(looks, when=lambda request: request.tools and request.model == "cheap")
    async with MastodonServer() as mastodon:
        lines, is_well = await doctor(COPYDESK_WORKER_MODEL="cheap", **mastodon.settings)
    assert is_well, lines
    assert {"Scopes", "Model cheap", "Model test-model", "Store", "Mastodon"} < set(lines)
    assert lines["Tools cheap"] == "ok It called a tool, and took the result."
    assert lines["Tools test-model"].startswith("ok Warning: it called no tool")
    assert len(team.requests("reader")[0].schema["$defs"]) > 20
    assert lines["Cards"].startswith("ok Slack accepts all")
    assert re.match("ok It is in 1 channel. Another organisation", lines["Channels"])
    assert not mastodon.published
    assert not team.top_level()


async def test_the_doctor_reports_every_fault_and_how_to_mend_it(idle_team, doctor):
    idle_team.model.script(Hold(), when=asked_of("reader"))
    idle_team.model.script(HttpError(401, message="No xoxb-secret here"))
    lines, is_well = await doctor(
        seconds=1,
        SLACK_BOT_TOKEN="xoxb-secret",
        SLACK_APP_TOKEN="secret",
        COPYDESK_ROLE_TEMPERATURES="hot",
        MASTODON_TOKEN="secret-too",
    )
    assert not is_well
    assert "SLACK_APP_TOKEN: should start with xapp-" in lines["Settings"]
    assert "SLACK_BOT_TOKEN: Slack refused it" in lines["Bot token"]
    assert lines["App token"] == "FAIL Not checked. Fix SLACK_APP_TOKEN first."
    assert re.match("FAIL No answer.*OPENAI_BASE_URL", lines["Model test-model"])
    assert re.search("OPENAI_API_KEY. The server said: .*here", lines["Tools test-model"])
    assert lines["Mastodon"].startswith("FAIL Set MASTODON_URL")
    assert lines["Store"].startswith("ok Nothing is stored")
    assert "secret" not in str(lines)


def test_the_doctor_has_a_sample_of_each_kind_of_card():
    # An export is a file, with no blocks.
    assert set(Samples(LEAD).cards()) == set(get_args(Shows)) - {"export"}


async def test_the_doctor_names_a_refused_card_a_wrong_approver_and_no_channel(
    idle_team, doctor, monkeypatch
):
    monkeypatch.setattr("bot.views.plan.plain", lambda text: {"type": "mrkdwn", "text": text})
    idle_team.slack.fail("blocks.validate", "ratelimited")
    idle_team.slack.remove_bot()
    lines, is_well = await doctor(COPYDESK_APPROVERS=f"{LEAD},{GUEST},U0TYPO")
    assert not is_well
    assert re.match(r"FAIL Slack refuses 1 sample.* the plan card \(.*at /0/text", lines["Cards"])
    assert f"no full member with the id {GUEST} and U0TYPO." in lines["Approvers"]
    assert "/invite @Copydesk" in lines["Channels"]


async def test_a_slack_that_will_not_check_cards_is_no_fault_in_the_set_up(idle_team, doctor):
    idle_team.slack.fail("blocks.validate", "unknown_method")
    lines, is_well = await doctor(COPYDESK_APPROVERS=LEAD)
    assert is_well, lines
    assert re.match("ok Warning: only 0 of .* unknown_method", lines["Cards"])
    assert lines["Approvers"] == "ok Lead may approve."
