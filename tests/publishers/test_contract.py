"""What all publishers promise."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest

from copydesk.clock import system_clock
from scheduler.publishers import Failed, Receipt, Unknown
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.buffer import BufferServer
from tests.publishers.driving import look_up, outgoing, picture, publish, settle
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.server import Picture
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer

AWKWARD = 'R&D says 1 < 2 > 0, "it\'s" <b>true</b>\n\n新功能 👩‍👩‍👧  https://a.example/?x=1&y=2 #Go'


@pytest.fixture(
    params=[BlueskyServer, BufferServer, MastodonServer, PostizServer, WebhookServer, XServer]
)
def kind(request):
    return request.param


@pytest.fixture
def server(server):
    if isinstance(server, PostizServer):
        server.network = "linkedin"  # For X it would change these words.
    return server


@pytest.fixture
def post(server):
    return outgoing(
        AWKWARD, network=server.network, media=[picture()], host_picture=server.host_picture
    )


async def test_a_thread_goes_out_word_for_word_with_its_picture_first(server, publisher):
    chart = picture((800, 600))
    post = outgoing(
        AWKWARD,
        "Again",
        "Again",
        network=server.network,
        media=[chart],
        host_picture=server.host_picture,
    )
    receipts = await publish(publisher, post)
    first, second, third = server.published
    assert server.texts == list(post.parts)
    assert (first.parent, second.parent, third.parent) == (None, first.id, second.id)
    assert (first.media, second.media) == ((Picture(chart.data, chart.alt),), ())
    assert not receipts[0].is_queued
    assert Receipt.model_validate_json(receipts[0].model_dump_json()) == receipts[0]


async def test_twins_that_are_due_together_both_go_out(server, publisher):
    at = system_clock()
    twins = [outgoing(network=server.network, at=at) for _ in range(2)]
    await asyncio.gather(*(publish(publisher, post) for post in twins))
    assert len(server.published) == 2


@pytest.mark.parametrize("fault", ["500", "drop", "hang"])
async def test_a_lost_answer_is_settled_without_a_double(server, start, post, fault):
    server.apply_then(fault)
    with pytest.raises(Unknown):
        await start(COPYDESK_PUBLISH_TIMEOUT=0.5 if fault == "hang" else 60).send(post, [])
    assert await settle(start(), post)
    assert server.texts == [AWKWARD]


async def test_an_unreadable_answer_is_never_a_failure(server, publisher, post):
    server.apply_then("garble")
    with suppress(Unknown):
        await publisher.send(post, [])
    assert await settle(publisher, post)
    assert server.texts == [AWKWARD]


@pytest.mark.parametrize("when", ["before", "after"])
async def test_a_crash_during_the_call_doubles_nothing(server, start, post, when):
    hold = server.hold(when)
    sending = asyncio.create_task(start().send(post, []))
    await hold.reached.wait()
    assert len(server.published) == (when == "after")
    sending.cancel()
    await asyncio.wait([sending])
    with suppress(Unknown):
        await settle(start(), post)
    hold.release()
    await hold.finished.wait()
    assert server.texts == [AWKWARD]


async def test_an_older_post_with_the_same_words_is_not_this_one(server, start, post):
    server.clock = lambda: post.started_at - timedelta(minutes=1)
    await start().send(outgoing(AWKWARD, network=server.network, at=server.clock()), [])
    with suppress(Unknown):
        assert await look_up(start(), post) is None


@pytest.mark.parametrize("status", [307, 400, 403, 410, 429])
async def test_a_refusal_is_a_failure_in_our_own_words(server, publisher, post, status):
    server.refuse(status)
    with pytest.raises(Failed, match=f"(?i){publisher.name}") as failure:
        await publisher.send(post, [])
    assert not any(words in str(failure.value) for words in ("server-words", "secret"))
    assert not any("elsewhere" in call for call in server.calls)
    await publish(publisher, post)
    assert server.texts == [AWKWARD]


@pytest.mark.parametrize("status", [303, 408, 502])
async def test_some_statuses_leave_a_doubt(server, publisher, post, status):
    server.refuse(status)
    with pytest.raises(Unknown):
        await publisher.send(post, [])


async def test_an_expired_token_is_named(server, publisher, post):
    await publisher.check()
    server.expire_token()
    with pytest.raises(Failed, match=r"_(PASSWORD|TOKEN|KEY|SECRET)\.$"):
        await publisher.send(post, [])
    server.renew_token()
    await publish(publisher, post)
    assert server.texts == [AWKWARD]


async def test_a_server_that_is_down_is_a_failure(server, publisher, post):
    await server.stop()
    with pytest.raises(Failed, match=r"could not be reached. Check \w+_URL"):
        await publisher.send(post, [])


async def test_a_check_names_the_account_and_posts_nothing(server, publisher):
    assert (await publisher.check()).name in ("@acme.test", "@acme", "Acme", "127.0.0.1")
    assert not server.posting_calls


@pytest.mark.parametrize(
    "kind", [BlueskyServer, BufferServer, MastodonServer, PostizServer, XServer]
)
@pytest.mark.parametrize("status", [401, 500])
class TestAroundThePost:
    async def test_a_failed_upload_posted_nothing(self, server, publisher, post, status):
        server.broken = {"upload": status, "media": status}
        if isinstance(server, BufferServer):
            post = replace(post, host_picture=None)  # It takes no uploads.
        with pytest.raises(Failed):
            await publisher.send(post, [])
        assert not server.published

    async def test_a_failed_look_settles_nothing(self, server, publisher, post, status):
        await publisher.send(post, [])
        server.broken = {"/": status}
        with pytest.raises(Unknown):
            await look_up(publisher, post)
        with pytest.raises(Failed):
            await publisher.check()
