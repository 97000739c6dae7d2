"""A small web on loopback: two search services, and the pages that they list."""

import socket
from html import escape
from ipaddress import ip_address

from aiohttp import web
from aiohttp.abc import AbstractResolver

from graph.web import Fetcher

LOOPBACK = "127.0.0.1"
TAVILY_FIELDS = {"query", "max_results", "search_depth", "topic", "time_range"}
SEARXNG_FIELDS = {"q", "format", "language", "time_range", "pageno"}


class Names(AbstractResolver):
    """Knows only the names that it is given, so no test asks a real name server."""

    def __init__(self, addresses=None):
        self.addresses = addresses or {}
        self.asked = []

    async def resolve(self, host, port=0, family=socket.AF_INET):
        self.asked.append(host)
        if host not in self.addresses:
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        answer = {"hostname": host, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [{**answer, "host": address} for address in self.addresses[host]]

    async def close(self):
        pass


class LocalWeb:
    api_key = "tvly-local-key"

    def __init__(self):
        self.queries = []  # of both services, in order
        self.fetched = []  # the path of every page asked for, found or not
        self.search_status = 200  # any other makes both services fail with it
        self.unresponsive_engines = []  # SearXNG's, as pairs of a name and a reason
        self._handlers = {}
        self._results = []

    async def start(self):
        app = web.Application()
        app.router.add_post("/search", self._tavily)
        app.router.add_get("/search", self._searxng)
        app.router.add_get("/{path:.*}", self._page)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, LOOPBACK, 0).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://{LOOPBACK}:{self.port}"

    async def stop(self):
        await self._runner.cleanup()

    def fetcher(self, resolver=None, **limits):
        return Fetcher(resolver or Names(), lambda ip: ip == ip_address(LOOPBACK), **limits)

    def add_page(self, path, title, text, listed=True):
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line)
        page = f"<html><head><title>{escape(title)}</title></head><body><article>{paragraphs}"
        url = self.add_response(path, f"{page}</article></body></html>".encode())
        if listed:
            self._results.append({"title": title, "url": url, "content": text[:200]})
        return url

    def add_dead_link(self, path, title):
        url = self.add_response(path, status=404)
        self._results.append({"title": title, "url": url, "content": title})
        return url

    def add_response(self, path, body=b"", content_type="text/html", status=200, headers=None):
        async def respond(request):
            labels = {"Content-Type": content_type, **(headers or {})}
            return web.Response(body=body, status=status, headers=labels)

        return self.add_handler(path, respond)

    def add_handler(self, path, handler):
        path = "/" + path.lstrip("/")
        self._handlers[path] = handler
        return self.url + path

    async def _page(self, request):
        self.fetched.append(request.path)
        if request.path not in self._handlers:
            raise web.HTTPNotFound
        return await self._handlers[request.path](request)

    async def _tavily(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.api_key}":
            raise web.HTTPUnauthorized
        if request.content_type != "application/json":
            raise web.HTTPBadRequest
        fields = await request.json()
        count = fields.get("max_results", 5)
        if fields.keys() - TAVILY_FIELDS or not 0 <= count <= 20:
            raise web.HTTPBadRequest
        if not 0 < len(fields.get("query", "")) <= 400:
            raise web.HTTPBadRequest
        return self._answer(fields["query"], self._results[:count])

    async def _searxng(self, request):
        if request.query.keys() - SEARXNG_FIELDS or not request.query.get("q"):
            raise web.HTTPBadRequest
        if request.query.get("format") != "json":
            return web.Response(text="<html></html>", content_type="text/html")
        return self._answer(
            request.query["q"], self._results, unresponsive_engines=self.unresponsive_engines
        )

    def _answer(self, query, results, **more):
        self.queries.append(query)
        if self.search_status != 200:
            return web.Response(status=self.search_status, text=f"No luck for {self.api_key}")
        return web.json_response(
            {"query": query, "results": [r | {"score": 1} for r in results], **more}
        )
