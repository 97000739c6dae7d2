"""Takes the manual's pictures in the sandbox, on whichever model is set: make screenshots

The README's is a strong model's work, and its caption says so. --readme takes that one alone.
"""

import asyncio
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser import open_page
from tests.processes import demo

IMAGES = Path(__file__).with_name("images")
BRIEF = (
    "@Copydesk Launch the Brookle smart bottle: 2 posts on X and Bluesky, Tue and Thu at 9am. "
    "It keeps drinks cold for 24 hours and costs $49."
)
SLOPPY_BRIEF = (
    "@Copydesk we're launching the Brookle bottle next week, can you do 3 posts for linkedin "
    "and X? keeps drinks cold 24 hours, the lid glows when you forget to drink, no app needed, "
    "$49 at brookle.example"
)
WIDTH = 1280
MARGIN = 8


@asynccontextmanager
async def planned(brief):
    """Yields the page and its thread, with a plan to approve."""
    with TemporaryDirectory() as folder:
        async with (
            demo(Path(folder), COPYDESK_SEARCH="off") as url,
            open_page(url, WIDTH, 860) as page,
        ):
            page.set_default_timeout(900_000)
            composer = page.get_by_role("textbox", name="Message #marketing")
            await composer.fill(brief)
            await composer.press("Enter")
            thread = page.get_by_role("region", name="Thread")
            await thread.get_by_role("button", name="Approve plan").wait_for()
            yield page, thread


async def write_posts(thread):
    await thread.get_by_role("button", name="Approve plan").click()
    await thread.get_by_text("Calendar", exact=True).wait_for()
    await thread.get_by_text("Done.").wait_for()


async def for_the_manual():
    async with planned(BRIEF) as (page, thread):
        await page.screenshot(path=IMAGES / "plan.png")
        await write_posts(thread)
        await thread.get_by_role("button", name="More actions").first.click()
        await page.get_by_role("menuitem", name="Post now").click()
        await thread.get_by_role("button", name="Posted").wait_for()
        await page.set_viewport_size({"width": 390, "height": 640})
        await thread.get_by_role("button", name="Posted").scroll_into_view_if_needed()
        await page.screenshot(path=IMAGES / "reminder.png")


async def for_the_readme():
    async with planned(SLOPPY_BRIEF) as (page, thread):
        await write_posts(thread)
        drafts = thread.get_by_role("article").filter(has_text="Checked by the rules and the verif")
        await drafts.nth(2).wait_for()
        first, second = drafts.nth(0), drafts.nth(1)
        await second.get_by_role("button", name="Approve", exact=True).click()
        await second.get_by_text("Approved by").wait_for()

        # The window is as tall as the two drafts need, whatever their length.
        top, bottom = await first.bounding_box(), await second.bounding_box()
        needed = bottom["y"] + bottom["height"] - top["y"] + MARGIN
        shown = await first.evaluate("card => card.closest('.scroller').clientHeight")
        height = page.viewport_size["height"] + round(needed - shown)
        await page.set_viewport_size({"width": WIDTH, "height": height})
        await page.mouse.move(0, 0)
        await first.evaluate("card => card.scrollIntoView()")
        await page.screenshot(path=IMAGES / "campaign.png")


IMAGES.mkdir(exist_ok=True)
asyncio.run(for_the_readme() if "--readme" in sys.argv else for_the_manual())
