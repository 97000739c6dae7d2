"""The addresses at which a file's bytes come and go."""

from urllib.parse import quote

from aiohttp import web

from sandbox.slack.directory import BOT_TOKEN, TEAM
from sandbox.slack.file_types import PICTURE_TYPES
from sandbox.slack.protocol import SlackError
from sandbox.slack.site import Site

SIGN_IN_PAGE = "<!DOCTYPE html><html><title>Slack</title><h1>Sign in to Sandbox</h1></html>"


class Transfers:
    def __init__(self, site: Site) -> None:
        self._site = site

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"/files-pri/{TEAM}-{{id}}/{{name:.+}}", self._download),
            web.get(f"/files-pri/{TEAM}-{{id}}/download/{{name:.+}}", self._download),
            web.get("/signin", self._sign_in),
            web.post("/upload/v1/{id}", self._upload),
            # The page's visitor is signed in, and so needs no token.
            web.get("/page/files/{id}", self._send),
        ]

    async def _download(self, request: web.Request) -> web.Response:
        is_bot = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not is_bot or "files:read" not in self._site.scopes:
            # No error status: a careless client takes the sign-in page for the file.
            raise web.HTTPFound("/signin")
        return await self._send(request)

    async def _sign_in(self, request: web.Request) -> web.Response:
        return web.Response(text=SIGN_IN_PAGE, content_type="text/html")

    async def _send(self, request: web.Request) -> web.Response:
        try:
            file = self._site.files.find(request.match_info["id"])
        except SlackError:
            raise web.HTTPNotFound from None
        # An attached HTML or SVG file must never run as part of the page.
        how = "inline" if file["filetype"] in PICTURE_TYPES else "attachment"
        name = quote(file["name"], safe="", errors="replace")
        headers = {
            "Content-Type": file["mimetype"],
            "Content-Disposition": f"{how}; filename*=UTF-8''{name}",
            "Content-Security-Policy": "default-src 'none'; sandbox",
            "X-Content-Type-Options": "nosniff",
        }
        return web.Response(body=self._site.files.content(file["id"]), headers=headers)

    async def _upload(self, request: web.Request) -> web.Response:
        if (upload := self._site.files.uploads.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound
        content = await request.clone(client_max_size=upload.length + 1).read()
        if len(content) != upload.length:
            raise web.HTTPBadRequest(text=f"Expected {upload.length} bytes, not {len(content)}.")
        upload.content = content
        return web.Response(text=f"OK - {len(content)}")
