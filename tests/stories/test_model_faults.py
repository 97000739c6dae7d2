"""Every reply is untrusted, and every failure is told."""

import asyncio
import json

import pytest

from copydesk.campaigns.campaign import Campaign
from graph.shortcuts import instalments as writing
from sandbox.model import standin
from sandbox.model.faults import Disconnect, Hold, HttpError, Refusal, Reply
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer
from tests.standing import instalments
from tests.team import BRIEF, asked_of

ONE_POST = "one post on X about our smart bottle"


@pytest.mark.parametrize(
    "fault",
    [
        Reply("Say hello to our sm", finish_reason="length"),
        Reply("I'm sorry, but I can't help with that."),
        Reply("buy it now " * 30),
        Reply("{}"),
        Refusal("No."),
        HttpError(429, "rate_limit_exceeded", "See /account/billing", retry_after=0.01),
        HttpError(503),
        Disconnect(after_chunks=3),
    ],
    ids=lambda fault: repr(fault)[:40],
)
async def test_a_bad_reply_or_a_passing_fault_is_retried(team, fault):
    team.model.script(fault, times=2, when=asked_of("creator"))
    card = await (await team.mention(ONE_POST)).card("*Post 1")
    assert card.copy.startswith("Say hello to our smart bottle.")
    assert len(team.requests("creator")) == 3


async def test_a_silent_server_times_out_and_is_retried(team):
    await team.start(copydesk_model_timeout=1)
    team.model.script(Hold(after_chunks=2), when=asked_of("creator"))
    card = await (await team.mention(ONE_POST)).card("*Post 1")
    assert card.copy.startswith("Say hello to our smart bottle.")


async def test_a_server_that_is_silent_is_told_apart_from_one_that_is_down(team):
    await team.start(copydesk_model_timeout=0.05)
    team.model.script(Hold(), times=None)
    await (await team.mention(BRIEF)).card("did not answer in time", "Retry")
    gone = ModelServer(PacedBackend(standin.reply))
    await gone.start()
    address = gone.url
    await gone.stop()
    await team.start(openai_base_url=address)
    await (await team.mention(BRIEF)).card("could not be reached", "Retry")


@pytest.mark.parametrize(
    ("fault", "told", "calls"),
    [
        (HttpError(401, "invalid_api_key", "Incorrect key: sk-secret"), "OPENAI_API_KEY", 1),
        (HttpError(429, "insufficient_quota"), "no quota left", 1),
        (HttpError(404, "model_not_found"), "does not know test-model", 1),
        (HttpError(500, message="Traceback sk-secret"), "HTTP 500", 4),
    ],
)
async def test_a_lasting_fault_is_told_plainly_and_can_be_retried(team, fault, told, calls):
    team.model.script(fault, times=None)
    thread = await team.mention(BRIEF)
    failure = await thread.card(told, "Retry")
    assert "secret" not in failure.text
    assert len(team.model.requests) == calls
    team.model.clear_script()
    await failure.click("Retry")
    assert (await thread.plan()).ts == failure.ts
    assert "already been retried" in await failure.refusal("Retry")


async def test_a_plan_with_the_wrong_count_is_asked_for_again_and_never_padded(team):
    two = Reply('{"goal": "Sell", "posts": [{"angle": "Cold"}, {"angle": "Light"}]}')
    team.model.script(two, times=4, when=asked_of("manager"))
    thread = await team.mention(BRIEF)
    failure = await thread.card("had 2 posts, and 3 were asked for", "Retry")
    assert len(team.requests("manager")) == 3
    await failure.click("Retry")
    await thread.plan("3 posts: 2 on X and 1 on LinkedIn")
    assert len(team.requests("manager")) == 5


@pytest.mark.parametrize("json_object", [True, False])
async def test_a_server_without_json_schema_still_works(team, json_object):
    def chatty(request):
        text = standin.reply(request)
        return f"Sure!\n```json\n{text}\n```" if text.startswith("{") else text

    server = ModelServer(PacedBackend(chatty), json_schema=False, json_object=json_object)
    await server.start()
    try:
        await team.start(openai_base_url=server.url)
        thread = await team.drafted()
        assert "Tell people about our smart bottle" in thread.cards()[0].text
        assert len(thread.posts()) == 3
        assert server.requests[-1].json_object == json_object
    finally:
        await server.stop()


