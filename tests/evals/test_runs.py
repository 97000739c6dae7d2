"""The evaluation of reading, with the real bot."""

import pytest

from bot.settings import load_settings
from copydesk.errors import SetupError
from evals.models import new_tally, routed
from evals.options import Options
from evals.reading.__main__ import score
from evals.reading.cases import Case
from evals.reading.conversation import open_conversation
from graph.model import client
from graph.prompts import Prompt
from sandbox.model.faults import HttpError

pytestmark = pytest.mark.slow

REWRITE = {"state": "drafts", "text": "post 3, less salesy", "expect": {"rewrites": [3]}}
PAUSE = {"state": "new", "text": "pause everything", "expect": {"pause": True}}


async def test_a_run_fails_on_a_case_that_meant_another_post(model, lines, capsys):
    assert not await score(Options(lines(PAUSE, REWRITE | {"expect": {"rewrites": [2]}})))
    printed = capsys.readouterr().out
    assert "Line 2, wrong, in drafts" in printed
    assert "got: rewrites 3; Undo took it back" in printed
    assert printed.endswith("Did what was meant: 1 of 2 (50.0%)\n")


async def test_the_waiting_plan_gives_the_manuals_times_and_asks_nothing_of_the_model(model):
    case, tally = Case(**PAUSE | {"state": "plan"}), new_tally()
    async with routed("stand-in"), open_conversation(case, load_settings(), tally) as talk:
        await talk.approve_plans()
        posts = sorted((await talk.state()).posts.values(), key=lambda post: post.number)
    assert [f"{post.network} {post.at:%a %d %H:%M}" for post in posts] == [
        "mastodon Wed 27 15:00",
        "x Tue 26 09:00",
        "linkedin Thu 28 09:00",
        "x Tue 02 09:00",
        "linkedin Thu 04 09:00",
    ]
    assert not model.requests


@pytest.mark.parametrize(
    ("writing", "reaching"),
    [("stand-in", {"reader", "reader_small"}), ("model", {"reader", "reader_small", "manager"})],
)
async def test_which_prompts_reach_the_model_under_test(model, writing, reaching):
    new_tally()
    async with routed(writing):
        server = client.Server(load_settings())
        for name in ("reader", "reader_small", "manager"):
            await server.chat(client.Call("thread", Prompt(name, "Hello", name), 50), "prompt only")
        await server.close()
    assert {request.messages[1]["content"] for request in model.requests} == reaching


async def test_a_replay_needs_no_model_and_names_the_cases_whose_prompt_changed(
    model, lines, tmp_path, capsys
):
    kept = tmp_path / "recordings.jsonl"
    assert await score(Options(lines(REWRITE), writing="model", record=kept))
    assert model.requests
    await model.stop()
    capsys.readouterr()

    cases = lines(REWRITE, REWRITE | {"text": "post 3, shorter"})
    assert not await score(Options(cases, writing="model", replay=kept))
    printed = capsys.readouterr().out
    assert "Record them again: --only 2\n" in printed
    assert "Line 1" not in printed


async def test_a_run_whose_model_fails_loses_no_recording(model, lines, tmp_path, capsys):
    (kept := tmp_path / "recordings.jsonl").write_text(earlier := '{"key":"0","text":"Hi"}\n')
    model.script(HttpError(401), times=None)
    assert not await score(Options(lines(REWRITE), writing="model", record=kept))
    assert "the model did not answer" in capsys.readouterr().out
    assert kept.read_text() == earlier


async def test_a_recording_that_cannot_be_kept_is_refused_before_the_run(model, lines, tmp_path):
    cases = lines(REWRITE)
    with pytest.raises(SetupError, match="Cannot write"):
        await score(Options(cases, record=tmp_path / "no folder" / "recordings.jsonl"))
    with pytest.raises(SetupError, match="line 1: key: Field required"):
        await score(Options(cases, record=cases))
    assert not model.requests
