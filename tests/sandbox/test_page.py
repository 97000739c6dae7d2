"""The page in Chromium, with a small Bolt app behind it."""

import asyncio
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from sandbox.model.images import stripes
from sandbox.slack import CHANNEL, LEAD, WRITER, LocalSlack, dm_channel
from tests.browser import open_page

pytestmark = pytest.mark.slow


def plain(text):
    return {"type": "plain_text", "text": text}


def button(label, **fields):
    return {"type": "button", "action_id": label, "text": plain(label), **fields}


def card(copy):
    sheet = {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": copy}]}
    options = [{"text": plain(label), "value": label} for label in ("Move", "Skip")]
    sure = {"title": "Sure?", "text": "It ends here.", "confirm": "Yes", "deny": "No"}
    controls = [
        button("Edit", value=copy[:100]),
        button("Stop", confirm={key: plain(text) for key, text in sure.items()}),
        {"type": "overflow", "action_id": "menu", "options": options},
    ]
    return [{"type": "rich_text", "elements": [sheet]}, {"type": "actions", "elements": controls}]


def home(*blocks):
    return {"type": "home", "blocks": list(blocks)}


def form(copy):
    element = {"type": "plain_text_input", "action_id": "value", "initial_value": copy}
    field = {"type": "input", "block_id": "copy", "label": plain("Words"), "element": element}
    view = {"type": "modal", "callback_id": "edit", "blocks": [field]}
    return view | {"title": plain("Edit post"), "submit": plain("Save")}


@pytest.fixture
async def slack(tmp_path):
    slack = LocalSlack(
        tmp_path / "slack.json",
        "stand-in",
        "Replies follow simple rules.",
        bot_events=["app_mention", "app_home_opened"],
        features={
            "app_home": {"home_tab_enabled": True},
            "slash_commands": [{"command": "/desk", "description": "What is due"}],
        },
    )
    await slack.start()
    yield slack
    await slack.stop()


@pytest.fixture
def client(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url)


@pytest.fixture
async def used(slack, client):
    """Run an app that answers a mention with a card. Yields a queue of what people then use."""
    app, used = AsyncApp(client=client), asyncio.Queue()

    @app.event("app_mention")
    async def answer(event, say):
        await say("A post", blocks=card("Cold for a day."), thread_ts=event["ts"])

    @app.event("app_home_opened")
    async def opened(event):
        if event["tab"] == "home":
            await client.views_publish(user_id=event["user"], view=home(*card(event["user"])))

    @app.command("/desk")
    async def command(ack, command):
        await ack("Due", blocks=card(f"Due {command['text']}"))

    @app.action("Open")
    async def ignore(ack):
        await ack()

    @app.action("Edit")
    async def edit(ack, body, action):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=form(action["value"]))

    @app.action("Stop")
    @app.action("Forget")
    @app.action("menu")
    async def note(ack, body, action):
        await ack()
        choice = action.get("selected_option", action)["text"]["text"]
        used.put_nowait((body["user"]["id"], choice))

    @app.view("edit")
    async def save(ack, body, view):
        copy = view["state"]["values"]["copy"]["value"]["value"]
        if "best" in copy:
            await ack(response_action="errors", errors={"copy": "Prove it."})
        else:
            await ack()
            used.put_nowait((body["user"]["id"], copy))

    @app.view("brand")
    async def keep(ack, view):
        await ack()
        used.put_nowait(view["state"]["values"])

    handler = AsyncSocketModeHandler(app, slack.app_token)
    await handler.connect_async()
    yield used
    await handler.close_async()


def named(within, role, name):
    return within.get_by_role(role, name=name, exact=True)


async def test_an_example_opens_a_thread_whose_card_can_be_used(used, slack):
    async with open_page(slack.url) as page:
        await expect(page.get_by_text("Replies follow simple rules.")).to_be_visible()
        await page.get_by_role("button", name="coffee shop").click()
        thread = named(page, "region", "Thread")
        await expect(thread.get_by_role("article").last).to_contain_text("stand-in")
        await expect(named(thread, "textbox", "Reply")).to_have_value("@Copydesk ")
        await expect(named(thread, "textbox", "Reply")).to_be_focused()
        await expect(named(page, "button", "1 reply")).to_be_visible()

        await named(thread, "button", "Edit").click()
        dialog = named(page, "dialog", "Edit post")
        words = named(dialog, "textbox", "Words")
        await expect(words).to_have_value("Cold for a day.")
        await words.fill("The best.")
        await named(dialog, "button", "Save").click()
        await expect(words).to_have_accessible_description("Prove it.")
        await expect(words).to_have_value("The best.")
        await words.fill("Cold.")
        await words.press("Enter")
        await expect(dialog).to_be_hidden()
        assert await used.get() == (LEAD, "Cold.")

        await named(thread, "button", "Edit").click()
        await words.press("Escape")
        await slack.until(lambda: slack.modal(LEAD) is None)

        await named(page, "button", "Writer").click()
        for answer in ("No", "Yes"):
            await named(thread, "button", "Stop").click()
            await named(page, "button", answer).click()
        await named(thread, "button", "More actions").focus()
        for key in ("Enter", "ArrowDown", "Enter"):
            await page.keyboard.press(key)
        assert [await used.get(), await used.get()] == [(WRITER, "Stop"), (WRITER, "Skip")]
        await expect(named(thread, "button", "More actions")).to_be_focused()


