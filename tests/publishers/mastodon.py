"""Mastodon, after docs.joinmastodon.org."""

import html
import re
from datetime import timedelta

from aiohttp import web

from copydesk.text.lengths import on_mastodon
from tests.publishers.server import Live, Picture, Server, require

TOKEN = "mastodon-secret"


class MastodonServer(Server):
    network = "mastodon"
    posting_path = "/api/v1/statuses"

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.figures = {"favourites_count": 34, "replies_count": 0, "reblogs_count": 6}
        # How many polls a picture takes to be processed.
        self.media_polls = 0
        # As in the versions that answer a repeated key with 500.
        self.fails_on_repeats = False
        # What it does to a post's words as it stores them.
        self.alter = str
        self._media, self._polls_left, self._keys, self._created = {}, {}, {}, {}

    @property
    def settings(self):
        return {"MASTODON_URL": self.url, "MASTODON_TOKEN": TOKEN}

    def routes(self):
        return [
            web.get("/api/v1/accounts/verify_credentials", self._account),
            web.get("/api/v1/accounts/7/statuses", self._statuses),
            web.get("/api/v1/statuses/{id}/source", self._source),
            web.get("/api/v1/statuses/{id}", self._one),
            web.post("/api/v1/statuses", self._post),
            web.post("/api/v2/media", self._upload),
            web.get("/api/v1/media/{id}", self._poll),
        ]

    def _authorize(self, request):
        is_right = request.headers.get("Authorization") == f"Bearer {TOKEN}"
        require(is_right and not self.is_expired, 401, "The access token is invalid")

    async def _account(self, request):
        self._authorize(request)
        return web.json_response({"id": "7", "username": "acme", "acct": "acme"})

    async def _statuses(self, request):
        self._authorize(request)
        limit = min(int(request.query.get("limit", 20)), 40)
        return web.json_response([self._status(live) for live in self.published[::-1][:limit]])

    async def _source(self, request):
        self._authorize(request)
        [live] = [live for live in self.published if live.id == request.match_info["id"]]
        return web.json_response({"id": live.id, "text": live.text, "spoiler_text": ""})

    async def _one(self, request):
        self._authorize(request)
        found = [live for live in self.published if live.id == request.match_info["id"]]
        require(found, 404, "Record not found")
        self.counted.append(found[0].id)
        return web.json_response(self._status(found[0]) | self.figures)

    async def _post(self, request):
        self._authorize(request)
        body, key = await request.json(), request.headers.get("Idempotency-Key")
        parent, ids = body.get("in_reply_to_id"), body.get("media_ids", [])
        require(parent in [None, *(live.id for live in self.published)], 404, "Record not found")
        earlier = key and self._keys.get(key)
        if earlier and self.clock() - self._created[earlier.id] < timedelta(hours=1):
            require(not self.fails_on_repeats, 500, "Internal server error")
            return web.json_response(self._status(earlier))
        require(0 < on_mastodon(body["status"]) <= 500, 422, "Validation failed")
        is_ready = all(each in self._media and not self._polls_left[each] for each in ids)
        require(is_ready and len(ids) <= 4, 422, "Cannot attach files")
        media = tuple(self._media.pop(each) for each in ids)
        # It stores a mention as the account spells it, with no domain if the account is local.
        text = re.sub(r"(?i)@acme(@social\.example)?\b", "@acme", self.alter(body["status"]))
        live = Live(str(100 + len(self._created)), self.network, text, parent, media)
        self.published.append(live)
        self._keys[key], self._created[live.id] = live, self.clock()
        return web.json_response(self._status(live))

    def _status(self, live):
        return {
            "id": live.id,
            "url": f"{self.url}/@acme/{live.id}",
            "created_at": self._created[live.id].isoformat(timespec="milliseconds"),
            "in_reply_to_id": live.parent,
            "content": _as_html(live.text),
        }

    async def _upload(self, request):
        self._authorize(request)
        form = await request.post()
        with form["file"].file as file:
            picture = Picture(file.read(), form.get("description", ""))
        is_valid = form["file"].content_type.startswith("image/") and len(picture.alt) <= 1500
        require(is_valid and len(picture.data) <= 16 * 2**20, 422, "Validation failed")
        self._media[name := str(len(self._polls_left))] = picture
        self._polls_left[name] = self.media_polls
        return self._attachment(name, 202)

    async def _poll(self, request):
        self._authorize(request)
        name = request.match_info["id"]
        self._polls_left[name] = max(self._polls_left[name] - 1, 0)
        return self._attachment(name, 206)

    def _attachment(self, name, unready):
        if self._polls_left[name]:
            return web.json_response({"id": name, "url": None}, status=unready)
        return web.json_response({"id": name, "url": f"{self.url}/media/{name}"})


def _as_html(text):
    def drawn(found):
        if scheme := found["scheme"]:
            rest = html.unescape(found["rest"])
            spans = zip(
                ("invisible", "ellipsis", "invisible"), (scheme, rest[:30], rest[30:]), strict=True
            )
            label = "".join(f'<span class="{name}">{html.escape(s)}</span>' for name, s in spans)
            return f'<a href="{found[0]}" rel="nofollow">{label}</a>'
        return f'<a href="/x" class="mention">{found[0][0]}<span>{found["name"]}</span></a>'

    entities = (
        r"(?P<scheme>https?://(?:www\.)?)(?P<rest>\S+)|(?<!\S)[#@](?P<name>\w+)(?:@[\w.]+\w)?"
    )
    paragraphs = re.sub(entities, drawn, html.escape(text)).split("\n\n")
    return "".join(f"<p>{each}</p>".replace("\n", "<br />") for each in paragraphs)
