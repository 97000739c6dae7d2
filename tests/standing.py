"""Starting a series or a feed in a story, and a blog on the team's loopback web."""

from email.utils import format_datetime
from hashlib import sha256
from xml.sax.saxutils import escape

from aiohttp import web

from sandbox.slack import CHANNEL, LEAD
from tests.team import Thread

TIPS = "A bottle tip every Friday at 9am on LinkedIn, keep it going"


class Blog:
    """An RSS feed that honours ETags. Each of `entries` is a dict of an item's tags."""

    def __init__(self, team, path="feed.xml"):
        self.team, self.entries, self.status, self.answers = team, [], 200, []
        self.url = team.web.add_handler(path, self.respond)

    def publish(self, title, text="It keeps drinks cold.", **tags):
        slug = title.lower().replace(" ", "-")
        entry = {
            "title": title,
            "guid": f"urn:{slug}",
            "link": f"{self.team.web.url}/{slug}",
            "pubDate": format_datetime(self.team.clock.now),
            "description": text,
        }
        self.entries.insert(0, entry := entry | tags)
        return entry

    async def respond(self, request):
        body = rss(self.entries)
        etag = f'"{sha256(body).hexdigest()}"'
        is_same = self.status == 200 and request.headers.get("If-None-Match") == etag
        self.answers.append(304 if is_same else self.status)
        return web.Response(
            status=self.answers[-1],
            body=None if is_same else body,
            headers={"ETag": etag, "Content-Type": "application/rss+xml"},
        )


def rss(entries):
    items = "".join(
        "<item>" + "".join(f"<{k}>{escape(v)}</{k}>" for k, v in entry.items() if v) + "</item>"
        for entry in entries
    )
    return f'<rss version="2.0"><channel><title>Acme blog</title>{items}</channel></rss>'.encode()


async def approve_plan(team, thread, by=LEAD):
    card = await thread.plan()
    await card.click("Approve plan", by)
    await team.quiet()
    return await card.shows("Approved by")


async def start_series(team, words=TIPS, by=LEAD, **options):
    """Returns its card."""
    return await approve_plan(team, await team.mention(words, by, **options), by)


async def watch(team, address, posts="a LinkedIn post", by=LEAD, **options):
    words = f"Draft {posts} whenever our blog has something new: {address}"
    return await start_series(team, words, by, **options)


def instalments(team, channel=CHANNEL):
    """Their threads, oldest first. Each has the text of its first message as `heading`."""
    threads = []
    for message in team.slack.messages(channel):
        if "in this thread, for approval" in str(message.get("blocks")):
            threads.append(Thread(team.slack, channel, message["ts"]))
            threads[-1].heading = message["text"].partition("> ")[2]
    return threads