async def test_the_composer_helps_with_the_mention_except_in_a_dm(slack):
    async with open_page(slack.url) as page:
        hint = page.get_by_text("to get an answer")
        box = named(page, "textbox", "Message #marketing")
        await box.fill("Hello")
        await expect(hint).to_be_visible()
        await named(page, "button", "Mention Copydesk").click()
        await expect(hint).to_be_hidden()
        await box.press("Enter")
        [mention] = await slack.until(lambda: slack.messages(CHANNEL))
        await expect(named(page, "region", "Thread")).to_be_visible()

        await named(page, "button", "Copydesk").click()
        await named(page, "button", "Examples").click()
        await page.get_by_role("menuitem", name="coffee shop").click()
        [direct] = await slack.until(lambda: slack.messages(dm_channel(LEAD)))
    assert mention["text"] == f"<@{slack.bot_user_id}> Hello"
    assert direct["text"] == "I want to promote my new coffee shop"


async def test_text_is_formatted_for_its_reader_and_never_becomes_markup(slack, client):
    text = (
        f"*bold _both_* ~gone~ `a*b*` snake_case_name <@{WRITER}> &lt;b&gt;&amp;lt; "
        "<https://example.com/a_b_?x=1&amp;y=2|site> <javascript:void(0)|inert> "
        "<!date^1893499200^{date_num} {time}|never>\n&gt; quoted\n```*as is*```"
    )
    await client.chat_postMessage(channel=CHANNEL, text=text)
    await client.chat_postEphemeral(channel=CHANNEL, user=LEAD, text="Psst")
    async with open_page(slack.url) as page:
        body = page.get_by_role("article").first.locator(".text")
        formatted = body.locator("strong em, s, code, blockquote, pre")
        await expect(formatted).to_have_text(["both", "gone", "a*b*", "quoted", "*as is*"])
        await expect(body).to_contain_text("snake_case_name @Writer <b>&lt; site inert")
        link = body.get_by_role("link")
        await expect(link).to_have_attribute("href", "https://example.com/a_b_?x=1&y=2")
        await expect(body).to_contain_text("2030-01-01 12:00 PM")
        await expect(page.get_by_text("Only visible to you")).to_be_visible()
        await named(page, "button", "Writer").click()
        await expect(body).to_contain_text("2030-01-01 7:00 AM")
        await expect(page.get_by_text("Psst")).to_be_hidden()


async def test_an_update_leaves_scroll_selection_and_an_open_menu_alone(slack, client):
    live = await client.chat_postMessage(channel=CHANNEL, text="A", blocks=card("Cold"))
    await client.chat_postMessage(channel=CHANNEL, text="filler\n" * 80)
    async with open_page(slack.url) as page:
        await named(page, "button", "More actions").click()
        await page.locator("pre").evaluate(
            "({firstChild: text}) => getSelection().setBaseAndExtent(text, 0, text, 3)"
        )
        await client.chat_update(channel=CHANNEL, ts=live["ts"], text="A", blocks=card("Cold\ntea"))
        await client.chat_postMessage(channel=CHANNEL, text="Newer")
        await expect(page.get_by_role("button", name="New messages")).to_be_visible()
        await expect(page.locator("pre")).to_be_in_viewport()
        await expect(named(page, "menuitem", "Move")).to_be_focused()
        assert await page.evaluate("String(getSelection())") == "Col"

        await named(page, "menuitem", "Move").click()
        await expect(page.get_by_role("status")).to_contain_text("not connected")
        assert await page.locator("pre").text_content() == "Cold\ntea"


async def test_on_a_phone_the_thread_fills_the_screen(slack, client):
    root = await slack.say(LEAD, CHANNEL, "Hello")
    reminder = {"text": "Due", "blocks": card("x" * 2000), "reply_broadcast": True}
    await client.chat_postMessage(channel=CHANNEL, thread_ts=root, **reminder)
    async with open_page(slack.url, width=360, height=740) as page:
        await named(page, "button", "View thread").click()
        thread = named(page, "region", "Thread")
        assert await thread.bounding_box() == {"x": 0, "y": 0, "width": 360, "height": 740}
        assert await thread.get_by_role("log").evaluate("log => log.scrollWidth") <= 360
        await named(thread, "button", "Back").click()
        await expect(named(page, "button", "View thread")).to_be_in_viewport()


