"""X. Every request and answer is checked against the models in X's own SDK, `xdk`."""

import hmac
import html
import re
from base64 import b64encode
from datetime import datetime, timedelta
from typing import Literal, get_args, get_type_hints
from urllib.parse import quote, unquote

from aiohttp import web
from pydantic import BaseModel, TypeAdapter
from xdk import schemas
from xdk.posts.client import PostsClient
from xdk.users.client import UsersClient

from copydesk.text.lengths import links, on_x
from tests.publishers.server import Live, Picture, Server, require

API_KEY, API_SECRET, ACCESS_SECRET = "x-key", "x-api-secret", "x-access-secret"
USERS = {"7-secret": ("7", "acme"), "7-renewed": ("7", "acme"), "8-secret": ("8", "maya")}


def strictly(shape, data):
    """The SDK's models let unknown fields pass, and X does not."""

    def unknown(value):
        if isinstance(value, BaseModel):
            yield from value.model_extra or ()
            for inner in value.__dict__.values():
                yield from unknown(inner)

    assert not list(unknown(shape.model_validate(data)))
    return data


def _as_it_takes(method, query):
    takes = get_type_hints(method, localns={"schemas": schemas, "Literal": Literal})
    for name, value in query.items():
        shape = takes[name.replace(".", "_")]
        is_a_list = name == "ids" or get_args(get_args(shape)[0])
        TypeAdapter(shape).validate_python(value.split(",") if is_a_list else value)
    return query


