"""A store that is full, read-only or gone, and a token that was revoked."""

import asyncio
import resource
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing

import aiohttp
import pytest
from docket import Docket

from bot.settings import Settings
from copydesk.campaigns.campaign import Turn
from copydesk.errors import SetupError
from copydesk.posts.post import Post
from copydesk.store.backup import back_up
from copydesk.store.opening import open_store
from copydesk.store.redis_connections import connect
from copydesk.store.sqlite import FILE_NAME
from sandbox.model.faults import Hold
from sandbox.slack import CHANNEL, LEAD
from sandbox.slack.protocol import AppDidNotRespond
from tests.conftest import on_redis
from tests.processes import serving
from tests.redis_server import free_port
from tests.team import PATIENCE, asked_of

NOT_SAVED = "I cannot save anything right now"


async def readiness(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/readyz") as response:
        return response.status, await response.text()


async def until_readiness(port, status):
    async with asyncio.timeout(PATIENCE):
        while (answer := await readiness(port))[0] != status:
            pass
    return answer[1]


async def told_after(team, act):
    before = len(team.slack.ephemerals(LEAD))
    # Slack would wait three seconds for the ack.
    acting = asyncio.create_task(act)
    (told,) = await team.slack.until(lambda: team.slack.ephemerals(LEAD)[before:])
    acting.cancel()
    return told["text"]


def settings_of(team):
    return Settings(_env_file=None, copydesk_data_dir=team.folder, redis_url=team.redis_url)


@asynccontextmanager
async def commanded(team, on, off):
    async with connect(team.redis_url) as client:
        await client.execute_command(*on.split())
        yield
        await client.execute_command(*off.split())


def out_of_memory(team):
    return commanded(team, "CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0")


def a_replica(team):
    return commanded(team, f"REPLICAOF 127.0.0.1 {team.redis_port}", "REPLICAOF NO ONE")


def without_replicas(team):
    setting = "CONFIG SET min-replicas-to-write"
    return commanded(team, f"{setting} 1", f"{setting} 0")


def emptied(team):
    return commanded(team, "SWAPDB 0 1", "SWAPDB 0 1")


@asynccontextmanager
async def begun_again(team):
    async with emptied(team), open_store(settings_of(team)):
        yield


@asynccontextmanager
async def folder_gone(team):
    away = team.folder.rename(team.folder.with_name("away"))
    yield
    away.rename(team.folder)


@asynccontextmanager
async def file_swapped(team):
    away = (file := team.folder / FILE_NAME).rename(team.folder / "away")
    file.write_bytes(b"")
    yield
    away.replace(file)


@pytest.mark.parametrize(
    ("redis", "trouble", "cause"),
    [
        ("plain", out_of_memory, "out of memory"),
        ("plain", a_replica, "read-only"),
        ("plain", without_replicas, "too few replicas"),
        ("plain", emptied, "emptied or replaced"),
        ("plain", begun_again, "emptied or replaced"),
        ("sqlite", folder_gone, "deleted or replaced"),
        ("sqlite", file_swapped, "deleted or replaced"),
    ],
    indirect=["redis"],
)
async def test_nothing_is_approved_or_sent_until_the_store_is_back(
    idle_team, redis, trouble, cause
):
    team, port = idle_team, free_port()
    # A replica of itself never catches up, and so keeps its data.
    team.redis_port = redis and redis.port
    await team.start(port=port)
    due, draft = await team.approved(), await team.draft(when="on X in 60 minutes")
    await team.quiet()
    assert await readiness(port) == (200, "ok\n")

    async with trouble(team):
        status, words = await readiness(port)
        assert (status, cause in words) == (503, True)
        team.advance(minutes=5)
        assert NOT_SAVED in await told_after(team, draft.click("Approve"))
        assert NOT_SAVED in await told_after(
            team, team.slack.command(LEAD, CHANNEL, "/copydesk pause")
        )
        assert not due.thread.reminders()

    await due.thread.card("time to post")
    await team.quiet()
    assert await readiness(port) == (200, "ok\n")
    assert len(due.thread.reminders()) == 1
    assert "Approve" in draft.thread.posts()[0].buttons
    await draft.click("Approve")
    await draft.shows("Approved by")


async def test_with_its_folder_deleted_no_message_click_or_form_is_taken(team):
    draft = await team.draft()
    await team.quiet()
    shutil.rmtree(team.folder)
    assert "not acted on your message" in await told_after(team, team.mention("help"))
    assert team.slack.unacked
    with pytest.raises(AppDidNotRespond):
        await draft.click("Approve")
    assert "not saved" in str(await draft.fill("Edit", copy0="Other words"))


@pytest.mark.parametrize("source", ["earlier", "another"])
async def test_a_file_that_was_copied_over_is_noticed_and_a_checkpoint_is_not(
    idle_team, tmp_path, source
):
    team, port, file = idle_team, free_port(), idle_team.folder / FILE_NAME
    await team.start()
    await team.stop()
    shutil.copy(file, tmp_path / "copy")
    if source == "another":
        shutil.rmtree(team.folder)
    await team.start(port=port)
    draft = await team.draft()
    await team.quiet()
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA wal_checkpoint")
    assert await readiness(port) == (200, "ok\n")

    shutil.copy(tmp_path / "copy", file)
    assert "deleted or replaced" in (await readiness(port))[1]
    assert NOT_SAVED in await told_after(team, draft.click("Approve"))


@pytest.mark.slow
async def test_a_disk_that_takes_no_more_is_named_until_it_does(idle_team):
    team, port = idle_team, free_port()
    async with serving(team, PORT=str(port)) as (process, _):
        draft = await team.draft()
        team.model.script(writing := Hold(3), when=asked_of("creator"))
        thread = await team.running()
        await writing.reached()
        _, most = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, most))
        writing.release()
        assert "Cannot write in COPYDESK_DATA_DIR" in await until_readiness(port, 503)
        assert NOT_SAVED in await told_after(team, draft.click("Approve"))

        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (most, most))
        assert await readiness(port) == (200, "ok\n")
        await draft.click("Approve")
        await draft.shows("Approved by")
        await thread.card("Wrote 3 drafts")


