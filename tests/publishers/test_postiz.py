import pytest

from scheduler.publishers import Failed, Unknown
from tests.publishers.driving import look_up, outgoing, picture, publish
from tests.publishers.postiz import PostizServer


@pytest.fixture
def kind():
    return PostizServer


@pytest.fixture
def post(server):
    server.is_paused = True
    return outgoing(network="x")


async def test_a_post_is_queued_until_postiz_publishes_it(server, publisher, post):
    queued = await publisher.send(post, [])
    assert queued.is_queued
    assert await look_up(publisher, post, queued=queued) == queued
    server.work()
    live = await look_up(publisher, post, queued=queued)
    assert (live.is_queued, live.url) == (False, server.posts[0]["releaseURL"])


async def test_an_error_is_a_failure_only_if_it_is_ours_and_nothing_is_live(
    server, publisher, post
):
    queued = await publisher.send(post, [])
    server.work("ERROR")
    with pytest.raises(Failed, match="could not post to X"):
        await look_up(publisher, post, queued=queued)
    with pytest.raises(Unknown):
        await look_up(publisher, post)
    server.posts[0]["releaseURL"] = f"{server.url}/first-part"
    with pytest.raises(Unknown):
        await look_up(publisher, post, queued=queued)


async def test_a_post_that_is_not_listed_stays_unknown(server, publisher, post):
    queued = await publisher.send(post, [])
    server.posts.clear()
    for receipt in (queued, None):
        with pytest.raises(Unknown):
            await look_up(publisher, post, queued=receipt)


async def test_a_twin_in_the_same_minute_is_not_this_post(start, publisher, post):
    await publisher.send(outgoing(network="x"), [])
    await start("linkedin").send(outgoing(network="linkedin"), [])
    with pytest.raises(Unknown):
        await look_up(publisher, post)


@pytest.mark.parametrize("network", ["linkedin", "instagram", "tiktok"])
async def test_each_network_gets_the_settings_that_it_requires(server, start, network):
    title = "A title" if network == "tiktok" else ""
    await publish(start(network), outgoing(network=network, title=title, media=[picture()]))
    assert server.published[0].network == network
    assert server.posts[0]["settings"].get("title", "") == title


async def test_an_account_is_never_guessed(server, start, post):
    server.channels["x-2"] = "x"
    with pytest.raises(Failed, match="x=INTEGRATION_ID"):
        await start().send(post, [])
    with pytest.raises(Failed, match="no such X account"):
        await start(POSTIZ_NETWORKS="x=linkedin-1").send(post, [])
    await start(POSTIZ_NETWORKS="x=x-2", POSTIZ_URL=f"{server.url}/public/v1/").send(post, [])
    assert [each["integration"]["id"] for each in server.posts] == ["x-2"]


async def test_words_that_postiz_would_change_do_not_go(server, publisher):
    with pytest.raises(Failed, match="&lt;"):
        await publisher.send(outgoing("Escape it as &lt;", network="x"), [])
    assert not server.calls
