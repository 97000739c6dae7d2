"""The Web API through the real SDK: what it does, what it refuses, and how it fails on request."""

import asyncio

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from sandbox.slack import CHANNEL, GUEST, LEAD, OUTSIDER, TEAM, WRITER, LocalSlack, dm_channel

KEY = {"event_type": "view", "event_payload": {"key": "post-1"}}


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **options):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **options}}


def actions(*elements):
    return {"type": "actions", "elements": list(elements)}


def button(**fields):
    return {"type": "button", "text": plain("Go"), **fields}


def overflow(count):
    options = [{"text": plain("Go"), "value": str(n)} for n in range(count)]
    return {"type": "overflow", "options": options}


def rich(*spans):
    return {"type": "rich_text", "elements": [{"type": "rich_text_quote", "elements": list(spans)}]}


def text_input(**fields):
    element = {"type": "plain_text_input", **fields}
    return {"type": "input", "label": plain("Copy"), "element": element}


def client_of(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url, retry_handlers=[])


async def refusal(call):
    with pytest.raises(SlackApiError) as caught:
        await call
    return caught.value.response["error"]


@pytest.fixture
async def start():
    started = []

    async def start(**options):
        started.append(slack := LocalSlack(**options))
        await slack.start()
        return slack

    yield start
    for slack in started:
        await slack.stop()


@pytest.fixture
async def slack(start):
    return await start()


@pytest.fixture
def client(slack):
    return client_of(slack)


async def test_a_reply_is_posted_changed_and_deleted(slack, client):
    root = await slack.say(LEAD, CHANNEL, "Hello")
    posted = await client.chat_postMessage(
        channel=CHANNEL, thread_ts=root, text="One", reply_broadcast=True, metadata=KEY
    )
    await client.chat_update(channel=CHANNEL, ts=posted["ts"], text="Two")
    first, reply = slack.thread(CHANNEL, root)
    assert first["reply_count"] == 1
    assert (reply["text"], reply["metadata"], reply["subtype"]) == ("Two", KEY, "thread_broadcast")
    await client.chat_delete(channel=CHANNEL, ts=posted["ts"])
    assert len(slack.thread(CHANNEL, root)) == 1
    assert await refusal(client.chat_delete(channel=CHANNEL, ts=reply["ts"])) == "message_not_found"
    assert await refusal(client.chat_delete(channel=CHANNEL, ts=root)) == "cant_delete_message"


async def test_a_thread_comes_in_pages_with_metadata_only_on_request(slack, client):
    root = await slack.say(LEAD, CHANNEL, "root")
    for text in "abc":
        await client.chat_postMessage(channel=CHANNEL, thread_ts=root, text=text, metadata=KEY)
    thread = {"channel": CHANNEL, "ts": root}
    pages = [p["messages"] async for p in await client.conversations_replies(**thread, limit=2)]
    assert [[m["text"] for m in page] for page in pages] == [["root", "a", "b"], ["root", "c"]]
    assert "metadata" not in pages[0][1]
    later = await client.conversations_replies(
        **thread, oldest=pages[0][2]["ts"], include_all_metadata=True
    )
    assert [(m["text"], m["metadata"]) for m in later["messages"][1:]] == [("c", KEY)]


async def test_an_ephemeral_message_is_for_one_person_and_cannot_be_found_again(slack, client):
    root = await slack.say(LEAD, CHANNEL, "Hello")
    await client.chat_postEphemeral(channel=CHANNEL, thread_ts=root, user=LEAD, text="Psst")
    assert [message["text"] for message in slack.ephemerals(LEAD)] == ["Psst"]
    assert slack.ephemerals(WRITER) == slack.thread(CHANNEL, root)[1:] == []


async def test_members_have_zones_and_standings(slack, client):
    ids = (WRITER, GUEST, OUTSIDER, slack.bot_user_id)
    writer, guest, outsider, bot = [(await client.users_info(user=user))["user"] for user in ids]
    assert (writer["tz"], writer["is_restricted"]) == ("America/New_York", False)
    assert guest["is_restricted"]
    assert outsider["team_id"] != TEAM
    assert bot["is_bot"]


async def test_a_form_body_carries_json_as_strings(slack, client):
    form = {"channel": CHANNEL, "blocks": '[{"type": "divider"}]'}
    posted = await client.api_call("chat.postMessage", data=form)
    assert posted["message"]["blocks"][0].keys() == {"type", "block_id"}


