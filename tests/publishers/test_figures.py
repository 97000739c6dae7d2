"""What each service says of a post, in our terms. What it does not say stays unknown."""

from contextlib import suppress
from datetime import timedelta

import pytest

from copydesk.clock import system_clock
from copydesk.results.measurements import Figures
from scheduler.publishers import Failed, Unknown
from scheduler.publishers.buffer_key import Withheld
from scheduler.publishers.counts import Sent, Wanted, believable
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.buffer import BufferServer
from tests.publishers.driving import outgoing, publish
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.x import XServer

EVERYWHERE = {"likes": 34, "comments": 0, "shares": 6}
KNOWN = {
    BlueskyServer: EVERYWHERE,
    MastodonServer: EVERYWHERE,
    XServer: EVERYWHERE | {"impressions": 1200, "saves": 2, "clicks": 9},
    BufferServer: EVERYWHERE | {"impressions": 1200},
    PostizServer: EVERYWHERE | {"impressions": 1200},
}


def on(*kinds):
    return pytest.mark.parametrize("kind", kinds)


async def sent(publisher, server, words="Offline mode has landed!"):
    post = outgoing(words, network=server.network, at=server.clock())
    [receipt] = await publish(publisher, post)
    return Sent(receipt.id, f"org/{server.network}", post.started_at)


async def known(publisher, *posts, to_publish=0):
    found = await publisher.figures(Wanted(posts, system_clock(), to_publish))
    return {id: counted.figures.known for id, counted in found.items() if counted.figures.known}


@on(*KNOWN)
async def test_figures_come_under_our_names_and_a_deleted_post_has_none(kind, server, publisher):
    kept, deleted = await sent(publisher, server), await sent(publisher, server, "Oops")
    server.published.pop()
    assert await known(publisher, deleted, kept) == {kept.id: KNOWN[kind]}


@on(*KNOWN)
async def test_a_failure_quotes_none_of_the_servers_words(server, publisher):
    post = await sent(publisher, server)
    for status, error in ((429, Failed), (500, Unknown)):
        server.broken["/"] = status
        with pytest.raises(error) as raised:
            await known(publisher, post)
        assert "server-words" not in str(raised.value)


@on(MastodonServer)
@pytest.mark.parametrize("odd", [-1, None, "undefined", 1.5, True, {}, 10**30])
async def test_what_is_not_a_count_is_unknown_and_spoils_no_other(server, publisher, odd):
    post = await sent(publisher, server)
    server.figures["replies_count"] = odd
    assert await known(publisher, post) == {post.id: {"likes": 34, "shares": 6}}


def test_no_views_of_a_post_that_was_liked_means_unknown():
    assert believable(Figures(impressions=0, likes=3, shares=0)).known == {"likes": 3, "shares": 0}
    assert believable(Figures(impressions=0, likes=0)).known == {"impressions": 0, "likes": 0}


@on(XServer)
async def test_x_is_not_asked_for_the_clicks_of_an_old_post(server, publisher):
    server.clock = lambda: system_clock() - timedelta(days=31)
    old = await sent(publisher, server)
    server.clock = system_clock
    new = await sent(publisher, server, "New")
    found = await known(publisher, old, new)
    assert (found[old.id].get("clicks"), found[new.id]["clicks"]) == (None, 9)
    assert sorted(server.counted) == [old.id, new.id]


@on(PostizServer)
async def test_postiz_figures_by_the_day_are_added_up(server, publisher):
    post = await sent(publisher, server)
    server.figures = {"Impressions": [700, 500], "Unique Impressions": [9], "Engagement": [0.1]}
    assert await known(publisher, post) == {post.id: {"impressions": 1200, "reach": 9}}
    server.figures = None
    assert await known(publisher, post) == {}
    server.broken["analytics"] = 404
    with pytest.raises(Failed, match="This version of Postiz"):
        await known(publisher, post)


@on(BufferServer)
async def test_one_call_to_buffer_serves_all_channels_and_pages_past_other_posts(server, start):
    threads, page = start(), start("page")
    first = await sent(threads, server)
    [receipt] = await publish(page, outgoing(network="linkedin"))
    second = Sent(receipt.id, "org/page", system_clock())
    server.asked.clear()
    assert set(await known(threads, first, second)) == {first.id, second.id}
    assert server.asked == ["posts"]
    for _ in range(100):
        await server._createpost(server.posts[first.id])
    last = await sent(threads, server)
    assert set(await known(threads, first, last)) == {first.id, last.id}


@on(BufferServer)
async def test_a_post_that_buffer_has_not_counted_has_no_figures(server, publisher):
    server.lag = None
    assert await known(publisher, await sent(publisher, server)) == {}


@on(BufferServer)
@pytest.mark.parametrize("to_publish", [0, 5])
async def test_figures_leave_buffers_allowance_to_posts(server, publisher, to_publish):
    server.allowance = 80
    post = await sent(publisher, server)
    for _ in range(80):
        with suppress(Withheld):
            await known(publisher, post, to_publish=to_publish)
    assert server.counted
    assert server.allowance >= 50 + 4 * to_publish
    await sent(publisher, server, "Still goes out")
