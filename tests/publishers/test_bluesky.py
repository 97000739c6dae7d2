import asyncio
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from scheduler.publishers import Failed, Unknown
from tests.publishers import bluesky
from tests.publishers.driving import look_up, outgoing, picture, publish


@pytest.fixture
def kind():
    return bluesky.BlueskyServer


def count(server, name):
    return sum(name in call for call in server.calls)


async def test_facets_are_counted_in_bytes(server, publisher):
    text = (
        "新功能👩‍👩‍👧https://a.com/x#top，见 acme.com. "
        "@friend.test @nobody.bsky.social me@friend.test #发布 #1 #️⃣"
    )
    await publisher.send(outgoing(text), [])
    [stored] = server.records.values()
    marked = {
        text.encode()[facet["index"]["byteStart"] : facet["index"]["byteEnd"]].decode(): value
        for facet in stored["value"]["facets"]
        for name, value in facet["features"][0].items()
        if name != "$type"
    }
    assert marked == {
        "https://a.com/x#top": "https://a.com/x#top",
        "acme.com": "https://acme.com",
        "@friend.test": "did:plc:friend",
        "#发布": "发布",
    }


async def test_every_reply_names_the_root_and_sorts_after_its_parent(server, publisher):
    receipts = await publish(publisher, outgoing("One", "Two", "Three"))
    assert server.records[receipts[2].id]["value"]["reply"]["root"]["uri"] == receipts[0].id
    assert list(server.records) == sorted(server.records)
    assert receipts[0].url == f"https://bsky.app/profile/did:plc:acme/post/{receipts[0].id[-13:]}"


async def test_a_repeat_finds_the_first_even_if_a_mention_now_resolves(
    server, publisher, monkeypatch
):
    post = outgoing("Welcome, @new.test")
    first = await publisher.send(post, [])
    assert await publisher.send(post, []) == first
    monkeypatch.setitem(bluesky.HANDLES, "new.test", "did:plc:new")
    assert await publisher.send(post, []) == first
    assert len(server.published) == 1


async def test_other_words_in_its_place_are_left_alone(server, publisher):
    await publisher.send(post := outgoing("Old"), [])
    with pytest.raises(Unknown):
        await publisher.send(replace(post, parts=("New",)), [])
    assert server.texts == ["Old"]


async def test_a_post_that_never_arrived_may_be_sent_again(publisher):
    assert await look_up(publisher, outgoing()) is None


async def test_one_session_is_shared_and_renewed(server, publisher):
    async def three_at_once():
        await asyncio.gather(*(publisher.send(outgoing(media=[picture()]), []) for _ in range(3)))
        return count(server, "createSession"), count(server, "refreshSession")

    assert await three_at_once() == (1, 0)
    server.expire_session()
    assert await three_at_once() == (1, 1)
    server.expire_session(refresh_too=True)
    assert await three_at_once() == (2, 2)
    assert len(server.published) == 9


async def test_a_renewal_that_breaks_posted_nothing(server, publisher):
    await publisher.check()
    server.expire_session()
    server.broken = {"refreshSession": 500}
    with pytest.raises(Failed):
        await publisher.send(outgoing(), [])


async def test_a_large_picture_is_made_to_fit(server, publisher):
    await publisher.send(outgoing(media=[picture((2400, 1200))]), [])
    image = Image.open(BytesIO(server.published[0].media[0].data))
    assert (image.format, image.width) == ("JPEG", image.height * 2)


async def test_a_photo_is_turned_upright_and_loses_its_tags(server, publisher):
    tags = Image.Exif()
    tags[0x0112] = 6
    Image.new("RGB", (8, 6)).save(file := BytesIO(), "JPEG", exif=tags)
    await publisher.send(outgoing(media=[replace(picture(), data=file.getvalue())]), [])
    image = Image.open(BytesIO(server.published[0].media[0].data))
    assert (image.size, dict(image.getexif())) == ((6, 8), {})


@pytest.mark.parametrize("media", [[picture()] * 5, [replace(picture(), data=b"GIF8")]])
async def test_pictures_that_cannot_go_are_refused(server, publisher, media):
    with pytest.raises(Failed, match="picture"):
        await publisher.send(outgoing(media=media), [])
    assert not server.published
