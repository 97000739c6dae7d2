"""Postiz's public API, after its docs and source."""

import html
import re
from datetime import datetime

from aiohttp import web

from tests.publishers.server import Live, Picture, Server, require

KEY = "postiz-secret"
REQUIRED = {
    "x": {"who_can_reply_post"},
    "instagram": {"post_type"},
    "tiktok": {
        "privacy_level", "duet", "stitch", "comment", "autoAddMusic", "brand_content_toggle",
        "brand_organic_toggle", "content_posting_method",
    },
}  # fmt: skip


class PostizServer(Server):
    network = "x"
    posting_path = "/public/v1/posts"

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.figures = {
            "Impressions": ["1200"],
            "Likes": ["34"],
            "Replies": ["0"],
            "Retweets": ["5"],
            "Quotes": ["1"],
        }
        self.channels = {
            "x-1": "x",
            "linkedin-1": "linkedin-page",
            "instagram-1": "instagram-standalone",
            "tiktok-1": "tiktok",
        }
        # While this is set, a post stays in the queue until `work`.
        self.is_paused = False
        self.posts = []
        # What it does to a post's words as it stores them.
        self.alter = str
        self._files, self._values = {}, {}

    @property
    def settings(self):
        networks = "x,linkedin,instagram,tiktok"
        return {"POSTIZ_URL": self.url, "POSTIZ_API_KEY": KEY, "POSTIZ_NETWORKS": networks}

    def routes(self):
        return [
            web.get("/public/v1/integrations", self._integrations),
            web.post("/public/v1/upload", self._upload),
            web.post("/public/v1/posts", self._create),
            web.get("/public/v1/posts", self._list),
            web.get("/public/v1/analytics/post/{id}", self._analytics),
        ]

    def work(self, state="PUBLISHED"):
        """Publishes the queue, or with ERROR fails it."""
        for post in self.posts:
            if post["state"] == "QUEUE":
                post["state"] = state
                if state == "PUBLISHED":
                    self._publish(post)

    def _publish(self, post):
        post["releaseURL"] = f"{self.url}/live/{post['id']}"
        network, parent = post["integration"]["providerIdentifier"].split("-")[0], None
        for position, value in enumerate(self._values[post["id"]]):
            media = tuple(Picture(self._files[i["path"]], i.get("alt", "")) for i in value["image"])
            name = f"{post['id']}.{position}"
            text = _as_text(value["content"])
            if network == "x":  # It reads the words as HTML a second time.
                text = html.unescape(re.sub(r"<[A-Za-z/][^>]*>", "", text))
            self.published.append(Live(name, network, text, parent, media))
            parent = name

    def _authorize(self, request):
        is_right = request.headers.get("Authorization") == KEY
        require(is_right and not self.is_expired, 401, "Invalid API key")

    async def _integrations(self, request):
        self._authorize(request)
        return web.json_response(
            [
                {"id": name, "name": "Acme", "identifier": provider, "disabled": False}
                for name, provider in self.channels.items()
            ]
        )

    async def _upload(self, request):
        self._authorize(request)
        upload = (await request.post())["file"]
        path = f"{self.url}/uploads/{len(self._files)}-{upload.filename}"
        with upload.file as file:
            self._files[path] = file.read()
        return web.json_response({"id": str(len(self._files)), "path": path}, status=201)

    async def _analytics(self, request):
        self._authorize(request)
        assert int(request.query["date"]) > 0
        if self.figures is None:
            return web.json_response({"missing": True})
        if not any(live.id == f"{request.match_info['id']}.0" for live in self.published):
            return web.json_response([])
        self.counted.append(request.match_info["id"])
        day = {"date": f"{self.clock():%Y-%m-%d}"}
        return web.json_response(
            [
                {"label": label, "percentageChange": 0, "data": [day | {"total": n} for n in days]}
                for label, days in self.figures.items()
            ]
        )

    async def _create(self, request):
        self._authorize(request)
        body = await request.json()
        require({"type", "date", "shortLink", "tags", "posts"} <= set(body), 400, "Bad Request")
        assert (body["type"], body["shortLink"]) == ("now", False)
        [entry] = body["posts"]
        channel, settings = entry["integration"]["id"], entry["settings"]
        require(settings["__type"] == self.channels.get(channel), 400, "Bad Request")
        needs = REQUIRED.get(settings["__type"].split("-")[0], set())
        require(needs <= set(settings), 400, "Bad Request")
        for value in entry["value"]:
            value["content"] = self.alter(value["content"])
            if settings["__type"] == "x":  # As postiz.com does.
                value["content"] = re.sub(r"https?://[^\s<]+|\w+\.com\b", "", value["content"])
        self._values[name := f"post{len(self._values)}"] = entry["value"]
        self.posts.append(
            {
                "id": name,
                "content": entry["value"][0]["content"],
                "publishDate": self.clock().replace(second=0, microsecond=0).isoformat(),
                "releaseURL": None,
                "state": "QUEUE",
                "settings": settings,
                "integration": {"id": channel, "providerIdentifier": settings["__type"]},
            }
        )
        if not self.is_paused:
            self.work()
        return web.json_response([{"postId": name, "integration": channel}], status=201)

    async def _list(self, request):
        self._authorize(request)
        start, end = (datetime.fromisoformat(request.query[k]) for k in ("startDate", "endDate"))
        posts = [p for p in self.posts if start <= datetime.fromisoformat(p["publishDate"]) <= end]
        return web.json_response({"posts": posts})


def _as_text(content):
    if "<p>" not in content:
        return html.escape(content, quote=False)
    lines = re.findall(r"(?s)<p>(.*?)</p>", content.replace("&amp;", "&"))
    return re.sub(r"<[^>]*>", "", "\n".join(lines)).replace("&lt;", "<").replace("&gt;", ">")