class XServer(Server):
    network = "x"
    posting_path = "/2/tweets"

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.figures = {
            "impression_count": 1200,
            "like_count": 34,
            "reply_count": 0,
            "repost_count": 5,
            "quote_count": 1,
            "bookmark_count": 2,
        }
        self.access = "read-write"
        self.refuses_repeats = False
        # Who posted each, by its id.
        self.authors = {}
        self._media, self._created, self._nonces = {}, {}, set()

    @property
    def settings(self):
        return {
            "X_URL": self.url,
            "X_API_KEY": API_KEY,
            "X_API_SECRET": API_SECRET,
            "X_ACCESS_TOKEN": "7-secret",
            "X_ACCESS_SECRET": ACCESS_SECRET,
        }

    def routes(self):
        return [
            web.get("/2/users/me", self._me),
            web.get("/2/users/{id}/tweets", self._timeline),
            web.post("/2/tweets", self._post),
            web.get("/2/tweets", self._by_ids),
            web.post("/2/media/upload", self._upload),
            web.post("/2/media/metadata", self._describe),
        ]

    def _authorize(self, request):
        """The signature, worked out from RFC 5849 and not by the library that made it."""
        header = request.headers.get("Authorization", "")
        given = {name: unquote(value) for name, value in re.findall(r'(\w+)="([^"]*)"', header)}
        signature = given.pop("oauth_signature", "")
        pairs = sorted(
            (name, quote(value, "")) for name, value in {**given, **request.query}.items()
        )
        signed = (request.method, self.url + request.path, "&".join(map("=".join, pairs)))
        base = "&".join(quote(each, "") for each in signed)
        right = hmac.digest(f"{API_SECRET}&{ACCESS_SECRET}".encode(), base.encode(), "sha1")
        is_right = signature == b64encode(right).decode() and given["oauth_consumer_key"] == API_KEY
        is_fresh = given.get("oauth_nonce") not in self._nonces and not self.is_expired
        require(is_right and is_fresh and given["oauth_token"] in USERS, 401, "Unauthorized")
        self._nonces.add(given["oauth_nonce"])
        return USERS[given["oauth_token"]]

    def _reply(self, shape, data, status=200):
        body = strictly(shape, {"data": data} if data else {})
        return web.json_response(body, status=status, headers={"x-access-level": self.access})

    async def _me(self, request):
        id, username = self._authorize(request)
        return self._reply(schemas.GetUsersMeResponse, {"id": id, "username": username})

    async def _post(self, request):
        _, username = self._authorize(request)
        body = strictly(schemas.CreatePostsRequest, await request.json())
        parent = body.get("reply", {}).get("in_reply_to_tweet_id")
        ids = body.get("media", {}).get("media_ids", [])
        require(parent in (None, *self._created) and on_x(body["text"]) <= 280, 403, "Forbidden")
        require(len(ids) <= 4 and set(ids) <= set(self._media), 400, "Invalid Request")
        is_a_repeat = self.refuses_repeats and body["text"] in self.texts
        require(
            not is_a_repeat, 403, "You are not allowed to create a Tweet with duplicate content"
        )
        media = tuple(self._media[each] for each in ids)
        live = Live(str(100 + len(self._created)), self.network, body["text"], parent, media)
        self.published.append(live)
        self._created[live.id], self.authors[live.id] = self.clock(), username
        made = {"id": live.id, "text": self._shown(live)["text"]}
        return self._reply(schemas.CreatePostsResponse, made, 201)

    async def _timeline(self, request):
        id, username = self._authorize(request)
        require(id == request.match_info["id"], 403, "Forbidden")
        query = _as_it_takes(UsersClient.get_posts, request.query)
        start = datetime.fromisoformat(query["start_time"])
        end = datetime.fromisoformat(query.get("end_time", "9999-01-01T00:00Z"))
        asked = {"id", "text", *query.get("post.fields", "").split(",")}
        found = [
            {name: value for name, value in self._shown(live).items() if name in asked}
            for live in reversed(self.published)
            if start <= self._created[live.id] < end and self.authors[live.id] == username
        ]
        return self._reply(schemas.GetUsersPostsResponse, found[: int(query["max_results"])])

    async def _by_ids(self, request):
        self._authorize(request)
        query = _as_it_takes(PostsClient.get_by_ids, request.query)
        ids, asked = query["ids"].split(","), query["post.fields"].split(",")
        require(len(ids) <= 100, 400, "Invalid Request")
        has = {"public_metrics": self.figures, "non_public_metrics": {"url_link_clicks": 9}}
        since = self.clock() - timedelta(days=30)
        found = [
            {"id": live.id, "text": live.text, **{name: has[name] for name in asked}}
            for live in self.published
            if live.id in ids
            and (self._created[live.id] > since or "non_public_metrics" not in asked)
        ]
        self.counted += [each["id"] for each in found]
        return self._reply(schemas.GetPostsByIdsResponse, found)

    def _shown(self, live):
        text, urls, root = live.text, [], live
        for start, end in reversed(links(text)):
            short, link = f"https://t.co/{live.id}at{start:03}", text[start:end]
            urls.append({"url": short, "expanded_url": link if "://" in link else f"http://{link}"})
            text = text[:start] + short + text[end:]
        if live.media:
            urls.append({"url": f"https://t.co/{live.id}pic", "media_key": "3_1"})
            text += f" {urls[-1]['url']}"
        while root.parent:
            [root] = [each for each in self.published if each.id == root.parent]
        entities = (
            {"entities": {"urls": [{"start": 0, "end": 0, **u} for u in urls]}} if urls else {}
        )
        return {
            "id": live.id,
            "text": html.escape(text, False),
            "conversation_id": root.id,
        } | entities

    async def _upload(self, request):
        self._authorize(request)
        form = await request.post()
        with form["media"].file as file:
            data = file.read()
        strictly(schemas.MediaUploadRequest, {**form, "media": ""})
        require(len(data) <= 5 * 2**20, 400, "Invalid Request")
        self._media[id := str(900 + len(self._media))] = Picture(data, "")
        return self._reply(schemas.MediaUploadResponse, {"id": id})

    async def _describe(self, request):
        self._authorize(request)
        body = strictly(schemas.CreateMediaMetadataRequest, await request.json())
        alt = body["metadata"]["alt_text"]["text"]
        require(len(alt) <= 1000, 400, "Invalid Request")
        self._media[body["id"]] = Picture(self._media[body["id"]].data, alt)
        return self._reply(schemas.CreateMediaMetadataResponse, {"id": body["id"]})
