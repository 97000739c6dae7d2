"""`copydesk demo`, used through its page."""

import pytest
from playwright.async_api import expect

from tests.browser import open_page
from tests.processes import demo

pytestmark = pytest.mark.slow
STAND_IN = {"COPYDESK_MODEL": "stand-in", "COPYDESK_STAND_IN_PACE": "30"}


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=45_000)


async def test_a_campaign_from_an_example_to_a_confirmed_post_across_a_kill(tmp_path):
    async with demo(tmp_path, **STAND_IN) as url, open_page(url) as page:
        await page.get_by_role("button", name="Launch our smart bottle").first.click()
        thread = page.get_by_role("region", name="Thread")
        await expect(thread).to_contain_text("4 posts: 2 on X and 2 on LinkedIn")
        await expect(thread).to_contain_text("stand-in")
        await thread.get_by_role("button", name="Approve plan").click()
        await expect(thread).to_contain_text("is writing")

    async with demo(tmp_path, **STAND_IN) as url, open_page(url) as page:
        page.set_default_timeout(45_000)
        await page.get_by_role("button", name="replies").click()
        thread = page.get_by_role("region", name="Thread")
        await expect(thread.get_by_role("button", name="Approve all")).to_be_visible()
        await expect(thread.get_by_role("button", name="Edit")).to_have_count(4)

        card = thread.get_by_role("article").filter(has_text="/ 280").filter(has_text="Post 1")
        await card.get_by_role("button", name="Edit").click()
        await (
            page.get_by_role("dialog")
            .get_by_role("textbox")
            .first.fill("Cold <b>all</b> day & more")
        )
        await page.get_by_role("button", name="Save").click()
        await expect(thread.get_by_role("article").last).to_contain_text("Cold <b>all</b> day")
        await thread.get_by_role("button", name="Approve all").click()
        await expect(card).to_contain_text("Approved by")

        await card.get_by_role("button", name="More actions").click()
        await page.get_by_role("menuitem", name="Post now").click()
        reminder = thread.get_by_role("article").filter(has_text="time to post on X")
        await expect(reminder.locator("pre")).to_contain_text("Cold <b>all</b> day & more")
        await reminder.get_by_role("button", name="Posted").click()
        await expect(card).to_contain_text("Posted by")


async def test_one_post_on_a_phone(tmp_path):
    async with demo(tmp_path, **STAND_IN) as url, open_page(url, width=360, height=740) as page:
        composer = page.get_by_role("textbox", name="Message #marketing")
        await composer.fill("@Copydesk post this on X, word for word: Offline mode has landed!")
        await composer.press("Enter")
        thread = page.get_by_role("region", name="Thread")
        await thread.get_by_role("button", name="Approve").click()
        await expect(thread.locator("pre")).to_contain_text("Offline mode has landed!")
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360


async def test_the_calendar_is_filtered_and_paged_on_home_and_in_the_command(tmp_path):
    rows = [
        f"2099-01-{day:02} 09:00,{'linkedin' if day == 9 else 'x'},News {day:02}"
        for day in range(1, 31)
    ]
    sheet = "\n".join(["Date,Network,Text", *rows]).encode()
    async with demo(tmp_path, **STAND_IN) as url, open_page(url) as page:
        composer = page.get_by_role("textbox", name="Message #marketing")
        file = {"name": "plan.csv", "mimeType": "text/csv", "buffer": sheet}
        await page.locator("input[type=file]").first.set_input_files(file)
        await composer.fill("@Copydesk here is the calendar")
        await composer.press("Enter")
        await page.get_by_role("button", name="Import 30 drafts").click()
        await expect(page.get_by_role("region", name="Thread")).to_contain_text("Post 1")
        await composer.fill("/copydesk")
        await composer.press("Enter")
        answer = page.get_by_role("article").filter(has_text="Waiting for you")
        await filter_and_page(answer, "News 07")
        await page.get_by_role("button", name="Home").click()
        await filter_and_page(page.locator("#home"), "News 30")
        await page.set_viewport_size({"width": 360, "height": 740})
        await page.locator("#home").get_by_label("Week").scroll_into_view_if_needed()
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360


async def filter_and_page(shown, on_page_two):
    await shown.get_by_label("State").select_option(label="Drafts")
    await expect(shown).to_contain_text("30 posts in all")
    await shown.get_by_role("button", name="Next").last.click()
    await expect(shown).to_contain_text(on_page_two)
    await shown.get_by_label("Network").select_option(label="LinkedIn")
    await expect(shown).to_contain_text("1 post in all")
    await expect(shown.get_by_label("State")).to_have_value("draft")


async def test_a_messages_menu_edits_forwards_and_makes_a_post(tmp_path):
    async with demo(tmp_path, **STAND_IN) as url, open_page(url) as page:
        thread, form = page.get_by_role("region", name="Thread"), page.get_by_role("dialog")

        async def choose(item):
            await thread.get_by_role("button", name="Message options").first.click()
            await page.get_by_role("menuitem", name=item).click()

        composer = page.get_by_role("textbox", name="Message #marketing")
        await composer.fill("@Writer it comes in red & blue")
        await composer.press("Enter")
        await choose("Edit message")
        await expect(form.get_by_role("textbox")).to_have_value("@Writer it comes in red & blue")
        await form.get_by_role("textbox").fill("The bottle comes in teal.")
        await form.get_by_role("button", name="Save").click()
        await expect(thread).to_contain_text("comes in teal")

        await choose("Forward to Copydesk")
        await form.get_by_role("textbox").fill("one post on X about this")
        await form.get_by_role("button", name="Forward").click()
        await expect(thread.locator("blockquote").first).to_contain_text("comes in teal")
        await expect(thread.get_by_role("button", name="Approve")).to_be_visible()

        await choose("Make a post from this")
        await form.get_by_role("button", name="Send").click()
        await expect(page.get_by_text("Lead asked: Write one post from this")).to_be_visible()