async def test_the_page_comes_back_after_a_restart_with_each_message_labelled(
    slack, client, tmp_path
):
    await client.chat_postMessage(channel=CHANNEL, text="Before")
    restarted = LocalSlack(tmp_path / "slack.json", "a real model")
    async with open_page(slack.url) as page:
        await expect(page.get_by_text("Before")).to_be_visible()
        await slack.stop()
        await expect(page.get_by_text("will reconnect")).to_be_visible()
        await restarted.start(urlsplit(slack.url).port)
        try:
            await client.chat_postMessage(channel=CHANNEL, text="After")
            await expect(page.locator("article .badge")).to_have_text(["stand-in", "a real model"])
            await expect(page.get_by_text("will reconnect")).to_be_hidden()
        finally:
            await restarted.stop()


async def test_files_are_picked_or_dropped_and_then_shown(slack, client):
    png = stripes("bottle", 300, 200)
    async with open_page(slack.url) as page:
        channel = named(page, "region", "Conversation")
        async with page.expect_file_chooser() as choosing:
            await named(channel, "button", "Attach").click()
        picked = [{"name": n, "mimeType": "image/png", "buffer": png} for n in ("a.png", "b.png")]
        await (await choosing.value).set_files(picked)
        dragged = await page.evaluate_handle(
            """() => {
              const dragged = new DataTransfer();
              dragged.items.add(new File(["$49"], "prices.xlsx"));
              return dragged;
            }"""
        )
        await channel.dispatch_event("drop", {"dataTransfer": dragged})
        await named(channel, "button", "Remove b.png").click()
        await channel.get_by_role("textbox").fill("Ours 👍🏽 ❤️")
        await named(channel, "button", "Send").click()

        await expect(named(channel, "img", "a.png")).to_have_js_property("naturalWidth", 300)
        await expect(channel.get_by_role("link", name="prices.xlsx")).to_be_visible()
        await expect(channel.get_by_role("article")).to_contain_text("Ours 👍🏽 ❤️")
        (sent,) = slack.messages(CHANNEL)
        assert [slack.file_content(file["id"]) for file in sent["files"]] == [png, b"$49"]

        image = {"type": "image", "slack_file": {"id": sent["files"][0]["id"]}, "alt_text": "Bars"}
        words = [
            {"type": "text", "text": "A "},
            {"type": "text", "text": "revolutionary", "style": {"bold": True, "code": True}},
            *(
                {"type": "text", "text": f" {s}", "style": {s: True}}
                for s in ("bold", "code", "strike")
            ),
        ]
        boxes = [
            {"type": f"rich_text_{box}", "elements": words} for box in ("quote", "preformatted")
        ]
        blocks = [{"type": "rich_text", "elements": boxes}, image]
        await client.chat_postMessage(
            channel=CHANNEL, thread_ts=sent["ts"], text="A", blocks=blocks
        )
        await expect(named(page, "img", "Bars")).to_have_js_property("naturalWidth", 300)
        for box in ("blockquote", "pre"):
            await expect(page.locator(f"{box} strong code")).to_have_css("font-weight", "700")


