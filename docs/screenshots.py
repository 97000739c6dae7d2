"""Takes the manual's pictures in the sandbox, on whichever model is set: make screenshots

The README's is a strong model's work, and its caption says so. It is taken only with --readme.
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser import open_page
from tests.processes import demo

IMAGES = Path(__file__).with_name("images")
BRIEF = (
    "@Copydesk Launch the Brookle smart bottle: 2 posts on X and Bluesky, Tue and Thu at 9am. "
    "It keeps drinks cold for 24 hours and costs $49."
)


async def main():
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        async with (
            demo(Path(folder), COPYDESK_SEARCH="off") as url,
            open_page(url, 1280, 860) as page,
        ):
            page.set_default_timeout(900_000)
            composer = page.get_by_role("textbox", name="Message #marketing")
            await composer.fill(BRIEF)
            await composer.press("Enter")
            thread = page.get_by_role("region", name="Thread")
            await thread.get_by_role("button", name="Approve plan").wait_for()
            await page.screenshot(path=IMAGES / "plan.png")

            await thread.get_by_role("button", name="Approve plan").click()
            await thread.get_by_text("Calendar", exact=True).wait_for()
            await thread.get_by_text("Done.").wait_for()
            if "--readme" in sys.argv:
                await page.screenshot(path=IMAGES / "campaign.png")

            await thread.get_by_role("button", name="More actions").first.click()
            await page.get_by_role("menuitem", name="Post now").click()
            await thread.get_by_role("button", name="Posted").wait_for()
            await page.set_viewport_size({"width": 390, "height": 640})
            await thread.get_by_role("button", name="Posted").scroll_into_view_if_needed()
            await page.screenshot(path=IMAGES / "reminder.png")


asyncio.run(main())
