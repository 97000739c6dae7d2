"""Stopping, moving house, and what is cleared away."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.cli.backups import load, save
from bot.inbox.arrivals import Arrival
from bot.settings import Settings
from copydesk.errors import Refused
from sandbox.model.faults import Hold
from sandbox.model.images import stripes
from sandbox.slack import CHANNEL, LEAD
from tests.conftest import on_every_store
from tests.team import BRIEF, asked_of


def stored_in(folder, redis_url=None):
    return Settings(_env_file=None, copydesk_data_dir=folder, redis_url=redis_url)


async def test_a_drain_finishes_the_run_and_sends_its_cards(team):
    team.model.script(writing := Hold(3), when=asked_of("creator"))
    thread = await team.running()
    await writing.reached()
    draining = asyncio.create_task(team.drained())
    writing.release()
    await draining
    assert len(thread.posts()) == 3
    assert thread.cards("*Calendar*")


async def test_a_message_that_lands_after_it_was_given_up_on_is_deleted(team):
    on_its_way = team.slack.delay("chat.postMessage", lambda args: "time to post" in args["text"])
    thread = (await team.approved(when="on X")).thread
    await on_its_way.reached()
    await team.start()
    kept = await thread.card("time to post")
    await team.quiet()
    on_its_way.release()
    await thread.until(lambda: len(thread.reminders()) == 2)
    team.advance(minutes=1)
    await thread.until(lambda: [card.ts for card in thread.reminders()] == [kept.ts])


@on_every_store
async def test_a_backup_from_sqlite_moves_waiting_buttons_posts_and_pictures(idle_team, tmp_path):
    team, redis_url, file = idle_team, idle_team.redis_url, tmp_path / "all.zip"
    team.redis_url = None
    await team.start()
    plan = await (await team.mention(BRIEF)).plan()
    picture = stripes("bottle", 8, 8)
    with_picture = await team.mention(
        "post this on X, word for word: Look", files=[("b.png", picture)]
    )
    draft = await with_picture.card("*Post 1")
    approved = await team.approved()
    await team.quiet()
    await save(stored_in(team.folder), file)
    await team.stop()
    shutil.rmtree(team.folder)

    team.redis_url = redis_url
    assert "1 picture" in await load(stored_in(team.folder, redis_url), file, team.clock)
    with pytest.raises(Refused, match="already holds data"):
        await load(stored_in(team.folder, redis_url), file)
    await team.start()
    await team.slack.command(LEAD, CHANNEL, "/copydesk resume")
    await team.quiet()
    await plan.click("Approve plan")
    await draft.click("Approve")
    await plan.thread.card("Wrote 3 drafts")
    await team.pass_time(minutes=5)
    assert len(approved.thread.reminders()) == len(draft.thread.reminders()) == 1
    (name,) = await team.store.backend.file_names()
    assert await team.store.backend.read_file(name) == picture


async def test_a_damaged_backup_is_named_and_stores_nothing(tmp_path):
    (file := tmp_path / "all.zip").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(Refused, match="not a Copydesk backup"):
        await load(stored_in(tmp_path / "data"), file)
    assert not (tmp_path / "data").exists()


async def test_checkpoints_go_when_a_run_ends_and_inbox_rows_when_they_are_old(team):
    def rows(file, query):
        with closing(sqlite3.connect(team.folder / file)) as db:
            return db.execute(f"SELECT count(*) FROM {query}").fetchone()[0]

    plan = await (await team.mention(BRIEF)).plan()
    await team.quiet()
    assert rows("checkpoints.sqlite3", "checkpoints")
    await plan.click("Approve plan")
    await plan.thread.card("*Calendar*")
    await team.drained()
    assert not rows("checkpoints.sqlite3", "checkpoints")
    assert rows("copydesk.sqlite3", "records WHERE kind='inbox'") == 2

    team.advance(days=31)
    await team.start()
    async for _ in team.store.changes(Arrival, every=0.1):
        if not rows("copydesk.sqlite3", "records WHERE kind='inbox'"):
            break
