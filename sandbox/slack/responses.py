"""The `response_url` of a click on a message: the only way to change an ephemeral one."""

import secrets
import time
from dataclasses import dataclass

from aiohttp import web

from sandbox.slack.methods.chat import content_of
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.site import Site

USES = 5
LASTS_SECONDS = 30 * 60


@dataclass
class _Grant:
    ts: str
    ends_at: float
    uses_left: int = USES


class Responses:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._grants: dict[str, _Grant] = {}

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/actions/{token}", self._serve)]

    def new_url(self, ts: str) -> str:
        now, token = time.monotonic(), secrets.token_hex(12)
        self._grants = {key: old for key, old in self._grants.items() if old.ends_at > now}
        self._grants[token] = _Grant(ts, now + LASTS_SECONDS)
        return f"http://{self._site.sockets.origin}/actions/{token}"

    async def _serve(self, request: web.Request) -> web.Response:
        grant = self._grants.get(request.match_info["token"])
        if grant is None or grant.ends_at <= time.monotonic():
            raise web.HTTPNotFound(text="expired_url")
        if not grant.uses_left:
            raise web.HTTPNotFound(text="used_url")
        grant.uses_left -= 1
        try:
            self._replace(grant.ts, await request.json())
        except SlackError as refusal:
            raise web.HTTPBadRequest(text=str(refusal)) from None
        await self._site.workspace.save()
        return web.json_response({"ok": True})

    def _replace(self, ts: str, answer: Json) -> None:
        entry = self._site.workspace.entries[ts]
        if answer.get("replace_original") is not True or entry.only_for is None:
            raise SlackError("not_implemented", "the sandbox only replaces an ephemeral message")
        kept = {key: value for key, value in entry.message.items() if key != "blocks"}
        self._site.workspace.revise(entry, message=kept | content_of(self._site, answer))