@pytest.mark.parametrize("redis", ["plain", "modules"], indirect=True)
async def test_a_campaign_waits_out_a_full_redis(team):
    team.model.script(writing := Hold(3), when=asked_of("creator"))
    thread = await team.running()
    await writing.reached()
    async with out_of_memory(team), connect(team.redis_url) as client:
        writing.release()
        while (await client.info()).get("errorstat_OOM", {}).get("count", 0) < 20:
            pass
    await thread.card("Wrote 3 drafts")


@on_redis
async def test_a_command_can_back_up_a_full_redis_and_does_not_wait_to_write(team, tmp_path):
    async def rewrite(tx):
        tx.put((await tx.scan(Post, "all"))[0])

    await team.draft()
    async with out_of_memory(team), open_store(settings_of(team)) as store:
        records, _ = await back_up(store.backend, tmp_path / "backup.zip")
        with pytest.raises(SetupError, match="out of memory"):
            await store.run(rewrite)
    assert records


@pytest.mark.parametrize("refusal", ["token_revoked", "account_inactive"])
async def test_an_idle_bot_is_not_ready_while_its_token_is_refused(idle_team, refusal):
    team, port, is_refused = idle_team, free_port(), True
    await team.start(port=port)
    team.slack.fail("auth.test", refusal, times=100, when=lambda _: is_refused)
    status, words = await readiness(port)
    assert (status, f"SLACK_BOT_TOKEN ({refusal})" in words) == (503, True)
    is_refused = False
    await team.draft()
    assert await readiness(port) == (200, "ok\n")


async def test_an_outage_of_slack_is_not_blamed_on_the_token(idle_team):
    await idle_team.start(port=(port := free_port()))
    idle_team.slack.fail("auth.test", "http_500")
    assert await readiness(port) == (200, "ok\n")
    assert idle_team.slack.calls[-1][::2] == ("auth.test", "http_500")


@pytest.mark.slow
async def test_a_turn_whose_job_was_mislaid_is_queued_again(team, monkeypatch):
    add, keys = Docket.add, []

    async def nothing(*_):
        pass

    def ignores_the_first_key(docket, job, key):
        keys.append(key)
        return nothing if key == keys[0] else add(docket, job, key=key)

    monkeypatch.setattr(Docket, "add", ignores_the_first_key)
    now = 0
    monkeypatch.setattr("bot.runtime.jobs.time", lambda: now)
    thread = await team.mention("post this on X, word for word: Offline mode has landed!")
    await thread.card("On it")
    async with asyncio.timeout(PATIENCE):
        async for _ in team.store.changes(Turn, every=0.05):
            if keys:
                break
    now += 3600
    await thread.card("*Post 1")
