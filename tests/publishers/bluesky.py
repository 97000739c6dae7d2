"""A personal data server, after the atproto lexicons."""

import hashlib
import json
import re
from datetime import datetime
from io import BytesIO
from uuid import uuid4

import regex
from aiohttp import web
from PIL import Image

from tests.publishers.server import Live, Picture, Server, require

DID = "did:plc:acme"
HANDLES = {"acme.test": DID, "friend.test": "did:plc:friend"}
PASSWORD = "pass-word-very-secret"
POSTS = "app.bsky.feed.post"


class BlueskyServer(Server):
    network = "bluesky"
    posting_path = "/xrpc/com.atproto.repo.putRecord"

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.figures = {"likeCount": 34, "replyCount": 0, "repostCount": 5, "quoteCount": 1}
        self.records = {}
        self._blobs, self._access, self._refresh = {}, set(), set()

    @property
    def settings(self):
        return {
            "BLUESKY_URL": self.url,
            "BLUESKY_HANDLE": "acme.test",
            "BLUESKY_APP_PASSWORD": PASSWORD,
        }

    def routes(self):
        base = "/xrpc/com.atproto."
        return [
            web.post(base + "server.createSession", self._create_session),
            web.post(base + "server.refreshSession", self._refresh_session),
            web.get(base + "server.getSession", self._get_session),
            web.get(base + "identity.resolveHandle", self._resolve),
            web.post(base + "repo.uploadBlob", self._upload),
            web.post(base + "repo.putRecord", self._put),
            web.get(base + "repo.getRecord", self._get),
            web.get("/xrpc/app.bsky.feed.getPosts", self._views),
        ]

    def expire_session(self, *, refresh_too=False):
        """Unlike `expire_token`, this leaves the app password good."""
        self._access.clear()
        if refresh_too:
            self._refresh.clear()

    def _token(self, request, among):
        require("Authorization" in request.headers, 401, "AuthMissing")
        token = request.headers["Authorization"].removeprefix("Bearer ")
        require(token in among and not self.is_expired, 400, "ExpiredToken")
        return token

    def _session(self):
        self._access.add(access := uuid4().hex)
        self._refresh.add(refresh := uuid4().hex)
        return web.json_response(
            {"did": DID, "handle": "acme.test", "accessJwt": access, "refreshJwt": refresh}
        )

    async def _create_session(self, request):
        is_right = await request.json() == {"identifier": "acme.test", "password": PASSWORD}
        require(is_right and not self.is_expired, 401, "AuthenticationRequired")
        return self._session()

    async def _refresh_session(self, request):
        require(not await request.read(), 400, "InvalidRequest")
        self._refresh.remove(self._token(request, self._refresh))
        return self._session()

    async def _get_session(self, request):
        self._token(request, self._access)
        return web.json_response({"did": DID, "handle": "acme.test"})

    async def _resolve(self, request):
        require(request.query["handle"] in HANDLES, 400, "HandleNotFound")
        return web.json_response({"did": HANDLES[request.query["handle"]]})

    async def _upload(self, request):
        self._token(request, self._access)
        data = await request.read()
        self._blobs[link := hashlib.sha256(data).hexdigest()] = data
        mime = Image.open(BytesIO(data)).get_format_mimetype()
        blob = {"$type": "blob", "ref": {"$link": link}, "mimeType": mime, "size": len(data)}
        return web.json_response({"blob": blob})

    async def _get(self, request):
        require(stored := self.records.get(_uri(request.query)), 400, "RecordNotFound")
        return web.json_response(stored)

    async def _views(self, request):
        self._token(request, self._access)
        require(len(uris := request.query.getall("uris")) <= 25, 400, "InvalidRequest")
        found = [live.id for live in self.published if live.id in uris]
        self.counted += found
        return web.json_response({"posts": [{"uri": uri, **self.figures} for uri in found]})

    async def _put(self, request):
        self._token(request, self._access)
        body = await request.json()
        uri, record = _uri(body), body["record"]
        require(self._is_valid(record), 400, "InvalidRequest")
        cid = hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()
        old = self.records.get(uri)
        if old and old["cid"] != cid:
            require(body.get("swapRecord", old["cid"]) == old["cid"], 400, "InvalidSwap")
        self.records[uri] = {"uri": uri, "cid": cid, "value": record}
        self.published[:] = [self._live(stored) for stored in self.records.values()]
        return web.json_response({"uri": uri, "cid": cid})

    def _is_valid(self, record):
        text, images = record["text"], record.get("embed", {}).get("images", [])
        spans = [facet["index"] for facet in record.get("facets", [])]
        reply, card = record.get("reply"), record.get("embed", {}).get("external", {})
        refs = [reply["root"], reply["parent"]] if reply else []
        return (
            record["$type"] == POSTS
            and len(regex.findall(r"\X", text)) <= 300
            and len(text.encode()) <= 3000
            and datetime.fromisoformat(record["createdAt"]).tzinfo
            and all(0 <= at["byteStart"] < at["byteEnd"] <= len(text.encode()) for at in spans)
            and len(images) <= 4
            and (not card or {"uri", "title", "description"} <= set(card))
            and card.get("thumb", {"size": 0})["size"] <= 1_000_000
            and len(record.get("langs", [])) <= 3
            and all("alt" in each and each["image"]["size"] <= 2_000_000 for each in images)
            # A real server takes any reference, and then the thread does not show.
            and all(self.records.get(ref["uri"], {}).get("cid") == ref["cid"] for ref in refs)
        )

    def _live(self, stored):
        record = stored["value"]
        media = tuple(
            Picture(self._blobs[each["image"]["ref"]["$link"]], each["alt"])
            for each in record.get("embed", {}).get("images", [])
        )
        parent = record["reply"]["parent"]["uri"] if "reply" in record else None
        return Live(stored["uri"], self.network, record["text"], parent, media)


def _uri(place):
    is_tid = re.fullmatch(r"[2-7a-j][2-7a-z]{12}", place["rkey"])
    require(is_tid and (place["repo"], place["collection"]) == (DID, POSTS), 400, "InvalidRequest")
    return f"at://{DID}/{POSTS}/{place['rkey']}"
