"""A member's calendar as a feed. Calendar apps send no token, so its address is the secret."""

import asyncio
import hmac
import secrets
from datetime import timedelta

from aiohttp import web

from bot.home.desk import Desk
from bot.slack.people import People
from copydesk.access.members import Member, require_full_member
from copydesk.access.visibility import may_show
from copydesk.brands.naming import brand_named
from copydesk.posts.post import Post
from copydesk.store import Record, Store, Transaction
from scheduler.files.export import export

LOOKS_BACK = timedelta(days=90)


class FeedKey(Record):
    """Random, so that an address is no help in guessing the API token."""

    table = "feed_key"
    id: str = "feed"
    secret: str

    def seal(self, member_id: str, token: str) -> str:
        # With the token in it, changing the token ends every address.
        return hmac.digest(self.secret.encode(), f"{member_id}:{token}".encode(), "sha256").hex()


async def feed_path(tx: Transaction, by: Member, token: str) -> str:
    require_full_member(by, "export the calendar")
    if not (key := await tx.find(FeedKey, "feed")):
        tx.put(key := FeedKey(secret=secrets.token_hex()))
    return f"/calendar/{by.id}/{key.seal(by.id, token)}.ics"


def routes(store: Store, people: People, token: str) -> list[web.RouteDef]:
    async def calendar(request: web.Request) -> web.Response:
        member_id, seal = request.match_info["member"], request.match_info["seal"]
        key, now = await store.find(FeedKey, "feed"), store.clock()
        if not (key and hmac.compare_digest(seal, key.seal(member_id, token))):
            raise web.HTTPNotFound
        if not (member := await people.get(member_id)).is_full:
            raise web.HTTPNotFound
        recent = await store.scan(Post, "all", since=(now - LOOKS_BACK).timestamp())
        name = request.query.get("brand", "")
        brand = await brand_named(store, name) if name else None
        if name and not (brand and await may_show(store, brand.id, member)):
            raise web.HTTPNotFound
        desk = await Desk.of(store, member, brand.id if brand else "")
        posts = [p for p in recent if await _concerns(desk, p) and await desk.shows(p)]
        return web.Response(
            body=await asyncio.to_thread(export, posts, "ics", now),
            content_type="text/calendar",
            charset="utf-8",
            headers={"Cache-Control": "private"},
        )

    return [web.get("/calendar/{member:[A-Z0-9]+}/{seal:[0-9a-f]+}.ics", calendar)]


async def _concerns(desk: Desk, post: Post) -> bool:
    is_theirs = desk.person.id in (post.owner, post.poster, post.approved_by)
    return is_theirs or await desk.approves(post.thread)