@pytest.mark.long
async def test_recorded_replies_of_small_models_give_the_plan_asked_for_or_none(team, samples):
    recorded = map(json.loads, (samples / "model-replies.jsonl").read_text("utf-8").splitlines())
    for reply in recorded:
        team.model.clear_script()
        fault = Reply(reply["content"], reply["finish_reason"].replace("tool_calls", "stop"))
        team.model.script(fault, times=None, when=asked_of("manager"))
        thread = await team.mention(BRIEF)
        await team.quiet()
        (card,) = thread.cards()
        is_the_plan = "3 posts: 2 on X and 1 on LinkedIn" in card.text
        assert is_the_plan or (card.buttons == ["Retry"] and "model" in card.text), reply["case"]


async def failed_run(team, role="creator", containing="LinkedIn post"):
    team.model.script(HttpError(500), times=None, when=asked_of(role, containing))
    thread = await team.running()
    failure = await thread.card("1 task failed", "Retry")
    await team.quiet()
    return thread, failure


async def test_a_failed_task_lets_the_others_finish_and_retry_runs_it_alone(team):
    await team.start_with_search()
    thread, failure = await failed_run(team)
    assert failure.buttons == ["Retry", "Skip", "Cancel"]
    assert "Post 2 (LinkedIn)" in failure.text
    assert len(thread.posts()) == 2

    await failure.click("Retry")
    await failure.shows("Retried by")
    again = await thread.card("1 task failed", "Retry")
    assert "already answered" in await failure.refusal("Skip")
    team.model.clear_script()
    await again.click("Retry")
    await thread.card("Wrote 3 drafts")
    assert len(team.requests("creator", "X post")) == 2
    assert len(team.requests("analyzer")) == len(team.requests("set reviewer")) == 1


async def test_skip_goes_on_without_the_failed_post(team):
    thread, failure = await failed_run(team)
    calls = len(team.requests("creator"))
    await failure.click("Skip")
    assert "Skipped: Post 2" in (await thread.card("Wrote 2 of 3 drafts")).text
    assert len(team.requests("creator")) == calls


async def test_skipping_the_research_still_keeps_the_briefs_timing(team):
    await team.start_with_search()
    thread, failure = await failed_run(team, "analyzer", "")
    assert not team.requests("creator")
    await failure.click("Skip")
    await thread.card("X*\nTue 30 Mar 2027, 09:00")


async def test_cancel_after_a_failure_keeps_the_drafts(team):
    thread, failure = await failed_run(team)
    await failure.click("Cancel")
    await thread.card("Kept 2 of 3 drafts")
    await thread.card("*Calendar*  ·  2 posts")


async def test_campaigns_share_one_concurrency_limit(team):
    await team.start(copydesk_model_concurrency=2)
    team.model.script(busy := Hold(), times=None, when=asked_of("creator"))
    threads = [await team.running(), await team.mention(ONE_POST)]
    await busy.reached(2)
    busy.release()
    await team.quiet()
    assert [len(thread.posts()) for thread in threads] == [3, 1]
    assert team.model.peak_in_flight == 2


async def test_a_campaign_stops_at_its_token_budget_and_others_do_not(team):
    thread = await team.mention(BRIEF)
    plan = await thread.plan()
    spent = (await team.store.get(Campaign, thread.id)).tokens
    await team.start(copydesk_token_budget=spent + 1, copydesk_model_concurrency=1)
    await plan.click("Approve plan")
    await thread.card(f"budget of {spent + 1:,} tokens", "Retry")
    assert len(team.model.requests) == 3
    await (await team.mention(BRIEF)).plan()


async def test_a_failure_after_a_restart_does_not_replace_a_card_that_was_stored(team, monkeypatch):
    stored = asyncio.Event()
    run = team.store.run

    async def stalls_once_there_is_a_post(*arguments, **options):
        """The post is stored, and the graph has not yet noted that its step is over."""
        result = await run(*arguments, **options)
        if arguments[0] is writing._add:
            stored.set()
            await asyncio.Future()
        return result

    monkeypatch.setattr(team.store, "run", stalls_once_there_is_a_post)
    series = await team.mention("A tip about our bottle every Sunday at 9am on X, keep it going")
    await (await series.plan()).click("Approve plan")
    await stored.wait()
    team.model.script(HttpError(401), times=None)
    await team.start()
    await team.quiet()
    (card,) = instalments(team)[0].cards("Post 1")
    assert "Approve" in card.buttons, card
