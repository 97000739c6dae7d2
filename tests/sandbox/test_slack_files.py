"""Files, pictures, emoji and the controls of a modal, through the real SDK."""

import asyncio

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient

from sandbox.model.images import stripes
from sandbox.slack import CHANNEL, LEAD, LocalSlack, dm_channel

PNG = stripes("bottle", 8, 8)
NOTES = ("价格 #1.txt", b"It costs $49.")


def plain(text):
    return {"type": "plain_text", "text": text}


def image(file_id):
    return {"type": "image", "slack_file": {"id": file_id}, "alt_text": "Stripes"}


def row(text):
    button = {"type": "button", "text": plain("Forget"), "value": text}
    return {"type": "section", "text": plain(text), "accessory": button}


def field(name, kind, **element):
    element = {"type": kind, "action_id": "value", **element}
    return {"type": "input", "block_id": name, "label": plain(name), "element": element}


def form(*blocks):
    return {"type": "modal", "title": plain("Brand"), "submit": plain("Save"), "blocks": blocks}


class App:
    """A Slack with an app that acknowledges everything and keeps what it heard."""

    def __init__(self, **options):
        self.slack = LocalSlack(**options)
        self.heard = asyncio.Queue()

    async def __aenter__(self):
        await self.slack.start()
        self.client = AsyncWebClient(self.slack.bot_token, base_url=self.slack.api_url)
        self._socket = SocketModeClient(self.slack.app_token, web_client=self.client)
        self._socket.socket_mode_request_listeners.append(self._hear)
        await self._socket.connect()
        await self.slack.until(lambda: self.slack.connections)
        return self

    async def __aexit__(self, *_):
        await self._socket.close()
        await self.slack.stop()

    async def _hear(self, socket, request):
        self.heard.put_nowait(request.payload)
        await socket.send_socket_mode_response(SocketModeResponse(request.envelope_id))

    async def open(self, view):
        posted = await self.client.chat_postMessage(channel=CHANNEL, text="Hi", blocks=[row("a")])
        await self.slack.click(LEAD, posted["message"], "Forget")
        await self.client.views_open(trigger_id=(await self.heard.get())["trigger_id"], view=view)


@pytest.fixture
async def app():
    async with App() as app:
        yield app


async def download(file, token=LocalSlack.bot_token):
    url, headers = file["url_private_download"], {"Authorization": f"Bearer {token}"}
    async with aiohttp.ClientSession() as http, http.get(url, headers=headers) as response:
        return response.status, response.content_type, await response.read()


@pytest.mark.parametrize(
    ("channel", "text", "subtype"),
    [(CHANNEL, "@Copydesk", None), (dm_channel(LEAD), "", "file_share")],
)
async def test_attached_files_reach_the_app(app, channel, text, subtype):
    app.slack.share()
    ts = await app.slack.say(LEAD, channel, text, files=[NOTES, ("logo.png", PNG)])
    event = (await app.heard.get())["event"]
    files = [(await app.client.files_info(file=file["id"]))["file"] for file in event["files"]]
    notes, logo = files
    assert all(("url_private" in file) == (channel != CHANNEL) for file in event["files"])
    assert event.get("subtype") == subtype
    assert (notes["name"], notes["filetype"], notes["size"]) == (NOTES[0], "text", 13)
    assert await download(notes) == (200, "text/plain", NOTES[1])
    assert await download(logo) == (200, "image/png", PNG)
    thread = await app.client.conversations_replies(channel=channel, ts=ts)
    assert [file["name"] for file in thread["messages"][0]["files"]] == [NOTES[0], "logo.png"]
    assert logo["channels"] + logo["ims"] == [channel]


@pytest.mark.parametrize(("scopes", "token"), [(None, "wrong"), ([], LocalSlack.bot_token)])
async def test_a_download_without_the_right_gets_a_sign_in_page(scopes, token):
    async with App(scopes=scopes) as app:
        await app.slack.say(LEAD, CHANNEL, "Notes", files=[NOTES])
        status, kind, body = await download(app.slack.messages(CHANNEL)[0]["files"][0], token)
    assert (status, kind) == (200, "text/html")
    assert b"Sign in" in body


async def test_files_need_their_scopes():
    async with App(scopes=["chat:write"]) as app:
        with pytest.raises(SlackApiError, match="files:write"):
            await app.client.files_upload_v2(content=PNG, filename="a.png")
        with pytest.raises(SlackApiError, match="files:read"):
            await app.client.files_info(file="F0")
        with pytest.raises(SlackApiError, match="files:read"):
            await app.open(form(field("notes", "file_input")))


async def test_files_survive_a_restart_on_another_port(tmp_path):
    async with App(state_file=tmp_path / "slack.json") as app:
        await app.slack.say(LEAD, CHANNEL, "Notes", files=[NOTES])
    async with App(state_file=tmp_path / "slack.json") as app:
        (file,) = app.slack.messages(CHANNEL)[0]["files"]
        assert file["url_private"].startswith(app.slack.url)
        assert await download(file) == (200, "text/plain", NOTES[1])


