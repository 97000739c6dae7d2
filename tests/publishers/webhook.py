"""A receiver that does as Standard Webhooks asks: verify, and act once for each id."""

from base64 import b64decode, b64encode

from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from tests.publishers.server import Live, Picture, Rejection, Server, require

SECRET = "whsec_" + b64encode(b"a secret of thirty-two bytes....").decode()


class WebhookServer(Server):
    network = "facebook"
    posting_path = "/hooks/secret-path"

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.events = {}

    @property
    def settings(self):
        return {
            "COPYDESK_WEBHOOK_URL": self.url + self.posting_path,
            "COPYDESK_WEBHOOK_SECRET": SECRET,
            "COPYDESK_WEBHOOK_NETWORKS": "facebook,threads,weibo",
        }

    def routes(self):
        return [web.post(self.posting_path, self._receive)]

    async def _receive(self, request):
        require(not self.is_expired, 401, "Unknown secret")
        require(request.content_type == "application/json", 415, "Not JSON")
        try:
            event = Webhook(SECRET).verify(await request.read(), dict(request.headers))
        except WebhookVerificationError:
            raise Rejection(401, "Bad signature") from None
        if (name := request.headers["webhook-id"]) not in self.events:
            self.events[name] = event
            post, parent = event["data"], None
            media = tuple(Picture(b64decode(m["base64"]), m["alt"]) for m in post["media"])
            for position, text in enumerate(
                [*post["parts"], *filter(None, [post.get("first_comment")])]
            ):
                live = Live(f"{name}.{position}", post["network"], text, parent, media)
                self.published.append(live)
                parent, media = live.id, ()
        return web.Response(status=204)
