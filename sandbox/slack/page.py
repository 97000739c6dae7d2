"""The web page's side of the server: its files, its live feed, and what its visitor does."""

import asyncio
import base64
import contextlib
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from sandbox.slack import commands
from sandbox.slack.directory import (
    BOT_USER,
    CHANNEL,
    CHANNEL_NAME,
    LEAD,
    MEMBERS,
    PICKABLE,
    WRITER,
    dm_channel,
)
from sandbox.slack.files import Attachment
from sandbox.slack.people import People
from sandbox.slack.protocol import AppDidNotRespond, Json, SlackError
from sandbox.slack.shortcodes import characters_by_shortcode
from sandbox.slack.site import Site
from sandbox.slack.workspace import Entry

FILES = Path(__file__).parent.parent / "page"
PLAYABLE = (LEAD, WRITER)
MAX_ACT_BYTES = 64 * 2**20  # attached files come inside it, as base64
# Named here because some systems map .js to a type that browsers will not run as a module.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@web.middleware
async def same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Keep other sites out: they could call loopback directly, or point a name of theirs at it."""
    own = f"http://{request.host}"
    is_loopback = request.host.partition(":")[0] in ("127.0.0.1", "localhost")
    if not is_loopback or request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(text="The sandbox answers only its own page, on this machine.")
    return await handler(request)


class Page:
    def __init__(self, site: Site, people: People) -> None:
        self._site = site
        self._people = people
        self._feeds: set[web.WebSocketResponse] = set()
        self._files = {path.name: path for path in FILES.glob("*") if path.suffix in _TYPES}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._file),
            web.get("/archives/{channel}/{message}", self._file),
            web.get("/page/{name}", self._file),
            web.get("/emoji.json", self._emoji),
            web.get("/feed", self._feed),
            web.post("/act", self._act),
        ]

    async def close(self) -> None:
        await asyncio.gather(*(feed.close() for feed in list(self._feeds)))

    async def _file(self, request: web.Request) -> web.FileResponse:
        if (path := self._files.get(request.match_info.get("name", "index.html"))) is None:
            raise web.HTTPNotFound
        kind = {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"}
        return web.FileResponse(path, headers=_HEADERS | kind)

    async def _emoji(self, request: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(characters_by_shortcode))

    async def _feed(self, request: web.Request) -> web.WebSocketResponse:
        feed = web.WebSocketResponse(timeout=0.2, compress=False)
        await feed.prepare(request)
        self._feeds.add(feed)
        sending = asyncio.create_task(self._send_changes(feed))
        try:
            async for _ in feed:
                pass
        finally:
            self._feeds.discard(feed)
            sending.cancel()
        return feed

    async def _send_changes(self, feed: web.WebSocketResponse) -> None:
        """Send everything once, then what differs. A slow page skips the states in between."""
        sent: dict[str, Entry] = {}
        status: Json = {}

        def unsent() -> list[Entry]:
            return [e for ts, e in self._site.workspace.entries.items() if sent.get(ts) is not e]

        def is_behind() -> bool:
            return self._status() != status or bool(unsent())

        with contextlib.suppress(ConnectionError):
            while await self._site.workspace.until(is_behind):
                status, entries = self._status(), unsent()
                sent.update((entry.ts, entry) for entry in entries)
                await feed.send_json(status | {"entries": [vars(entry) for entry in entries]})

    def _status(self) -> Json:
        return {
            "model": {"label": self._site.model_label, "note": self._site.model_note},
            "bot": {"id": BOT_USER, "online": bool(self._site.sockets.connections)},
            "channel": {"id": CHANNEL, "name": CHANNEL_NAME},
            "names": {user: member.name for user, member in MEMBERS.items()},
            "pickable": PICKABLE,
            "has_home": self._site.homes.enabled,
            "commands": list(self._site.commands.values()),
            "shortcuts": list(self._site.shortcuts),
            "members": [
                {
                    "id": user,
                    "tz": MEMBERS[user].tz,
                    "dm": dm_channel(user),
                    "modal": self._site.modals.top(user),
                    "home": self._site.homes.of(user),
                }
                for user in PLAYABLE
            ],
        }

    async def _act(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType
        try:
            act = await request.clone(client_max_size=MAX_ACT_BYTES).json()
            return web.json_response(await self._do(act))
        except (AppDidNotRespond, SlackError) as problem:
            return web.json_response({"problem": str(problem)})
        except LookupError:
            return web.json_response({"problem": "That is no longer there."})
        except (ValueError, TypeError, AttributeError):
            raise web.HTTPBadRequest from None

    async def _do(self, act: Json) -> Json:
        if (user := act.get("user")) not in PLAYABLE:
            raise web.HTTPBadRequest
        match act:
            case {"do": "say", "channel": str(channel), "text": str(text)}:
                thread_ts, files = act.get("thread_ts"), _decoded(act.get("files", []))
                if files or not commands.COMMAND.fullmatch(text):
                    return {"ts": await self._people.say(user, channel, text, thread_ts, files)}
                await commands.run(self._site, user, channel, text, thread_ts)
            case {"do": "forward", "ts": str(ts), "channel": str(channel), "text": str(text)}:
                return {"ts": await self._people.say(user, channel, text, None, forward=ts)}
            case {"do": "edit", "ts": str(ts), "channel": str(channel), "text": str(text)}:
                await self._people.edit(user, channel, ts, text)
            case {"do": "shortcut", "ts": str(ts), "name": str(name)}:
                await self._people.shortcut(user, ts, name)
            case {"do": "open", "tab": str(tab)}:
                await self._people.open_app(user, tab)
            case {"do": "use", "shown": dict(shown), "block_id": block, "action_id": action}:
                # The page says what it showed, so a click keeps the version that the person saw.
                value, typed = act.get("value", ""), act.get("typed")
                await self._people.use(user, shown, block, action, value, typed)
            case {"do": "submit", "values": dict(values)}:
                answers = {k: v if isinstance(v, str) else _decoded(v) for k, v in values.items()}
                return {"errors": await self._people.submit(user, answers)}
            case {"do": "close"}:
                await self._people.close_modal(user)
            case _:
                raise web.HTTPBadRequest
        return {}


def _decoded(files: list[Json]) -> list[Attachment]:
    return [(str(file["name"]), base64.b64decode(file["base64"], validate=True)) for file in files]
