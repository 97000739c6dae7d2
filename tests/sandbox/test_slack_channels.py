"""What the local Slack says about channels, through the real SDK."""

from sandbox.slack import CHANNEL, LEAD, WRITER, dm_channel
from tests.sandbox.test_slack_socket_mode import running
from tests.sandbox.test_slack_web_api import client_of, refusal


async def test_a_private_channel_shows_only_to_a_bot_that_is_in_it():
    async with running() as slack:
        client = client_of(slack)
        slack.set_channel("C0BOARD", "private_channel", [LEAD])
        board = (await client.conversations_info(channel="C0BOARD"))["channel"]
        slack.share()
        assert (board["is_private"], board["is_channel"]) == (True, True)
        assert (await client.conversations_info(channel=CHANNEL))["channel"]["is_ext_shared"]

        async def listed(**options):
            return [c["id"] for c in (await client.users_conversations(**options))["channels"]]

        assert await listed() == [CHANNEL]
        assert await listed(types="private_channel") == ["C0BOARD"]
        assert await listed(types="private_channel", user=LEAD) == ["C0BOARD"]
        assert await listed(types="private_channel", user=WRITER) == []
        slack.remove_bot("C0BOARD")
        assert await listed(types="private_channel", user=LEAD) == []
        assert await listed(types="private_channel") == []
        for call in (client.conversations_info, client.conversations_members):
            assert await refusal(call(channel="C0BOARD")) == "channel_not_found"


async def test_members_come_in_pages():
    async with running() as slack:
        slack.share()
        asked = await client_of(slack).conversations_members(channel=CHANNEL, limit=200)
        pages = [page["members"] async for page in asked]
        assert [len(page) for page in pages] == [3, 2]
        assert WRITER in pages[1]


async def test_each_kind_of_conversation_needs_its_own_scope():
    async with running(scopes=["channels:read"]) as slack:
        client = client_of(slack)
        slack.set_channel("C0BOARD", "private_channel", [LEAD])
        slack.set_channel("C0TRIO", "mpim", [LEAD, WRITER])
        assert (await client.conversations_info(channel=CHANNEL))["ok"]
        for channel in ("C0BOARD", "C0TRIO", dm_channel(LEAD)):
            for call in (client.conversations_info, client.conversations_members):
                assert await refusal(call(channel=channel)) == "missing_scope"
        both = client.users_conversations(types="public_channel,private_channel")
        assert await refusal(both) == "missing_scope"