@pytest.mark.parametrize(
    ("method", "args", "error"),
    [
        ("chat.startStream", {}, "unknown_method"),
        ("apps.connections.open", {}, "not_allowed_token_type"),
        ("auth.test", {"token": "xoxb-other"}, "invalid_auth"),
        ("chat.postMessage", {"text": "Hi"}, "invalid_arguments"),
        ("chat.postMessage", {"channel": CHANNEL, "text": "Hi", "tone": "x"}, "invalid_arguments"),
        ("chat.postMessage", {"channel": "C0NONE", "text": "Hi"}, "channel_not_found"),
        ("chat.postMessage", {"channel": CHANNEL, "text": ""}, "no_text"),
        ("chat.postMessage", {"channel": CHANNEL, "blocks": "[oops"}, "invalid_blocks_format"),
        ("chat.postEphemeral", {"channel": dm_channel(LEAD), "user": GUEST}, "user_not_in_channel"),
        ("conversations.replies", {"channel": CHANNEL, "ts": "1.2"}, "thread_not_found"),
        ("users.info", {"user": "U0NOBODY"}, "user_not_found"),
        ("views.open", {"trigger_id": "1.2", "view": {}}, "invalid_trigger_id"),
    ],
)
async def test_a_bad_call_is_refused_by_name(slack, client, method, args, error):
    assert await refusal(client.api_call(method, json=args)) == error
    assert (slack.calls[-1].method, slack.calls[-1].error) == (method, error)


async def test_a_method_needs_its_scope(start):
    slack = await start(scopes=["im:history"])
    client = client_of(slack)
    dm = await slack.say(LEAD, dm_channel(LEAD), "Hello")
    assert (await client.conversations_replies(channel=dm_channel(LEAD), ts=dm))["ok"]
    assert await refusal(client.conversations_replies(channel=CHANNEL, ts=dm)) == "missing_scope"
    assert await refusal(client.users_info(user=LEAD)) == "missing_scope"


@pytest.mark.parametrize(
    ("limit", "blocks"),
    [
        (50, lambda n: [{"type": "divider"}] * n),
        (3000, lambda n: [section("x" * n)]),
        (10, lambda n: [{"type": "section", "fields": [plain("x")] * n}]),
        (2000, lambda n: [{"type": "section", "fields": [plain("x" * n)]}]),
        (150, lambda n: [{"type": "header", "text": plain("x" * n)}]),
        (10, lambda n: [{"type": "context", "elements": [plain("x")] * n}]),
        (25, lambda n: [actions(*[button()] * n)]),
        (75, lambda n: [actions(button(text=plain("x" * n)))]),
        (2000, lambda n: [actions(button(value="x" * n))]),
        (255, lambda n: [actions(button(action_id="x" * n))]),
        (5, lambda n: [actions(overflow(n))]),
        (3000, lambda n: [text_input(max_length=n)]),
        (3000, lambda n: [text_input(initial_value="x" * n)]),
    ],
)
async def test_blocks_may_reach_a_limit_but_not_pass_it(client, limit, blocks):
    await client.chat_postMessage(channel=CHANNEL, text="Hi", blocks=blocks(limit))
    over = client.chat_postMessage(channel=CHANNEL, text="Hi", blocks=blocks(limit + 1))
    assert await refusal(over) == "invalid_blocks"


@pytest.mark.parametrize(
    ("blocks", "complaint"),
    [
        ([section("")], "/blocks/0/text/text"),
        ([rich({"type": "text", "text": ""})], "more than 0 characters"),
        ([rich({"type": "text", "text": "x", "style": {"loud": True}})], "property: loud"),
        ([{"type": "section"}], "text or fields"),
        ([{"type": "header", "text": section("x")["text"]}], "unsupported type: mrkdwn"),
        ([{"type": "marquee"}], "unsupported type: marquee"),
        ([actions()], "at least 1"),
        ([actions(button(style="default"))], "enum"),
        ([actions(button(url="no link"))], "/url"),
        ([actions(button(confirm={"title": plain("Sure?")}))], "missing required field"),
        ([actions(button(action_id="a"), button(action_id="a"))], "already exists"),
        ([section("x") | {"block_id": "a"}] * 2, "already exists"),
        ([actions({"type": "timepicker", "initial_time": "9:00"})], "/initial_time"),
    ],
)
async def test_misshapen_blocks_are_refused_with_the_place(client, blocks, complaint):
    with pytest.raises(SlackApiError, match="invalid_blocks") as caught:
        await client.chat_postMessage(channel=CHANNEL, text="Hi", blocks=blocks)
    assert complaint in caught.value.response["response_metadata"]["messages"][0]


async def test_long_text_is_split_when_posted_and_refused_when_updated(slack, client):
    ts = (await client.chat_postMessage(channel=CHANNEL, text="x" * 5000))["ts"]
    assert [len(message["text"]) for message in slack.messages(CHANNEL)] == [4000, 1000]
    update = {"channel": CHANNEL, "ts": ts}
    assert await refusal(client.chat_update(**update, text="字" * 1400)) == "msg_too_long"
    too_much = client.chat_update(**update, text="Hi", blocks=[section("x" * 3000)] * 4)
    assert await refusal(too_much) == "msg_blocks_too_long"


