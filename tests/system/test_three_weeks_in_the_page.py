"""The three weeks in the sandbox's page: the lead at a desk, and the writer on a phone."""

import pytest
from playwright.async_api import expect

from sandbox.model.faults import Reply
from sandbox.model.images import stripes
from sandbox.slack import WRITER
from tests.browser import open_page
from tests.publishers.webhook import WebhookServer
from tests.stories.test_three_weeks import KIT, publishing_linkedin
from tests.team import asked_of

pytestmark = pytest.mark.slow
PHONE = 390


class Person:
    def __init__(self, team, page):
        self.team, self.page = team, page
        self.thread = page.get_by_role("region", name="Thread")

    async def say(self, text):
        box = self.page.get_by_role("textbox").filter(visible=True).last
        await box.fill(f"@Copydesk {text}")
        await box.press("Enter")

    async def sees(self, words):
        card = self.thread.get_by_role("article").filter(has_text=words).last
        await expect(card).to_be_visible(timeout=20_000)
        return card

    async def click(self, words, button):
        cards = self.thread.get_by_role("article").filter(has_text=words)
        target = cards.get_by_role("button", name=button, exact=True).last
        await target.wait_for(timeout=15_000)
        await self.team.quiet()
        await target.click()

    async def fill(self, words, button, text, submit="Save"):
        await self.click(words, button)
        form = self.page.get_by_role("dialog")
        named = form.get_by_role("textbox", name="Copy" if button == "Edit" else None)
        await named.last.fill(text)
        await form.get_by_role("button", name=submit, exact=True).click()
        await expect(form).to_be_hidden()


async def test_three_weeks_in_the_page(team):
    async with WebhookServer() as network, open_page(team.slack.url) as desk:
        await team.start(**(settings := publishing_linkedin(network)))
        lead = Person(team, desk)
        await lead.say(KIT)
        await lead.sees("Approve plan")
        phone = await desk.context.browser.new_page(viewport={"width": PHONE, "height": 800})
        await phone.goto(team.slack.url)
        await phone.get_by_role("button", name="Writer", exact=True).click()
        await phone.get_by_role("button", name="replies").click()
        writer = Person(team, phone)

        await drafts_are_checked(team, lead, writer)
        await everything_moves(team, lead, writer)
        await launch_and_trouble(team, lead, writer, network, settings)
        assert await phone.evaluate("document.documentElement.scrollWidth") <= PHONE


async def drafts_are_checked(team, lead, writer):
    when = {"on": [{"day": 18}, {"day": 19}], "times": ["10:00"], "zone": "Europe/London"}
    groups = [{"networks": [name], "when": when} for name in ("Xiaohongshu", "LinkedIn")]
    change = {"kind": "change_plan", "count": 4, "groups": groups, "content": True}
    await lead.say(team.reads("both at 10 UK time on the 18th and 19th, no discount", change))
    boast = Reply("Cold for 48 hours, from the 18th. Yours for [price].")
    team.model.script(boast, 3, when=asked_of("creator", "Angle: Why it matters"))
    await lead.click("4 posts", "Approve plan")
    await writer.sees("Shot list")
    await writer.fill("Cold for 48 hours", "Edit", "Cold for 24 hours, from the 18th.")
    await writer.say("post 3, less salesy")
    await writer.sees("I rewrote post 3")
    await writer.click("Shot list", "Approve all")
    await writer.sees("Only an approver")
    await lead.click("Shot list", "Approve all")
    await writer.sees("Approved by")


async def everything_moves(team, lead, writer):
    await lead.say("move the launch to the 20th")
    await lead.click("It says “18th”", "Apply")
    await lead.sees("Moved by")
    await writer.fill("The launch is on Tue 20 Apr", "Edit", "Cold for 24 hours.")
    await lead.click("Draft, edited by", "Approve")
    picture = {"name": "bottle.png", "mimeType": "image/png", "buffer": stripes("bottle", 64, 48)}
    await writer.thread.locator("[type=file]").set_input_files(picture)
    await writer.say("for post 1")
    await writer.click("Add a picture to 1 post", "Apply")
    await lead.sees("Attached to post 1")
    await lead.click("Post 1  ·  Xiaohongshu", "Approve")
    await lead.say("assign the xiaohongshu posts to @Writer")
    await writer.sees("You now look after")
    await team.quiet()


async def launch_and_trouble(team, lead, writer, network, settings):
    network.apply_then("drop")
    team.clock.now = team.clock.now.replace(month=4, day=20, hour=9)
    await lead.sees("I am looking it up")
    await team.pass_time(minutes=30)
    await lead.sees("Published through")
    assert team.direct(WRITER, "Has it gone out?")
    await writer.fill("time to post on Xiaohongshu", "Copy", "https://xhs.example/1", "Posted")

    await team.stop()
    team.advance(days=2, hours=6)
    await team.start(**settings)
    await lead.sees("2 posts fell due while I was offline")
    network.expire_token()
    await lead.click("Post 4  ·  LinkedIn", "Post now")
    await lead.click("Not published", "Posted")
    await writer.click("holding 1 of them back", "Space them out")
    await writer.click("Post 3 on Xiaohongshu", "Apply")
    await writer.sees("Moved by @Writer")

    await writer.say("bad news, pause everything")
    await lead.sees("Resume")
    await team.pass_time(days=7)
    await lead.click("Resume", "Resume")
    await lead.click("while everything was paused", "Skip all")
    await expect(await writer.sees("3 of 4 posted")).to_contain_text("xhs.example/1")
    assert network.texts == ["Cold for 24 hours."]