async def test_a_modal_takes_files_choices_and_clicks(used, slack, client):
    warm, dry = ({"text": plain(tone), "value": tone} for tone in ("Warm", "Dry"))
    inputs = {
        "Tone": {"type": "static_select", "options": [warm, dry], "initial_option": dry},
        "Notes": {"type": "file_input", "filetypes": ["txt"]},
        "Owner": {"type": "users_select", "initial_user": LEAD},
        "Team": {"type": "multi_users_select", "initial_users": [LEAD]},
        "Link": {"type": "url_text_input"},
    }
    menu = {"type": "overflow", "action_id": "menu", "options": [warm]}
    blocks = [
        {"type": "section", "text": plain("It costs $49."), "accessory": button("Forget")},
        {"type": "section", "text": plain("It is blue."), "accessory": menu},
        *(
            {
                "type": "input",
                "block_id": name,
                "label": plain(name),
                "element": element | {"action_id": "value"},
            }
            for name, element in inputs.items()
        ),
    ]
    posted = await client.chat_postMessage(channel=CHANNEL, text="A", blocks=card("Cold."))
    await slack.click(LEAD, posted["message"], "Edit")
    opened = await slack.until(lambda: slack.modal(LEAD))
    view = form("") | {"callback_id": "brand", "blocks": blocks}
    await client.views_update(view_id=opened["id"], view=view)
    async with open_page(slack.url) as page:
        dialog = page.get_by_role("dialog")
        await expect(dialog.get_by_label("Tone")).to_have_value("Dry")
        await dialog.get_by_label("Tone").select_option("Warm")
        await expect(dialog.get_by_label("Owner")).to_have_value(LEAD)
        await dialog.get_by_label("Owner").select_option(label="Writer")
        await expect(dialog.get_by_label("Team")).to_have_values([LEAD])
        await dialog.get_by_label("Team").select_option(label=["Lead", "Writer"])
        await dialog.get_by_label("Link").fill("https://example.com/1")
        await named(dialog, "button", "Forget").click()
        assert await used.get() == (LEAD, "Forget")
        await named(dialog, "button", "More actions").click()
        await named(dialog, "menuitem", "Warm").click()
        assert await used.get() == (LEAD, "Warm")

        # Dismissing the file chooser raises `cancel`, as Escape on the dialog does.
        await dialog.get_by_label("Notes").dispatch_event("cancel")
        await named(dialog, "button", "Save").click()
        await expect(dialog.get_by_text("Please complete this required field.")).to_be_visible()
        notes = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"$49"}
        await dialog.get_by_label("Notes").set_input_files(notes)
        await named(dialog, "button", "Save").click()
        values = await used.get()
    assert values["Tone"]["value"]["selected_option"] == warm
    assert values["Owner"]["value"]["selected_user"] == WRITER
    assert values["Team"]["value"]["selected_users"] == [LEAD, WRITER]
    assert values["Link"]["value"]["value"] == "https://example.com/1"
    assert slack.file_content(values["Notes"]["value"]["files"][0]["id"]) == b"$49"


@pytest.mark.parametrize("width", [1280, 360])
async def test_home_is_each_members_own_and_its_links_open_threads(used, slack, client, width):
    root = await slack.say(LEAD, CHANNEL, "Hello")
    post = await client.chat_postMessage(channel=CHANNEL, thread_ts=root, text="The post")
    await slack.say(LEAD, CHANNEL, "filler\n" * 80, root)
    link = (await client.chat_getPermalink(channel=CHANNEL, message_ts=post["ts"]))["permalink"]
    words = {"type": "mrkdwn", "text": f"<{link}|Due today>"}
    row = {"type": "section", "text": words, "accessory": button("Open", url=link)}
    async with open_page(slack.url, width=width) as page:
        tab, thread = named(page, "region", "Home"), named(page, "region", "Thread")
        await named(page, "button", "Home").click()
        await expect(tab).to_contain_text(LEAD)
        await named(page, "button", "Writer").click()
        await expect(tab).to_contain_text(WRITER)
        await named(tab, "button", "Edit").click()
        await named(page, "button", "Save").click()
        assert await used.get() == (WRITER, WRITER)

        for role, name in (("link", "Due today"), ("button", "Open")):
            await client.views_publish(user_id=WRITER, view=home(row))
            await named(tab, role, name).click()
            await expect(thread.get_by_text("The post")).to_be_in_viewport()
            await expect(thread).to_contain_text("as Writer")
            await page.go_back()
            await expect(tab).to_contain_text(WRITER)
        await page.goto(link)
        await expect(thread.get_by_text("The post")).to_be_in_viewport()


async def test_a_slash_command_is_answered_privately_but_not_in_a_thread(used, slack):
    async with open_page(slack.url) as page:
        box = named(page, "textbox", "Message #marketing")
        await box.fill("/d")
        await expect(page.get_by_text("What is due")).to_be_visible()
        await box.press("Tab")
        await box.press_sequentially("today\n")
        await expect(page.get_by_role("article")).to_contain_text("Only visible to you")
        await named(page, "button", "Edit").click()
        await named(page, "button", "Save").click()
        assert await used.get() == (LEAD, "Due today")
        assert slack.messages(CHANNEL) == []

        await box.fill("Hello")
        await box.press("Enter")
        await named(page, "textbox", "Reply").fill("/desk")
        await named(page, "textbox", "Reply").press("Enter")
        await expect(page.get_by_role("status")).to_contain_text("not supported in threads")


async def test_a_dm_shows_news_until_its_member_reads_it(slack, client):
    async with open_page(slack.url) as page:
        await client.chat_postMessage(channel=WRITER, text="Your turn")
        await expect(named(page, "button", "Writer")).to_contain_text("1")
        await named(page, "button", "Writer").click()
        await named(page, "button", "Copydesk 1 unread").click()
        await expect(page.get_by_text("Your turn")).to_be_visible()
        await named(page, "button", "#marketing").click()
        await page.reload()
        await expect(named(page, "button", "Copydesk")).to_be_visible()
