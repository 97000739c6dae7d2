"""Headless Chromium for tests that drive the sandbox page."""

import contextlib
import shutil
from collections.abc import AsyncIterator
from typing import Any

import pytest
from playwright.async_api import ConsoleMessage, Page, async_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-gpu", "--disable-quic"]


@contextlib.asynccontextmanager
async def open_page(
    url: str, width: int = 1280, height: int = 900, **context: Any
) -> AsyncIterator[Page]:
    """Open a page, and fail on leaving if it logged an error. `context` goes to Playwright."""
    chromium = next(filter(None, map(shutil.which, NAMES)), None)
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    errors: list[str] = []

    def note(message: ConsoleMessage) -> None:
        # The browser logs each try to reconnect while a test has the server stopped.
        if message.type == "error" and not message.text.startswith("WebSocket connection to"):
            errors.append(message.text)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        try:
            page = await browser.new_page(viewport={"width": width, "height": height}, **context)
            page.set_default_timeout(10_000)
            page.on("console", note)
            page.on("pageerror", lambda error: errors.append(str(error)))
            await page.goto(url)
            yield page
        except Exception as failure:
            for error in errors:
                failure.add_note(f"The page logged: {error}")
            raise
        finally:
            await browser.close()
    assert not errors, f"The page logged errors: {errors}"
