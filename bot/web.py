"""The HTTP side of `serve`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from copydesk.errors import SetupError


async def _healthz(_: web.Request) -> web.Response:
    return web.Response(text="ok\n")


@asynccontextmanager
async def listening(port: int) -> AsyncIterator[None]:
    app = web.Application()
    app.router.add_get("/healthz", _healthz)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, port=port).start()
        except OSError as error:
            raise SetupError(f"PORT: cannot listen on {port}: {error.strerror}.") from error
        yield
    finally:
        await runner.cleanup()
