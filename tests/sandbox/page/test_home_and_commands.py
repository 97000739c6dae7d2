"""Each member's Home tab, slash commands and DM in the page."""

import pytest
from playwright.async_api import expect

from sandbox.slack import CHANNEL, LEAD, WRITER
from tests.browser import open_page
from tests.sandbox.page.helpers import button, home, named

pytestmark = pytest.mark.slow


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
