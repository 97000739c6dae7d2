"""Buffer, after developers.buffer.com and its command line."""

from datetime import datetime, timedelta

import aiohttp
from aiohttp import web

from tests.publishers import buffer_schema
from tests.publishers.server import Live, Picture, Server, require

KEY = "buffer-secret"


def channel(id, service, name):
    flags = {"isDisconnected": False, "isLocked": False}
    return {"id": id, "service": service, "name": id, "displayName": name, **flags}


class BufferServer(Server):
    network = "threads"
    posting_path = "/graphql"

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.figures = {
            "views": 1200.0,
            "reactions": 34,
            "comments": 0,
            "reposts": 5,
            "quotes": 1,
            "engagementRate": 3.3,
        }
        self.channels = [
            channel("threads", "threads", "Acme"),
            channel("page", "linkedin", "Acme Inc"),
            channel("ig", "instagram", "acme.shop"),
            channel("pins", "pinterest", "Acme"),
        ]
        # What becomes of a post after it is accepted, and what it is answered with instead.
        self.status, self.answer = "sent", None
        self.allowance, self.is_on_the_free_plan = 100, False
        # How long ago it last counted each post. None if it never has.
        self.lag = timedelta()
        self.posts, self.asked = {}, []

    @property
    def settings(self):
        return {"BUFFER_URL": self.url, "BUFFER_API_KEY": KEY}

    def routes(self):
        return [web.post("/graphql", self._graphql)]

    async def is_posting(self, request):
        return "createPost" in await request.text()

    async def _graphql(self, request):
        body = await request.json()
        if buffer_schema.FILE:
            buffer_schema.check(body["query"], body["variables"])
        [field] = buffer_schema.operation_of(body["query"]).selection_set.selections
        self.asked.append(name := field.name.value)
        if request.headers.get("Authorization") != f"Bearer {KEY}" or self.is_expired:
            error = {"message": "server-words", "extensions": {"code": "UNAUTHORIZED"}}
            return web.json_response({"data": None, "errors": [error]})
        require(self.allowance, 429, "RATE_LIMIT_EXCEEDED")
        self.allowance -= 1
        value = await getattr(self, f"_{name.lower()}")(body["variables"].get("input"))
        if "metrics" in body["query"]:
            value = self._with_figures(value["edges"], **body["variables"])
        left = f'"100-in-15min"; r=99; t=900, "100-in-1day"; r={self.allowance}; t=86400'
        return web.json_response({"data": {name: value}}, headers={"RateLimit": left})

    async def _account(self, _):
        return {"organizations": [{"id": "org"}]}

    async def _channels(self, given):
        return self.channels if given["organizationId"] == "org" else []

    async def _createpost(self, given):
        if self.answer:
            return {"__typename": self.answer}
        services = {each["id"]: each["service"] for each in self.channels}
        if not (service := services.get(given["channelId"])):
            return {"__typename": "NotFoundError"}
        details = given.get("metadata", {}).get(service, {})
        parts = details.get("thread") or [given]
        if comment := details.get("firstComment"):
            if self.is_on_the_free_plan:
                message = "Invalid post: First comment requires a paid plan."
                return {"__typename": "InvalidInputError", "message": message}
            parts = [*parts, {"text": comment, "assets": []}]
        needs = {"instagram": given["assets"] and "type" in details, "facebook": "type" in details}
        if parts[0]["text"] != given["text"] or not needs.get(service, True):
            return {"__typename": "InvalidInputError"}
        assert (given["mode"], given["schedulingType"]) == ("shareNow", "automatic")
        id, parent = f"post{len(self.posts)}", None
        self.posts[id] = given | {"id": id, "createdAt": self.clock()}
        for position, part in enumerate(parts if self.status == "sent" else ()):
            media = tuple([await _fetched(each["image"]) for each in part["assets"]])
            network = service.replace("twitter", "x")
            self.published.append(Live(f"{id}.{position}", network, part["text"], parent, media))
            parent = self.published[-1].id
        post = {"id": id, "status": "sending", "text": given["text"], "externalLink": None}
        return {"__typename": "PostActionSuccess", "post": post}

    async def _post(self, given):
        post = self.posts[given["id"]]
        link = f"https://social.example/{post['id']}" if self.status == "sent" else None
        return {"id": post["id"], "status": self.status, "text": post["text"], "externalLink": link}

    async def _posts(self, given):
        wanted = given["filter"]
        start, end = (datetime.fromisoformat(wanted["createdAt"][at]) for at in ("start", "end"))
        found = [
            {"node": await self._post(post)}
            for post in self.posts.values()
            if post["channelId"] in wanted["channelIds"] and start <= post["createdAt"] <= end
        ]
        return {"edges": found}

    def _with_figures(self, edges, input, first, after):
        live = {each.id for each in self.published}
        ids = [edge["node"]["id"] for edge in edges if f"{edge['node']['id']}.0" in live]
        start, has = int(after or 0), {"metrics": None, "metricsUpdatedAt": None}
        if self.lag is not None:
            has["metrics"] = [{"type": name, "value": n} for name, n in self.figures.items()]
            has["metricsUpdatedAt"] = (self.clock() - self.lag).isoformat()
        self.counted += (page := ids[start : start + first])
        return {
            "edges": [{"node": {"id": id, **has}} for id in page],
            "pageInfo": {"hasNextPage": len(ids) > start + first, "endCursor": str(start + first)},
        }


async def _fetched(image):
    assert image["url"].startswith("http://127.0.0.1:")
    async with aiohttp.request("GET", image["url"], raise_for_status=True) as response:
        return Picture(await response.read(), image["metadata"]["altText"])
