"""The `copydesk` command with the tests' fetcher, because the real one refuses loopback pages."""

from functools import partial

import bot.app
from bot.cli import main
from tests.web import LocalWeb

bot.app.run_bot = partial(bot.app.run_bot, fetcher=LocalWeb().fetcher())
main()
