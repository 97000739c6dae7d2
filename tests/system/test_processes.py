"""Several real processes on one Redis."""

import signal

import pytest

from sandbox.model.faults import Hold
from tests.conftest import on_redis
from tests.processes import running, serving
from tests.team import asked_of

SHORT_LEASE = {"COPYDESK_LEASE_SECONDS": "2"}


@on_redis
@pytest.mark.long
async def test_a_frozen_process_is_replaced_and_undoes_nothing_when_it_wakes(idle_team):
    team, slack = idle_team, idle_team.slack
    team.model.script(writing := Hold(3), when=asked_of("creator", "LinkedIn post"))
    on_its_way = slack.delay("chat.postMessage", lambda args: "Post 1" in args["text"])
    async with serving(team, **SHORT_LEASE) as (first, _):
        thread = await team.running()
        await writing.reached()
        await on_its_way.reached()
        first.send_signal(signal.SIGSTOP)

        env = team.environment() | SHORT_LEASE
        worker = running("worker", until="taking jobs", cwd=team.folder.parent, env=env)
        async with worker, serving(team, **SHORT_LEASE):
            await thread.card("*Calendar*  ·  3 posts")
            await thread.until(lambda: len(thread.posts()) == 3)
            as_they_were = [(card.ts, card.copy) for card in thread.posts()]

            on_its_way.release()
            await thread.until(lambda: len(thread.posts()) == 4)
            writing.release()
            first.send_signal(signal.SIGCONT)
            await thread.until(lambda: len(thread.posts()) == 3)
            assert [(card.ts, card.copy) for card in thread.posts()] == as_they_were
            first.send_signal(signal.SIGTERM)
            assert await first.wait() == 0
            await thread.posts()[0].click("Post now")
            await thread.card("time to post")
    assert len(thread.cards()) == 7  # plan, summary, three posts, calendar, reminder
