"""What the loopback services share: a list of live posts, and faults on request."""

import asyncio
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

from copydesk.clock import system_clock


@dataclass(frozen=True)
class Picture:
    data: bytes
    alt: str


@dataclass(frozen=True)
class Live:
    """One post, or one part of a thread. `parent` is the `id` of the part before it."""

    id: str
    network: str
    text: str
    parent: str | None = None
    media: tuple[Picture, ...] = ()


@dataclass
class Fault:
    kind: str | int
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)
    finished: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        self.released.set()

    async def held(self):
        self.reached.set()
        await self.released.wait()


class Rejection(Exception):
    def __init__(self, status, error):
        self.status, self.error = status, error


def require(condition, status, error):
    if not condition:
        raise Rejection(status, error)


class Server:
    """Faults queue up, and each posting call takes the next one."""

    network: str
    posting_path: str

    def __init__(self, clock=system_clock):
        self.clock = clock
        self.published = []
        self.calls = []
        # Every post's figures, in the service's own terms, and the ids that they were read for.
        self.figures = {}
        self.counted = []
        self.posting_calls = 0
        self._hosted = []
        self.is_expired = False
        # A status for every call to a path that holds these words.
        self.broken = {}
        self._faults = deque()
        self._all_faults = []

    async def __aenter__(self):
        app = web.Application(middlewares=[self._serve], client_max_size=64 * 2**20)
        app.add_routes([*self.routes(), web.get("/hosted/{position}", self._hosted_picture)])
        # As on a real server, a call goes on after its caller has died.
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=False)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        for fault in self._all_faults:
            fault.release()
        if self._runner.server:
            await self._runner.cleanup()

    @property
    def texts(self):
        return [live.text for live in self.published]

    async def is_posting(self, request):
        return (request.method, request.path) == ("POST", self.posting_path)

    async def host_picture(self, media):
        """In the place of the bot's own public address."""
        self._hosted.append(media.data)
        return f"{self.url}/hosted/{len(self._hosted) - 1}"

    async def _hosted_picture(self, request):
        return web.Response(body=self._hosted[int(request.match_info["position"])])

    def expire_token(self):
        self.is_expired = True

    def renew_token(self):
        self.is_expired = False

    def let_pass(self, times=1):
        self._queue("pass", times)

    def refuse(self, status, times=1):
        self._queue(status, times)

    def apply_then(self, what, times=1):
        assert what in ("hang", "500", "drop", "garble")
        return self._queue(what, times)

    def hold(self, when, at_once=False):
        """Holds a call before or after it is applied, until the returned fault is released."""
        assert when in ("before", "after")
        fault = self._queue(when, 1)
        if at_once:
            self._faults.rotate()
        return fault

    def _queue(self, kind, times):
        fault = Fault(kind)
        self._faults.extend([fault] * times)
        self._all_faults.append(fault)
        return fault

    @web.middleware
    async def _serve(self, request, handler):
        self.calls.append(f"{request.method} {request.path}")
        for words, status in self.broken.items():
            if words in request.path:
                return self._error(status, "Broken")
        is_posting = await self.is_posting(request)
        self.posting_calls += is_posting
        if not (is_posting and self._faults):
            return await self._answer(request, handler)
        await request.read()
        fault = self._faults.popleft()
        try:
            return await self._suffer(fault, request, handler)
        finally:
            fault.reached.set()
            fault.finished.set()

    async def _suffer(self, fault, request, handler):
        if isinstance(fault.kind, int):
            return self._error(fault.kind, "Refused")
        if fault.kind == "before":
            await fault.held()
        response = await self._answer(request, handler)
        if fault.kind in ("after", "hang"):
            await fault.held()
        if fault.kind in ("drop", "hang") and request.transport:
            request.transport.abort()
        if fault.kind == "garble":
            return web.Response(text="<html>server-words</html>")
        return self._error(500, "InternalServerError") if fault.kind == "500" else response

    async def _answer(self, request, handler):
        try:
            return await handler(request)
        except Rejection as rejection:
            return self._error(rejection.status, rejection.error)

    def _error(self, status, error):
        body = {"error": error, "message": "server-words"}
        return web.json_response(body, status=status, headers={"Location": "/elsewhere"})
