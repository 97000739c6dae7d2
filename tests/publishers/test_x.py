from datetime import timedelta

import pytest

from scheduler.publishers import Failed, Unknown
from tests.publishers.driving import look_up, outgoing, picture, publish
from tests.publishers.x import XServer


@pytest.fixture
def kind():
    return XServer


async def test_a_part_is_found_by_its_place_in_the_thread_and_its_long_links(server, start):
    words = "R&D at acme.com and https://acme.com/a%20b/?utm_source=x"
    post = outgoing(words, words, words, media=[picture()])
    first = await start().send(post, [])
    assert first.url == "https://x.com/acme/status/100"
    assert await look_up(start(), post) == first
    with pytest.raises(Unknown):
        await look_up(start(), post, [first])
    second = await start().send(post, [first])
    assert await look_up(start(), post, [first], now=post.started_at + timedelta(hours=9)) == second
    with pytest.raises(Unknown):
        await look_up(start(), post, [first, second])


async def test_the_same_words_with_another_link_are_another_post(publisher):
    await publisher.send(outgoing("See https://acme.com/a"), [])
    with pytest.raises(Unknown):
        await look_up(publisher, outgoing("See https://acme.com/b"))


async def test_a_heavy_picture_is_made_to_fit_and_keeps_its_alt_text(server, publisher):
    await publish(publisher, outgoing(media=[picture((1500, 1200)), picture(alt="")]))
    heavy, plain = server.published[0].media
    assert (heavy.data[:2], heavy.alt, plain.alt) == (b"\xff\xd8", "A chart, rising 📈", "")


async def test_the_usual_refusals_say_what_to_mend(server, publisher):
    server.refuses_repeats = True
    await publisher.send(outgoing(), [])
    with pytest.raises(Failed, match="has posted these words"):
        await publisher.send(outgoing(), [])
    server.refuse(402)
    with pytest.raises(Failed, match="out of credit"):
        await publisher.send(outgoing(), [])
    server.access = "read"
    with pytest.raises(Failed, match="write permission"):
        await publisher.check()
