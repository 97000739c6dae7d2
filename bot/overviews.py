"""Gathers one person's overview, and keeps open Home tabs current."""

import asyncio
from contextlib import suppress
from time import monotonic

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.people import People
from bot.sending.budget import Budget, Pace
from bot.sending.links import Links
from bot.sending.wire import retry_after
from bot.views.blocks import Block, section
from bot.views.overview import Overview, overview_blocks
from copydesk.kit.records import WORKSPACE, load_kit
from copydesk.members import Member
from copydesk.places import NOWHERE, is_private_talk
from copydesk.plans import Plan
from copydesk.posts import Post
from copydesk.store import Store
from scheduler.pausing import current_pause

SHOWN_AT_HOME = 20
# Slack does not say when someone leaves the tab.
WATCHED_FOR_SECONDS = 15 * 60
_RECENT_DAYS = 7
_LOOKED_AT = 100

log = structlog.get_logger()


class Overviews:
    def __init__(
        self, store: Store, client: AsyncWebClient, people: People, workspace_url: str, pace: Pace
    ) -> None:
        self._store = store
        self._client = client
        self._people = people
        self._links = Links(store, workspace_url)
        self._pace = pace
        self._budget = Budget(pace.tier_4)
        self._wake = asyncio.Event()
        self._opened_at: dict[str, float] = {}
        self._shown: dict[str, list[Block]] = {}

    def opened(self, member_id: str) -> None:
        self._opened_at[member_id] = monotonic()
        self._shown.pop(member_id, None)
        self._wake.set()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._pace.sweep_seconds):
                    await self._wake.wait()
            self._wake.clear()
            for member_id, since in list(self._opened_at.items()):
                if monotonic() - since > WATCHED_FOR_SECONDS:
                    del self._opened_at[member_id]
                else:
                    await self._publish(member_id)

    async def blocks(self, member_id: str, shown: int) -> list[Block]:
        viewer = await self._people.get(member_id)
        if viewer.standing == "outsider":
            return [section("I work only for people in the workspace that installed me.")]
        return overview_blocks(await self._gather(viewer, shown))

    async def _publish(self, member_id: str) -> None:
        try:
            blocks = await self.blocks(member_id, SHOWN_AT_HOME)
            if blocks != self._shown.get(member_id):
                await self._budget.take(())
                view = {"type": "home", "blocks": blocks}
                await self._client.views_publish(user_id=member_id, view=view)
                self._shown[member_id] = blocks
        except Exception as error:
            log.warning("could not show a Home tab", reason=repr(error))
            await asyncio.sleep(retry_after(error) or 5 * self._pace.retry_seconds)

    async def _gather(self, viewer: Member, shown: int) -> Overview:
        store, approves = self._store, viewer.standing == "approver"
        recent = store.clock().timestamp() - _RECENT_DAYS * 86_400

        async def first(*indexes: str) -> list[Post]:
            found: dict[str, Post] = {}
            for index in indexes:
                # A draft with no time yet has the score 0.
                posts = await store.scan(Post, index, up_to=0, limit=shown)
                posts += await store.scan(Post, index, since=recent, limit=_LOOKED_AT)
                found |= {
                    post.id: post for post in posts if _may_see(viewer, post.thread, post.owner)
                }
            return sorted(found.values(), key=lambda post: post.at.timestamp() if post.at else 0)

        waiting = await first(
            f"waits for:{viewer.id}", *(["waits for approval"] if approves else [])
        )
        plans = [
            plan
            for plan in await store.scan(Plan, "waiting")
            if plan.asker == viewer.id or (approves and not is_private_talk(plan.thread))
        ]
        return Overview(
            viewer=viewer,
            pause=await current_pause(store),
            plans=[(plan, await self._links.to_view(plan.card)) for plan in plans[-(shown // 2) :]],
            waiting=await self._links.listed(waiting[:shown]),
            more_waiting=len(waiting) > shown,
            coming=await self._links.listed((await first("scheduled"))[:shown]),
            all_coming=await store.count(Post, "scheduled"),
            unplaced=await store.count(Post, f"without a card:{NOWHERE}") if viewer.is_full else 0,
            kit=(await load_kit(store, WORKSPACE)).entries,
        )


def _may_see(viewer: Member, thread: str, owner: str) -> bool:
    return owner == viewer.id or not is_private_talk(thread)
