"""Three accounts, from their forms to their live links, in the sandbox's page."""

import pytest
from playwright.async_api import expect

from tests.browser import open_page
from tests.publishers.buffer import BufferServer
from tests.publishers.x import XServer
from tests.stories.test_accounts import BRIEF, LAUNCH, PAGE, keys_of
from tests.system.test_three_weeks_in_the_page import Person

pytestmark = pytest.mark.slow


async def test_two_linkedin_accounts_and_one_on_x(team):
    x, buffer = XServer(team.clock), BufferServer(team.clock)
    async with x, buffer, open_page(team.slack.url) as page:
        await team.start(**keys_of(x, buffer))
        lead, form = Person(team, page), page.get_by_role("dialog")
        await lead.say("show accounts")
        await lead.sees("3 connected accounts")
        for name, where in ("Acme Inc", PAGE), ("Maya's profile", "LinkedIn, by hand"):
            await lead.click("Accounts of", "Add account")
            await form.get_by_role("textbox").first.fill(name)
            await form.get_by_role("combobox").first.select_option(label=where)
            await form.get_by_role("button", name="Add", exact=True).click()
            await expect(form).to_be_hidden()

        await lead.say(team.reads(BRIEF, LAUNCH))
        await lead.click("LinkedIn (Maya's profile)", "Approve plan")
        await lead.click("Calendar", "Approve all")
        await lead.sees("✅ approved")
        await team.pass_time(days=3, hours=20)
        await team.pass_time(minutes=1)
        await lead.fill("time to post", "Copy", "https://social.example/maya", submit="Posted")
        wrap_up = await lead.sees("Wrap-up")
        for link in "social.example/post0", "social.example/maya", "x.com/acme/status/100":
            await expect(wrap_up.locator(f'a[href="https://{link}"]')).to_be_visible()
        assert (len(buffer.published), len(x.published)) == (1, 1)
