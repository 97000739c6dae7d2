import pytest

from scheduler.publishers import Failed, Unknown
from scheduler.publishers.buffer_key import RESERVE, SERVICE_OF
from tests.publishers import buffer_schema
from tests.publishers.buffer import BufferServer, channel
from tests.publishers.driving import look_up, outgoing, picture, publish


@pytest.fixture
def kind():
    return BufferServer


@pytest.mark.skipif(not buffer_schema.FILE, reason="TEST_BUFFER_SCHEMA is not set")
@pytest.mark.parametrize(
    ("query", "given"),
    [
        ("query P($input: PostInput!) { post(input: $input) { link } }", {"id": "1"}),
        ("query P($input: PostId!) { post(input: $input) { id } }", {"id": "1"}),
        ("query P($input: PostInput!) { post(input: $input) { id } }", {"id": "1", "x": 1}),
    ],
)
def test_buffers_schema_refuses_what_buffer_would(query, given):
    buffer_schema.check(
        "query P($input: PostInput!) { post(input: $input) { id } }", {"input": {"id": "1"}}
    )
    with pytest.raises(Exception, match=r"link|'x'|^$"):
        buffer_schema.check(query, {"input": given})


@pytest.mark.parametrize(("network", "service"), SERVICE_OF.items())
async def test_each_network_gets_what_it_requires(server, start, network, service):
    server.channels = [channel(network, service, "Acme")]
    parts = ["One", "Two"] if network in ("x", "threads", "bluesky", "mastodon") else ["One"]
    title = "Hello" if network == "tiktok" else ""
    comment = "More" if network in ("linkedin", "instagram", "facebook") else ""
    post = outgoing(
        *parts, network=network, title=title, comment=comment, media=[picture(), picture()],
        host_picture=server.host_picture,
    )  # fmt: skip
    parts += [comment] * bool(comment)
    [receipt] = await publish(start(network), post)
    assert (server.texts, receipt.url) == (parts, "https://social.example/post0")
    assert server.asked == ["createPost", "post"]


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [("LimitReachedError", Failed), ("InvalidInputError", Failed), ("UnexpectedError", Unknown)],
)
async def test_an_error_inside_a_200_is_no_success(server, publisher, answer, outcome):
    server.answer = answer
    with pytest.raises(outcome):
        await publisher.send(outgoing(network="threads"), [])


@pytest.mark.parametrize(("parts", "outcome"), [(["One"], Failed), (["One", "Two"], Unknown)])
async def test_a_thread_that_failed_may_be_partly_live(server, publisher, parts, outcome):
    server.status = "error"
    with pytest.raises(outcome):
        await publish(publisher, outgoing(*parts, network="threads"))


async def test_a_twin_is_not_taken_for_a_post_that_never_arrived(server, publisher):
    await publish(publisher, outgoing(network="threads"))
    with pytest.raises(Unknown):
        await look_up(publisher, outgoing(network="threads"))


async def test_the_last_of_the_allowance_is_kept_for_posting(server, publisher):
    server.allowance = RESERVE + 1
    queued = await publisher.send(post := outgoing(network="threads"), [])
    with pytest.raises(Unknown, match="keep for posting"):
        await look_up(publisher, post, queued=queued)
    await publisher.send(outgoing("Another", network="threads"), [])
    assert server.asked == ["createPost", "createPost"]


async def test_a_picture_is_never_left_off(server, publisher):
    post = outgoing(network="threads", media=[picture()])
    with pytest.raises(Failed, match="COPYDESK_PUBLIC_URL"):
        await publisher.send(post, [])
    assert not server.asked
