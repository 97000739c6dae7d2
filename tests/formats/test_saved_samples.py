"""What each format version stored still opens, and its posted buttons still work."""

import pytest

from sandbox.slack import CHANNEL, WRITER
from tests.conftest import on_every_store
from tests.formats.samples import RELEASED, lay_out
from tests.formats.save import ACME, STANDING, team_in
from tests.standing import Blog, instalments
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


def threads_in(team, channel):
    asked = [m for m in team.slack.messages(channel) if not m.get("bot_id")]
    return [
        Thread(team.slack, channel, m["ts"])
        for m in asked
        if m.get("thread_ts", m["ts"]) == m["ts"]
    ]


@pytest.mark.slow
@on_every_store
async def test_a_brand_a_hold_figures_a_series_and_a_feed_of_format_2_go_on(tmp_path, redis):
    await lay_out("version-2", tmp_path, redis)
    async with team_in(tmp_path, redis and redis.url) as team:
        held, posted, *_ = threads_in(team, STANDING)
        *_, anvils = threads_in(team, ACME)
        blog = Blog(team)
        blog.publish("An old one")
        blog.publish("Why steel")

        await team.pass_time(minutes=45)
        assert not held.reminders()
        (reminder,) = anvils.reminders()
        assert (reminder.ts, WRITER) in team.slack.pings
        (article,) = instalments(team, STANDING)
        assert "Why steel" in article.heading

        await held.posts()[0].click("Release")
        await held.card("1 post fell due while on hold")
        assert not await posted.posts()[0].fill("Edit figures", likes="4")
        await posted.card("1,200 impressions, 4 likes")

        await team.written("one post on X about our range", channel=ACME)
        told = team.requests("creator", "our range")[0].messages[-1]["content"]
        assert ["$11" in told, "made of steel" in told] == [True, False]

        await team.pass_time(days=4)
        assert [len(thread.posts()) for thread in instalments(team, STANDING)] == [1, 1]