@pytest.mark.filterwarnings("ignore:Sending a large body")  # the SDK posts raw bytes
async def test_an_upload_is_private_unless_it_names_a_channel(app):
    large = PNG + bytes(2 * 2**20)
    private = (await app.client.files_upload_v2(content=large, filename="a.png"))["file"]
    assert app.slack.file_content(private["id"]) == large
    assert app.slack.messages(CHANNEL) == []

    root = await app.client.chat_postMessage(
        channel=CHANNEL, text="A", blocks=[image(private["id"])]
    )
    await app.client.files_upload_v2(
        content="a,b",
        filename="a.csv",
        channel=CHANNEL,
        thread_ts=root["ts"],
        initial_comment="Here",
    )
    _, shared = app.slack.thread(CHANNEL, root["ts"])
    assert (shared["text"], shared["files"][0]["mimetype"]) == ("Here", "text/csv")


async def test_an_upload_completes_once_and_only_with_all_its_bytes(app):
    ticket = await app.client.files_getUploadURLExternal(filename="a.txt", length=3)
    files = [{"id": ticket["file_id"]}]
    async with aiohttp.ClientSession() as http:
        assert (await http.post(ticket["upload_url"], data=b"ab")).status == 400
        with pytest.raises(SlackApiError, match="file_not_found"):
            await app.client.files_completeUploadExternal(files=files)
        assert (await http.post(ticket["upload_url"], data=b"abc")).status == 200
    await app.client.files_completeUploadExternal(files=files)
    with pytest.raises(SlackApiError, match="file_not_found"):
        await app.client.files_completeUploadExternal(files=files)


async def test_an_image_block_needs_a_finished_picture(app):
    fake = await app.client.files_upload_v2(content="words", filename="a.png")
    unfinished = await app.client.files_getUploadURLExternal(filename="a.png", length=3)
    for file_id in (fake["file"]["id"], unfinished["file_id"], "F0123456789"):
        with pytest.raises(SlackApiError, match="invalid slack file"):
            await app.client.chat_postMessage(channel=CHANNEL, text="A", blocks=[image(file_id)])
    with pytest.raises(SlackApiError, match="invalid slack file"):
        await app.open(form(image("F0123456789")))


async def test_a_file_input_checks_its_files_then_hands_them_over(app):
    notes = field("notes", "file_input", filetypes=["txt"], max_files=1)
    with pytest.raises(SlackApiError, match="only for modals"):
        await app.client.chat_postMessage(channel=CHANNEL, text="A", blocks=[notes])
    await app.open(form(notes))
    for files, complaint in [
        ([], "required"),
        ([NOTES, NOTES], "no more than 1"),
        ([("a.png", PNG)], "not one of these types"),
        ([("a.txt", bytes(11 * 2**20))], "10 MB"),
    ]:
        assert complaint in (await app.slack.submit(LEAD, {"notes": files}))["notes"]
    assert await app.slack.submit(LEAD, {"notes": [NOTES]}) == {}
    state = (await app.heard.get())["view"]["state"]["values"]["notes"]["value"]
    assert state["type"] == "file_input"
    assert await download(state["files"][0]) == (200, "text/plain", NOTES[1])


async def test_controls_in_a_modal_report_the_view_and_can_push_another(app):
    warm, dry = ({"text": plain(tone), "value": tone.lower()} for tone in ("Warm", "Dry"))
    tone = field("tone", "static_select", options=[warm, dry], initial_option=dry)
    menu = row("Colour") | {
        "accessory": {"type": "overflow", "options": [{"text": plain("Edit"), "value": "e"}]}
    }
    await app.open(form(row("Old price"), row("New price"), menu, tone))
    modal = app.slack.modal(LEAD)
    with pytest.raises(LookupError, match="2 controls"):
        await app.slack.click(LEAD, modal, "Forget", near="price")

    await app.slack.click(LEAD, modal, "Forget", near="New")
    click = await app.heard.get()
    assert click["actions"][0]["value"] == "New price"
    assert click["view"]["state"]["values"]["tone"]["value"]["selected_option"] == dry
    assert not click.keys() & {"channel", "message"}

    await app.slack.click(LEAD, modal, "Edit")
    pushed = await app.client.views_push(
        trigger_id=(await app.heard.get())["trigger_id"], view=form()
    )
    assert app.slack.modal(LEAD) == pushed["view"]
    with pytest.raises(LookupError, match="in front"):
        await app.slack.click(LEAD, modal, "Edit")


async def test_emoji_arrive_as_shortcodes(app):
    await app.slack.say(LEAD, dm_channel(LEAD), "Go🚀 👍🏽 ❤️ 🇯🇵 👩🏿‍💻 #1")
    event = (await app.heard.get())["event"]
    assert event["text"] == (
        "Go:rocket: :+1::skin-tone-4: :heart: :flag-jp: :female-technologist::skin-tone-6: #1"
    )
    thumb = {"type": "emoji", "name": "+1", "unicode": "1f44d-1f3fd", "skin_tone": 4}
    assert thumb in event["blocks"][0]["elements"][0]["elements"]
