"""Writing, reading and using messages in the page."""

from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from sandbox.slack import CHANNEL, LEAD, WRITER, LocalSlack, dm_channel
from tests.browser import open_page
from tests.sandbox.page.helpers import card, named

pytestmark = pytest.mark.slow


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
