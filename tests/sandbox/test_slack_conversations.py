"""Finding people, writing to them, and reading a conversation back, through the real SDK."""

import pytest

from sandbox.slack import CHANNEL, FORMER, GUEST, LEAD, SLACKBOT, WRITER, dm_channel
from tests.sandbox.test_slack_socket_mode import running
from tests.sandbox.test_slack_web_api import KEY, client_of, refusal


@pytest.fixture
async def slack():
    async with running() as slack:
        yield slack


@pytest.fixture
def client(slack):
    return client_of(slack)


async def test_the_bot_opens_a_dm_with_one_living_person(slack, client):
    dm = (await client.conversations_open(users=[WRITER]))["channel"]["id"]
    await client.chat_postMessage(channel=dm, text="Your turn")
    assert [message["text"] for message in slack.messages(dm_channel(WRITER))] == ["Your turn"]
    assert slack.messages(dm_channel(LEAD)) == []
    resumed = await client.conversations_open(channel=dm, return_im=True)
    assert resumed["channel"]["user"] == WRITER
    for users, error in (
        ([FORMER], "user_disabled"),
        (["U0NOBODY"], "user_not_found"),
        ([LEAD, WRITER], "missing_scope"),
    ):
        assert await refusal(client.conversations_open(users=users)) == error
    async with running(scopes=["chat:write"]) as bare:
        assert await refusal(client_of(bare).conversations_open(users=LEAD)) == "missing_scope"


async def test_history_pages_through_what_the_channel_shows(client):
    async def post(text, **fields):
        return (await client.chat_postMessage(channel=CHANNEL, text=text, **fields))["ts"]

    async def pages(**bounds):
        found = await client.conversations_history(channel=CHANNEL, limit=2, **bounds)
        return ["".join(message["text"] for message in page["messages"]) async for page in found]

    root = await post("a", metadata=KEY)
    await post("reply", thread_ts=root)
    await post("b", thread_ts=root, reply_broadcast=True)
    await client.chat_delete(channel=CHANNEL, ts=await post("deleted"))
    await client.chat_postEphemeral(channel=CHANNEL, user=LEAD, text="private")
    *_, last = [await post(text) for text in "cde"]
    assert await pages() == ["ed", "cb", "a"]
    assert await pages(oldest=root) == ["cb", "ed"]
    assert await pages(oldest=root, latest=last) == ["dc", "b"]
    for wanted, metadata in ((True, KEY), (False, None)):
        found = await client.conversations_history(channel=CHANNEL, include_all_metadata=wanted)
        first = found["messages"][-1]
        assert (first.get("metadata"), first["reply_count"]) == (metadata, 2)


async def test_a_permalink_names_the_message_and_its_thread(slack, client):
    root = await slack.say(LEAD, CHANNEL, "Hello")
    reply = await slack.say(LEAD, CHANNEL, "Again", root)
    archive = f"{(await client.auth_test())['url']}archives/{CHANNEL}/p"
    for ts, query in ((root, ""), (reply, f"?thread_ts={root}&cid={CHANNEL}")):
        found = await client.chat_getPermalink(channel=CHANNEL, message_ts=ts)
        assert found["permalink"] == archive + ts.replace(".", "") + query
    missing = client.chat_getPermalink(channel=CHANNEL, message_ts="1.000001")
    assert await refusal(missing) == "message_not_found"


async def test_the_list_of_users_has_more_than_colleagues(slack, client):
    pages = [page["members"] async for page in await client.users_list(limit=4)]
    users = {user["id"]: user for page in pages for user in page}
    assert list(map(len, pages)) == [4, 2]
    assert users.keys() == {LEAD, WRITER, GUEST, FORMER, SLACKBOT, slack.bot_user_id}
    assert [user for user in users if users[user]["is_bot"]] == [slack.bot_user_id]
    assert users[GUEST]["is_restricted"]
    assert users[FORMER]["deleted"]
    assert "tz" not in users[FORMER]
    assert await refusal(client.users_list(cursor="nonsense")) == "invalid_cursor"


async def test_a_removed_bot_neither_hears_nor_speaks_until_it_is_invited(slack, client):
    slack.remove_bot(CHANNEL)
    root = await slack.say(LEAD, CHANNEL, "@Copydesk hello")
    assert slack.unacked == 0
    for call in (
        client.chat_postMessage(channel=CHANNEL, text="A"),
        client.chat_postEphemeral(channel=CHANNEL, user=LEAD, text="A"),
        client.conversations_history(channel=CHANNEL),
        client.conversations_replies(channel=CHANNEL, ts=root),
        client.files_upload_v2(channel=CHANNEL, filename="a.csv", content="a"),
    ):
        assert await refusal(call) == "not_in_channel"
    await client.chat_postMessage(channel=LEAD, text="Invite me back")
    slack.invite_bot(CHANNEL)
    await client.chat_postMessage(channel=CHANNEL, text="A")


@pytest.mark.parametrize("kind", ["csv", "ics", "json"])
async def test_an_export_is_found_again_in_its_thread(slack, client, kind):
    root = await slack.say(LEAD, CHANNEL, "Export")
    await client.files_upload_v2(
        channel=CHANNEL, thread_ts=root, filename=f"posts.{kind}", content="é"
    )
    _, shared = (await client.conversations_replies(channel=CHANNEL, ts=root))["messages"]
    (file,) = shared["files"]
    assert (shared["user"], file["filetype"]) == (slack.bot_user_id, kind)
    assert slack.file_content(file["id"]) == "é".encode()


async def test_each_extra_channel_has_its_own_limit_and_no_other_channel_exists():
    async with running(more_channels=["C0SALES"], rate_limits=True) as slack:
        post = client_of(slack).chat_postMessage
        for _ in range(10):
            await post(channel="C0SALES", text="Hello")
        assert await refusal(post(channel="C0SALES", text="Hello")) == "ratelimited"
        assert await refusal(post(channel="C0OTHER", text="Hello")) == "channel_not_found"
        await post(channel=CHANNEL, text="Hello")
