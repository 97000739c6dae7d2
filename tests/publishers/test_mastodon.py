from dataclasses import replace
from datetime import timedelta

import pytest
from PIL import Image

from scheduler.publishers import Failed, Unknown
from tests.photos import saved
from tests.publishers.driving import look_up, outgoing, picture, settle
from tests.publishers.mastodon import MastodonServer


@pytest.fixture
def kind():
    return MastodonServer


async def test_a_missing_post_may_be_sent_again_only_between_its_calls_end_and_its_keys(publisher):
    post = outgoing()
    with pytest.raises(Unknown, match="yet"):
        await look_up(publisher, post, now=post.started_at + timedelta(seconds=90))
    assert await look_up(publisher, post, now=post.started_at + timedelta(minutes=40)) is None
    with pytest.raises(Unknown):
        await look_up(publisher, post, now=post.started_at + timedelta(minutes=55))


async def test_a_live_post_is_found_without_repeating_its_key(server, publisher):
    server.fails_on_repeats = True
    receipt = await publisher.send(post := outgoing(), [])
    assert await settle(publisher, post) == receipt
    assert await look_up(publisher, post, now=post.started_at + timedelta(days=2)) == receipt


async def test_the_key_covers_a_server_whose_clock_is_behind(server, publisher):
    post = outgoing(media=[picture()])
    server.clock = lambda: post.started_at - timedelta(seconds=30)
    receipt = await publisher.send(post, [])
    assert await settle(publisher, post) == receipt
    assert len(server.published) == 1


async def test_a_part_is_not_mistaken_for_the_one_before_it(publisher):
    post = outgoing("Again", "Again")
    assert await look_up(publisher, post, [await publisher.send(post, [])]) is None


async def test_a_deleted_parent_is_named(server, publisher):
    first = await publisher.send(post := outgoing("One", "Two"), [])
    server.published.clear()
    with pytest.raises(Failed, match="no longer has the part"):
        await publisher.send(post, [first])


async def test_a_picture_is_waited_for(server, publisher):
    server.media_polls = 2
    await publisher.send(outgoing(media=[picture()]), [])
    assert server.published[0].media


async def test_a_picture_that_is_never_ready_is_a_failure(server, start):
    server.media_polls = 100
    with pytest.raises(Failed, match="too long"):
        await start(COPYDESK_PUBLISH_TIMEOUT=0.2).send(outgoing(media=[picture()]), [])


async def test_a_token_that_cannot_read_posts_fails_the_check(server, publisher):
    server.broken = {"/statuses": 403}
    with pytest.raises(Failed, match="permissions of MASTODON_TOKEN"):
        await publisher.check()


async def test_a_post_is_found_though_its_mentions_were_respelled(publisher):
    receipt = await publisher.send(post := outgoing("Ask @Acme, or @acme@social.example."), [])
    assert await look_up(publisher, post) == receipt
    assert await look_up(publisher, outgoing("Ask @other, or @acme.")) is None


async def test_alt_text_that_is_too_long_is_refused_and_not_cut(server, publisher):
    with pytest.raises(Failed, match="alt text"):
        await publisher.send(outgoing(media=[picture(alt="a" * 1501)]), [])
    assert not server.published


async def test_an_animation_is_not_made_a_still_to_fit(server, publisher):
    first, second = (Image.new("L", (4001, 1), shade) for shade in (0, 255))
    wide = saved(first, "GIF", save_all=True, append_images=[second])
    with pytest.raises(Failed, match="still picture"):
        await publisher.send(outgoing(media=[replace(picture(), data=wide)]), [])
