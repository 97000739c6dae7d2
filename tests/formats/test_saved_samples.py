"""What each format version stored still opens, and its posted buttons still work."""

import pytest

from sandbox.slack import CHANNEL
from tests.conftest import on_every_store
from tests.formats.samples import RELEASED, lay_out
from tests.formats.save import team_in
from tests.team import Thread


@on_every_store
@pytest.mark.parametrize("version", RELEASED)
async def test_everything_that_was_waiting_goes_on(version, tmp_path, redis):
    await lay_out(f"version-{version}", tmp_path, redis)
    async with team_in(tmp_path, redis and redis.url) as team:
        asked = [m for m in team.slack.messages(CHANNEL) if not m.get("bot_id")]
        _, planned, drafted, scheduled, due = (Thread(team.slack, CHANNEL, m["ts"]) for m in asked)

        await (await planned.plan()).click("Approve plan")
        await planned.card("Wrote 2 drafts")
        assert team.requests("creator", "made of steel")

        await (await drafted.card(button="Approve all")).click("Approve all")
        for card in drafted.posts():
            await card.shows("Approved by")

        await due.reminders()[0].click("Posted")
        await due.posts()[0].shows("Posted")

        await team.pass_time(minutes=60)
        assert [reminder.copy for reminder in scheduled.reminders()] == ["See you in an hour!"]


@on_every_store
async def test_a_click_that_format_1_had_only_acknowledged_is_obeyed(tmp_path, redis):
    await lay_out("version-1-busy", tmp_path, redis)
    async with team_in(tmp_path, redis and redis.url) as team:
        asked = next(m for m in team.slack.messages(CHANNEL) if "Never mind" in m["text"])
        thread = Thread(team.slack, CHANNEL, asked["ts"])
        await thread.card("Skipped")
        await team.pass_time(minutes=60)
        assert not thread.reminders()


async def test_runs_that_were_under_way_finish_and_repeat_no_finished_step(tmp_path):
    await lay_out("version-1-running", tmp_path)
    async with team_in(tmp_path) as team:
        asked = [m for m in team.slack.messages(CHANNEL) if not m.get("bot_id")]
        writing, researching, rewriting = (Thread(team.slack, CHANNEL, m["ts"]) for m in asked)
        await writing.card("Wrote 3 drafts")
        await researching.card("Wrote 2 drafts")
        await rewriting.card("I rewrote post 1")
        await team.quiet()
        assert [len(thread.posts()) for thread in (writing, researching)] == [3, 2]
        assert writing.posts()[2].copy.startswith("A closer look")
        assert not team.requests("analyzer", "bottle")
        assert len(team.requests("creator", "bottle")) == 2
