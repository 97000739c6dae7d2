"""Redis as small plans sell it: twenty connections."""

import asyncio
from contextlib import AsyncExitStack, suppress

import pytest
from redis.exceptions import MaxClientsReachedError
from structlog.testing import capture_logs

from copydesk.errors import SetupError
from copydesk.store.redis_connections import TOO_MANY_CLIENTS, connect
from sandbox.model.faults import Hold
from tests.conftest import on_redis
from tests.team import PATIENCE, asked_of

on_both_kinds = pytest.mark.parametrize("redis", ["plain", "modules"], indirect=True)


@pytest.fixture
async def admin(redis):
    async with connect(redis.url, 1) as client:
        await client.config_set("maxclients", 20)
        yield client


async def take_every_connection(redis, others):
    with suppress(MaxClientsReachedError):
        while True:
            await (await others.enter_async_context(connect(redis.url, 1))).ping()


@on_both_kinds
async def test_several_campaigns_at_once_need_ten_connections(idle_team, admin):
    team = idle_team
    await team.start()
    briefs = [f"Write {n} posts on X about our bottle" for n in (10, 2, 2, 2, 2, 2)]
    threads = await asyncio.gather(*map(team.drafted, briefs))
    assert [len(thread.posts()) for thread in threads] == [10, 2, 2, 2, 2, 2]
    info = await admin.info()
    assert info["rejected_connections"] == 0
    assert info["connected_clients"] <= 10 + 1  # and the one that asks


@on_both_kinds
async def test_a_refusal_is_logged_and_the_campaign_goes_on_when_there_is_room(
    idle_team, admin, redis
):
    team = idle_team
    await team.start()
    team.model.script(writing := Hold(3), when=asked_of("creator"))
    thread = await team.running()
    await writing.reached()
    with capture_logs() as logs:
        await admin.config_set("maxclients", 1)
        await admin.client_kill_filter(skipme=True)
        writing.release()
        async with asyncio.timeout(PATIENCE):
            while TOO_MANY_CLIENTS not in [line["event"] for line in logs]:
                await admin.ping()
    await admin.config_set("maxclients", 20)
    await thread.card("Wrote 3 drafts")


@on_redis
async def test_a_process_that_is_refused_more_connections_works_with_those_it_has(
    idle_team, admin, redis
):
    team = idle_team
    await team.start()
    await team.written()
    async with AsyncExitStack() as others:
        await take_every_connection(redis, others)
        assert len((await team.drafted("Write 10 posts on X about our bottle")).posts()) == 10


@on_redis
async def test_a_start_that_is_refused_says_why(idle_team, admin):
    await admin.config_set("maxclients", 1)
    with pytest.raises(SetupError, match="as many clients as it allows"):
        await idle_team.start()