async def test_invalid_metadata_is_dropped_with_a_warning(client):
    metadata = KEY | {"event_type": "copydesk.view"}
    posted = await client.chat_postMessage(channel=CHANNEL, text="Hi", metadata=metadata)
    assert posted["warning"] == "invalid_metadata_schema"
    assert "metadata" not in posted["message"]


@pytest.mark.parametrize(
    ("block", "pinged"),
    [
        (section(f"<@{LEAD}> <!channel> <!subteam^S1>", verbatim=True), [LEAD, "channel", "S1"]),
        (section("Hello @here"), ["here"]),
        (section("@here &lt;!channel&gt; <!date^1^{time}|then>", verbatim=True), []),
        ({"type": "header", "text": plain("<!channel> @here")}, []),
        (rich({"type": "text", "text": "<!here>"}, {"type": "user", "user_id": LEAD}), [LEAD]),
    ],
)
async def test_pings_are_recorded_once_for_each_message(slack, client, block, pinged):
    ts = (await client.chat_postMessage(channel=CHANNEL, text="@here"))["ts"]
    for _ in range(2):
        await client.chat_update(channel=CHANNEL, ts=ts, text="Hi", blocks=[block])
    assert slack.pings == [(ts, who) for who in pinged]


async def test_a_burst_passes_and_a_flood_is_told_to_wait(start):
    client = client_of(await start(rate_limits=True))
    posts = (client.chat_postMessage(channel=CHANNEL, text="Hi") for _ in range(20))
    results = await asyncio.gather(*posts, return_exceptions=True)
    refused = [result.response for result in results if isinstance(result, SlackApiError)]
    assert 0 < len(refused) <= 10
    assert (refused[0].status_code, refused[0].headers["Retry-After"]) == (429, "1")
    assert (await client.chat_postMessage(channel=dm_channel(LEAD), text="Hi"))["ok"]


@pytest.mark.parametrize(
    ("how", "raised", "applied"),
    [
        ("drop_request", aiohttp.ServerDisconnectedError, False),
        ("drop_response", aiohttp.ServerDisconnectedError, True),
        ("ratelimited", SlackApiError, False),
        ("http_500", SlackApiError, False),
        ("is_archived", SlackApiError, False),
    ],
)
async def test_a_chosen_call_fails_once(slack, client, how, raised, applied):
    slack.fail("chat.postMessage", how, when=lambda args: args["text"] == "b")
    await client.chat_postMessage(channel=CHANNEL, text="a")
    with pytest.raises(raised):
        await client.chat_postMessage(channel=CHANNEL, text="b")
    await client.chat_postMessage(channel=CHANNEL, text="b")
    assert len(slack.messages(CHANNEL)) == 2 + applied
    assert [call.error for call in slack.calls] == [None, how, None]


async def test_a_held_call_is_on_disk_before_it_is_answered(start, tmp_path):
    slack = await start(state_file=tmp_path / "slack.json")
    hold = slack.hold("chat.postMessage")
    call = asyncio.create_task(client_of(slack).chat_postMessage(channel=CHANNEL, text="Kept"))
    await hold.reached()
    after_a_crash = await start(state_file=tmp_path / "slack.json")
    assert not call.done()
    hold.release()
    assert after_a_crash.messages(CHANNEL) == [(await call)["message"]]


async def test_an_unreadable_state_file_is_set_aside(start, tmp_path):
    (tmp_path / "slack.json").write_text("{")
    slack = await start(state_file=tmp_path / "slack.json")
    assert slack.messages(CHANNEL) == []
    assert (tmp_path / "slack.json.unreadable").read_text() == "{"


async def test_a_taken_port_is_an_os_error(slack):
    with pytest.raises(OSError, match="bind"):
        await LocalSlack().start(port=int(slack.url.strip("/").rpartition(":")[2]))


async def test_waiting_for_what_never_happens_times_out(slack):
    with pytest.raises(TimeoutError):
        await slack.until(lambda: slack.connections, timeout=0.01)


@pytest.mark.parametrize("headers", [{"Origin": "http://other.test"}, {"Host": "other.test"}])
async def test_another_site_cannot_drive_or_read_the_sandbox(slack, headers):
    say = {"do": "say", "user": LEAD, "channel": CHANNEL, "text": "Hello"}
    async with aiohttp.ClientSession(slack.url) as browser:
        assert (await browser.post("/act", json=say, headers=headers)).status == 403
        assert (await browser.get("/feed", headers=headers)).status == 403
        assert slack.messages(CHANNEL) == []
        assert (await browser.post("/act", json=say)).status == 200
